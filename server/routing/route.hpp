// What a route is: a description of its input, and a function that turns checked input into a plan.
// Sockets, the cache, ETags, gzip, CORS, `seed` and the OpenAPI document are all handled for it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "params/read.hpp"
#include "server/routing/links.hpp"
#include "server/routing/problem.hpp"
#include "world/world.hpp"

namespace knoll::server {

class Planner;

using Headers = std::vector<std::pair<std::string, std::string>>;

/// Checked input. It lives only while the route plans, so a render copies what it needs.
class Request {
 public:
  Request(const Planner& home, Links links) : planner(home), links_(std::move(links)) {}

  const Planner& planner;
  params::Value path;
  params::Value query;
  std::string_view body;
  std::shared_ptr<const world::World> world;  ///< compiled for the seed; null outside worlds

  /// Asking for links makes the base URL and the world's id part of the cache key and ETag.
  const Links& links() const {
    uses_links_ = true;
    return links_;
  }
  bool uses_links() const { return uses_links_; }

 private:
  Links links_;
  mutable bool uses_links_ = false;
};

enum class Gzip : std::uint8_t {
  never,
  when_accepted,  ///< for text and meshes
  already,        ///< the render gives gzip, which is undone for a client that does not accept it
};

/// A reply that is known to be valid, and not yet made.
struct Plan {
  std::string content_type;
  /// Work in the units of Terrain::cost(), over all samples. Over the budget is a 400.
  double cost = 0;
  /// Runs at most once, on any thread. The same key must always give the same bytes.
  std::function<std::string()> render;
  Gzip gzip = Gzip::never;
  Headers headers = {};
  /// What decides the bytes, beside the world, seed and links. When empty: the route, its path
  /// variables and its query with the defaults filled in.
  std::string key = {};
  /// The bytes differ between calls, so the reply has no ETag and is never stored.
  bool is_volatile = false;
  /// The render takes microseconds and must not wait for the pool. It is not cached.
  bool is_instant = false;
};

enum class Method : std::uint8_t { get, post };

struct Route {
  Method method = Method::get;
  /// As in "/tiles/{z}/{x}/{y}.{ext}". A variable stays within one segment; the first route that
  /// matches is used.
  std::string pattern;
  /// Served under /worlds/{id} and, for the default world, without it. Takes `seed`.
  bool in_world = false;
  std::string summary;
  /// One for each variable. A number out of range or an unknown choice is a 404, the rest a 400.
  std::vector<params::Param> path = {};
  std::vector<params::Param> query = {};
  /// The keys of a POST's JSON body, which the plan reads. A POST with none takes a world file.
  std::vector<params::Param> body = {};
  std::vector<std::string> content_types = {};
  /// Runs on an I/O thread for a GET, so it only checks and describes. Throws params::InputError
  /// or Problem.
  std::function<Plan(const Request&)> plan;
};

using Routes = std::vector<Route>;

}  // namespace knoll::server
