// The routes and worlds of one server: a request goes in, and a plan with its cache key comes out.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "server/config/config.hpp"
#include "server/routing/router.hpp"
#include "server/worlds/catalogue.hpp"

namespace knoll::server {

/// A request whose route is known and whose parameters are still unchecked.
struct Resolved {
  Match match;
  std::vector<params::Setting> query;  ///< less the ignored parameters
  std::string version;                 ///< of `v`
};

struct Prepared {
  Plan plan;
  std::string key;            ///< everything that decides the bytes
  bool is_immutable = false;  ///< `v` was the current fingerprint
};

/// Safe to share between threads. Bad input is thrown as Problem or params::InputError.
class Planner {
 public:
  /// Throws params::InputError if the folder of worlds is missing.
  Planner(Config settings, Routes routes);

  /// Throws Problem for a world that is not served, and params::InputError for a broken inline id.
  EditionPtr find_world(std::string_view id) const;
  /// Throws a 403 where inline worlds are switched off.
  void check_inline_is_allowed() const;

  /// `method` is as in HTTP; HEAD finds what GET does.
  Resolved resolve(std::string_view method, std::string_view target) const;
  Prepared prepare(const Resolved& resolved, std::string_view base_url,
                   std::string_view body = {}) const;
  /// False where prepare() must read or compile a client's own world, which can be slow.
  bool is_quick_to_prepare(const Resolved& resolved) const;
  /// `seed` is empty for the file's own.
  static Links links(std::string_view base_url, const Edition& edition, std::string_view seed);

  Config config;
  Router router;
  Catalogue catalogue;
  /// A running server fills these in.
  std::function<bool()> is_ready = [] { return true; };
  std::function<std::string()> metrics;  ///< empty where no server runs
};

}  // namespace knoll::server
