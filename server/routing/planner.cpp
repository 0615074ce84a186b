#include "server/routing/planner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "math/hash.hpp"
#include "params/text.hpp"
#include "server/config/build.hpp"
#include "server/routing/target.hpp"
#include "server/worlds/inline_id.hpp"

namespace knoll::server {
namespace {

using params::Kind;
using params::Param;

/// Working out a cost takes longer the more layers and masks there are. This is about 120 of them.
constexpr std::size_t quick_to_appraise_bytes = 1 << 20;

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

/// With the defaults filled in, so that requests that mean the same share a key.
std::string key_of(const Identified& request) {
  const Route& route = request.endpoint->route;
  const Links& links = request.links;
  std::string key =
      fmt::format("{}/{}/{}:{} {} {}", links.fingerprint, links.world_id, links.seed.size(),
                  links.seed, route.pattern, params::complete_json(request.input.path));
  for (const params::Value& value : request.input.query.items) {
    const bool is_world_seed = route.in_world && value.name == "seed";
    key.append(" ").append(value.present && !is_world_seed ? params::complete_json(value) : "-");
  }
  // A link passes on the parameters that were given, and not their defaults.
  if (request.delivery.has_links)
    key += fmt::format(" {} {}", links.base, links.query(given_settings(request.input.query)));
  return key;
}

std::uint64_t digest_of(const std::vector<EditionPtr>& editions, const Config& config) {
  std::uint64_t digest = math::mix(config.inline_worlds ? 1 : 0, config.default_world);
  digest = math::mix(digest, config.featured_world);
  for (const EditionPtr& edition : editions) {
    digest = math::mix(math::mix(digest, edition->id), edition->fingerprint);
    digest = math::mix(digest, edition->source_digest);
  }
  return digest;
}

}  // namespace

Planner::Planner(Config settings, Routes routes)
    : config(std::move(settings)),
      router(std::move(routes)),
      catalogue(config),
      folder(config.worlds, catalogue) {
  // The other quarter is for regions that are being made, and the holes that evictions leave.
  terrain::region_cache().set_budget(config.region_cache_bytes / 4 * 3);
}

std::vector<std::string> Planner::load_worlds() {
  std::vector<std::string> log = folder.reload();
  // Names in settings may be in any letter case.
  const std::vector<std::string> ids = catalogue.ids();
  const auto alike = std::ranges::find_if(
      ids, [&](const std::string& id) { return params::same_name(id, config.default_world); });
  if (alike != ids.end() && std::ranges::count(ids, config.default_world) == 0)
    config.default_world = *alike;
  return log;
}

void Planner::check_inline_is_allowed() const {
  if (!config.inline_worlds) {
    throw Problem(403, "inline worlds are switched off on this server; GET /worlds lists the rest");
  }
}

EditionPtr Planner::find_world(std::string_view id, const std::stop_token& stop) const {
  if (is_inline_id(id)) check_inline_is_allowed();
  try {
    return catalogue.find(id, stop);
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
    const char* allow = !has_get   ? "POST, OPTIONS"
                        : has_post ? "GET, HEAD, POST, OPTIONS"
                                   : "GET, HEAD, OPTIONS";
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

Links Planner::links(std::string_view base_url, const Edition& edition, std::string_view seed) {
  return {std::string(base_url), edition.id, edition.fingerprint,
          std::string(seed == edition.world.seed() ? "" : seed)};
}

Identified Planner::identify(const Resolved& resolved, std::string_view base_url) const {
  const Endpoint& endpoint = *resolved.match.endpoint;
  const Route& route = endpoint.route;
  const std::string id =
      route.in_world ? resolved.match.world_id.value_or(config.default_world) : "";
  if (is_inline_id(id)) check_inline_is_allowed();
  EditionPtr edition = route.in_world && !is_inline_id(id) ? find_world(id) : nullptr;
  Input input{read_path(resolved.match), params::read_settings(resolved.query, endpoint.query)};
  const Delivery delivery = route.delivery_for ? route.delivery_for(input) : route.delivery;

  Links home{std::string(base_url), "", std::string(build_id()), ""};
  if (edition) {
    home = links(base_url, *edition, input.query["seed"].text);
  } else if (route.in_world) {
    home = {std::string(base_url), id, inline_fingerprint(id), input.query["seed"].text};
  }
  Identified request{&endpoint,          std::move(input), delivery,
                     std::move(edition), std::move(home),  ""};
  request.key = key_of(request);
  if (delivery.lists_worlds)
    request.key += fmt::format(" {:x}", digest_of(catalogue.list(), config));
  request.is_immutable = resolved.version == request.links.fingerprint && !delivery.lists_worlds;
  return request;
}

EditionPtr Planner::edition_of(const Identified& request, const std::stop_token& stop) const {
  return is_inline_id(request.links.world_id) ? find_world(request.links.world_id, stop)
                                              : request.edition;
}

std::optional<Appraisal> Planner::appraise_at_hand(const Identified& request) const {
  const std::string& id = request.links.world_id;
  const EditionPtr edition = is_inline_id(id) ? catalogue.find_at_hand(id) : request.edition;
  if (is_inline_id(id) && !edition) return std::nullopt;
  if (edition && edition->definition_bytes > quick_to_appraise_bytes) return std::nullopt;
  return appraise(request, edition, {}, {});
}

Appraisal Planner::appraise(const Identified& request, std::string_view body,
                            const std::stop_token& stop) const {
  return appraise(request, edition_of(request, stop), body, stop);
}

Appraisal Planner::appraise(const Identified& request, const EditionPtr& edition,
                            std::string_view body, const std::stop_token& stop) const {
  Plan trial =
      plan(request, edition.get(), edition ? catalogue.compile(edition, "") : nullptr, body, stop);
  const bool is_warm = edition && catalogue.has_compiled(*edition, request.links.seed);
  const double cost =
      is_warm ? trial.cost.sampling : trial.cost.cold() + (edition ? edition->compiling_cost() : 0);
  return {std::move(trial), cost};
}

Plan Planner::plan(const Identified& request, std::string_view body,
                   const std::stop_token& stop) const {
  const EditionPtr edition = edition_of(request, stop);
  return plan(request, edition.get(),
              edition ? catalogue.compile(edition, request.links.seed, stop) : nullptr, body, stop);
}

Plan Planner::plan(const Identified& request, const Edition* edition,
                   std::shared_ptr<const world::World> world, std::string_view body,
                   const std::stop_token& stop) const {
  std::optional<Links> home;
  if (request.delivery.has_links) {
    home = edition != nullptr ? links(request.links.base, *edition, request.links.seed)
                              : request.links;
  }
  Request checked(*this, request.input, std::move(home));
  checked.body = body;
  checked.world = std::move(world);
  checked.stop = stop;
  Plan made = request.endpoint->route.plan(checked);
  if (made.cost.cold() > config.max_cost) {
    throw params::InputError(
        "",
        fmt::format(
            "the request would cost {:.3g}, over the budget of {:.3g} (max_cost); ask "
            "for fewer samples or a larger footprint, or use a world with fewer layers and octaves",
            made.cost.cold(), config.max_cost));
  }
  return made;
}

}  // namespace knoll::server
