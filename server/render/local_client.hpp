// Runs routes in this process, with no socket, cache or cost budget, and the highest limit on
// points.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "server/routing/route.hpp"

namespace knoll::server {

struct Config;

struct LocalOptions {
  std::string world = {};   ///< an id or a file, to be the default world
  std::string worlds = {};  ///< a folder of world files
  std::string public_url = "http://localhost:8080";
};

struct LocalReply {
  std::string content_type;
  std::string body;    ///< never gzip-coded
  Headers headers;     ///< the route's own
  terrain::Cost cost;  ///< as the route declared it
};

/// Any number of threads may share one. Everything here throws Problem for bad input.
class LocalClient {
 public:
  explicit LocalClient(const LocalOptions& options = {});
  /// `world` is as in LocalOptions.
  LocalClient(const Config& config, const std::string& world);
  ~LocalClient();

  /// `target` is a path and query, as in "/tiles/0/0/0.png?seed=42".
  LocalReply get(std::string_view target, const terrain::Call& call = {}) const;
  LocalReply post(std::string_view target, std::string_view body) const;

  /// The default world, for its file's seed if `seed` is empty.
  std::shared_ptr<const world::World> world(std::string_view seed = {}) const;
  /// The default world's id and fingerprint, with the base URL.
  Links links(std::string_view seed = {}) const;

 private:
  void choose_world(const std::string& world);

  std::unique_ptr<Planner> planner_;
};

}  // namespace knoll::server
