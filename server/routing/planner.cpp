#include "server/routing/planner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "params/text.hpp"
#include "server/config/build.hpp"
#include "server/routing/target.hpp"
#include "server/worlds/inline_id.hpp"

namespace knoll::server {
namespace {

using params::Kind;
using params::Param;

bool is_whole_number(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

/// A well-formed address of something that does not exist is a 404.
params::Value read_path(const Match& match) {
  try {
    return params::read_settings(match.variables, match.endpoint->path);
  } catch (const params::InputError& error) {
    for (const auto& [name, text] : match.variables) {
      const auto param = std::ranges::find(match.endpoint->route.path, name, &Param::name);
      if (param->kind == Kind::integer && !is_whole_number(text)) throw;
    }
    throw Problem(404, error.what());
  }
}

/// Forgives two habits of hand-written URLs: a bare flag, and 1e+9 with its plus unescaped.
void mend(params::Setting& setting, const std::vector<Param>& described) {
  const auto param = std::ranges::find(described, setting.first, &Param::name);
  if (param == described.end() || param->kind == Kind::text || param->kind == Kind::seed) return;
  std::string& value = setting.second;
  if (param->kind == Kind::flag && value.empty()) value = "true";
  for (std::size_t i = 1; i < value.size(); ++i) {
    if (value[i] == ' ' && (value[i - 1] == 'e' || value[i - 1] == 'E')) value[i] = '+';
  }
}

std::string key_of(const Request& request, const Endpoint& endpoint, const Plan& plan) {
  if (!plan.key.empty()) return plan.key;
  params::Value query = request.query;
  // The seed enters the key by its value, wherever that came from.
  if (endpoint.route.in_world) query.items.pop_back();
  return fmt::format("{} {} {}", endpoint.route.pattern, params::complete_json(request.path),
                     params::complete_json(query));
}

}  // namespace

Planner::Planner(Config settings, Routes routes)
    : config(std::move(settings)), router(std::move(routes)), catalogue(config) {
  std::error_code error;
  if (!config.worlds.empty() && !std::filesystem::is_directory(config.worlds, error)) {
    throw params::InputError("worlds", params::quote(config.worlds) + " is not a folder");
  }
}

void Planner::check_inline_is_allowed() const {
  if (!config.inline_worlds) {
    throw Problem(403, "inline worlds are switched off on this server; GET /worlds lists the rest");
  }
}

EditionPtr Planner::find_world(std::string_view id) const {
  if (is_inline_id(id)) check_inline_is_allowed();
  try {
    return catalogue.find(id);
  } catch (const UnknownWorld& error) {
    throw Problem(404, error.what());
  }
}

Resolved Planner::resolve(std::string_view method, std::string_view target) const {
  Target parsed = parse_target(target);
  const bool is_get = method == "GET" || method == "HEAD";
  std::optional<Match> match;
  if (is_get || method == "POST") {
    match = router.match(is_get ? Method::get : Method::post, parsed.segments);
  }
  if (!match) {
    const bool has_get = router.match(Method::get, parsed.segments).has_value();
    const bool has_post = router.match(Method::post, parsed.segments).has_value();
    if (!has_get && !has_post) throw Problem(404, router.explain_miss(parsed.segments));
    const char* allow = has_post ? "GET, HEAD, POST, OPTIONS" : "GET, HEAD, OPTIONS";
    throw WrongMethod(fmt::format("{} is not allowed here; use {}", params::quote(method), allow),
                      allow);
  }
  Resolved resolved{std::move(*match), {}, {}};
  const std::vector<Param>& described = resolved.match.endpoint->route.query;
  for (params::Setting& setting : parsed.query) {
    if (setting.first == "v") {
      resolved.version = std::move(setting.second);
    } else if (std::ranges::count(config.ignored_parameters, setting.first) == 0 ||
               std::ranges::count(described, setting.first, &Param::name) > 0) {
      mend(setting, described);
      resolved.query.push_back(std::move(setting));
    }
  }
  return resolved;
}

bool Planner::is_quick_to_prepare(const Resolved& resolved) const {
  const std::optional<std::string>& id = resolved.match.world_id;
  if (!id || !is_inline_id(*id) || !config.inline_worlds) return true;
  const auto seed = std::ranges::find_if(resolved.query, [](const params::Setting& setting) {
    return params::same_name(setting.first, "seed");
  });
  return catalogue.has_compiled(*id, seed == resolved.query.end() ? "" : seed->second);
}

Links Planner::links(std::string_view base_url, const Edition& edition, std::string_view seed) {
  return {std::string(base_url), edition.id, edition.fingerprint,
          std::string(seed == edition.definition->seed() ? "" : seed)};
}

Prepared Planner::prepare(const Resolved& resolved, std::string_view base_url,
                          std::string_view body) const {
  const Endpoint& endpoint = *resolved.match.endpoint;
  EditionPtr edition;
  if (endpoint.route.in_world) {
    edition = find_world(resolved.match.world_id.value_or(config.default_world));
  }
  params::Value path = read_path(resolved.match);
  params::Value query = params::read_settings(resolved.query, endpoint.query);
  std::string seed;
  if (edition) seed = query["seed"].given ? query["seed"].text : edition->definition->seed();
  const Links home = edition ? links(base_url, *edition, seed)
                             : Links{std::string(base_url), "", std::string(build_id()), ""};

  Request request(*this, home);
  request.path = std::move(path);
  request.query = std::move(query);
  request.body = body;
  if (edition) request.world = catalogue.compile(*edition, seed);

  Plan plan = endpoint.route.plan(request);
  if (plan.cost > config.max_cost) {
    throw params::InputError(
        "", fmt::format("the request would cost {:.3g}, over the budget of {:.3g} (max_cost); ask "
                        "for fewer samples, or use a world with fewer layers and octaves",
                        plan.cost, config.max_cost));
  }
  std::string key = fmt::format("{}/{}/{}:{} {}", home.fingerprint, home.world_id, seed.size(),
                                seed, key_of(request, endpoint, plan));
  if (request.uses_links()) {
    // A link passes on the parameters that were given, and not their defaults.
    key += fmt::format(" {} {}", base_url, home.query(given_settings(request.query)));
  }
  return {std::move(plan), std::move(key), resolved.version == home.fingerprint};
}

}  // namespace knoll::server
