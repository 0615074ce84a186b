// The routes and worlds of one server. It takes a request to its cache key, and then to its plan.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/config/config.hpp"
#include "server/routing/router.hpp"
#include "server/worlds/folder.hpp"

namespace knoll::server {

/// A request whose route is known and whose parameters are still unchecked.
struct Resolved {
  Match match;
  std::vector<params::Setting> query;  ///< less the ignored parameters
  std::string version;                 ///< of `v`
};

/// A request whose parameters fit their descriptions. It holds no inline or compiled world, so any
/// number of them can wait in a queue.
struct Identified {
  const Endpoint* endpoint;
  Input input;
  Delivery delivery;
  EditionPtr edition;  ///< of a file or a bundled world
  /// Outside worlds, the id is empty and the fingerprint is the build's id.
  Links links;
  std::string key;            ///< everything that decides the bytes
  bool is_immutable = false;  ///< `v` was the current fingerprint
};

/// A plan that was made with the world at its own seed. Only an instant one may be rendered.
struct Appraisal {
  Plan plan;
  double likely_cost;  ///< of compiling and rendering, with what is at hand now
};

/// Safe to share between threads. Bad input is thrown as Problem or params::InputError.
class Planner {
 public:
  /// Also sets the budget of the process's region cache.
  Planner(Config settings, Routes routes);

  /// Reads the folder of worlds, and returns lines to log. Call it before sharing the planner.
  std::vector<std::string> load_worlds();

  // These three never read, compile or sample a user's world, so a network thread may call them.

  /// `method` is as in HTTP; HEAD finds what GET does.
  Resolved resolve(std::string_view method, std::string_view target) const;
  Identified identify(const Resolved& resolved, std::string_view base_url) const;
  /// For a GET. Nothing if its world is very large, or is inline and would have to be read.
  std::optional<Appraisal> appraise_at_hand(const Identified& request) const;

  Appraisal appraise(const Identified& request, std::string_view body,
                     const std::stop_token& stop) const;
  Plan plan(const Identified& request, std::string_view body = {},
            const std::stop_token& stop = {}) const;

  /// Throws Problem for a world that is not served, and params::InputError for a broken inline id.
  EditionPtr find_world(std::string_view id, const std::stop_token& stop = {}) const;
  /// Throws a 403 where inline worlds are switched off.
  void check_inline_is_allowed() const;
  /// `seed` is empty for the file's own.
  static Links links(std::string_view base_url, const Edition& edition, std::string_view seed);

  Config config;
  Router router;
  Catalogue catalogue;
  WorldFolder folder;
  /// A running server fills these in.
  std::function<bool()> is_ready = [] { return true; };
  std::function<std::string()> metrics;  ///< empty where no server runs

 private:
  EditionPtr edition_of(const Identified& request, const std::stop_token& stop) const;
  Appraisal appraise(const Identified& request, const EditionPtr& edition, std::string_view body,
                     const std::stop_token& stop) const;
  Plan plan(const Identified& request, const Edition* edition,
            std::shared_ptr<const world::World> world, std::string_view body,
            const std::stop_token& stop) const;
};

}  // namespace knoll::server
