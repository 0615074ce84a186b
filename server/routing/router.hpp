// Finds the route for a path.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "server/routing/route.hpp"

namespace knoll::server {

/// A route with its descriptions made ready for reading.
struct Endpoint {
  Route route;
  std::size_t index;
  std::vector<std::string> segments;
  params::Param path;
  params::Param query;  ///< with `seed`, in a world
};

struct Match {
  const Endpoint* endpoint;
  std::optional<std::string> world_id;  ///< where the path names a world
  std::vector<params::Setting> variables;
};

class Router {
 public:
  explicit Router(Routes routes);

  const std::vector<Endpoint>& endpoints() const { return endpoints_; }
  std::optional<Match> match(Method method, std::span<const std::string> segments) const;
  /// Says that no route fits the path, and which comes nearest.
  std::string explain_miss(std::span<const std::string> segments) const;

 private:
  std::vector<Endpoint> endpoints_;
};

}  // namespace knoll::server
