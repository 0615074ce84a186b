// Whether declared costs are honest: the time taken for each unit, over every layer type, mask and
// route. Each case is cold, at a new seed, and is timed by its thread's CPU clock.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <functional>
#include <set>

#include "math/hash.hpp"
#include "server/render/content.hpp"
#include "server/routes/list.hpp"
#include "server/routing/planner.hpp"
#include "server/worlds/inline_id.hpp"
#include "tests/bench/bench.hpp"
#include "tests/terrain/catalogue.hpp"
#include "tests/water/grounds.hpp"

namespace knoll::bench {
namespace {

/// A request that is both quicker and cheaper than these cannot hold anyone up.
constexpr double least_ns = 1e6;
constexpr double least_cost = 4e5;
constexpr double allowed_factor = 3;

struct Measure {
  std::string name;
  double ns = 1e300;
  double cost = 0;

  double rate() const { return ns / cost; }
};

double thread_ns() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) * 1e9 + static_cast<double>(now.tv_nsec);
}

/// `prepare` is given a seed, and returns work that returns its declared cost.
Measure measure(std::string name,
                const std::function<std::function<double()>(std::string)>& prepare) {
  static int seed = 0;
  Measure best{std::move(name)};
  for (int repetition = 0; repetition < 3; ++repetition) {
    const auto work = prepare(std::to_string(++seed));
    const double start = thread_ns();
    best.cost = work();
    best.ns = std::min(best.ns, thread_ns() - start);
  }
  return best;
}

std::shared_ptr<const world::Definition> definition_of(const std::string& surface,
                                                       const std::string& layers) {
  return std::make_shared<world::Definition>(
      fmt::format(R"({{"surface": "{}", "layers": [{}]}})", surface, layers));
}

struct Way {
  const char* name;
  bool is_grid;
  double spacing_m;
  double footprint_m;
  const char* field;
};

constexpr Way ways[] = {{"grid", true, 10, 0, "height"},
                        {"faded", true, 300, 300, "height"},
                        {"points", false, 300, 0, "height"},
                        {"slope", true, 10, 0, "slope"}};

Measure measure_sampling(const std::string& name,
                         const std::shared_ptr<const world::Definition>& definition,
                         const Way& way) {
  const world::World trial(definition, "0");
  const terrain::Wanted wanted{.fields = {trial.terrain().field(way.field)}};
  const double each =
      trial.terrain().cost({1, way.footprint_m, 0, 0, way.is_grid}, wanted).sampling;
  const int side = 32 * std::clamp(static_cast<int>(std::sqrt(3 * least_cost / each) / 32), 2, 24);
  std::vector<double> x(way.is_grid ? side : side * side);
  std::vector<double> z(x.size());
  for (std::size_t i = 0; i < x.size(); ++i) {
    const auto step = [&](int axis) {
      return way.is_grid ? static_cast<double>(i) : side * math::unit_interval(math::mix(axis, i));
    };
    x[i] = step(0) * way.spacing_m;
    z[i] = step(1) * way.spacing_m;
  }
  const terrain::Places places{x, z, way.footprint_m, way.is_grid};
  const terrain::Extent extent = terrain::Extent::of(places, trial.terrain().surface());
  std::vector<float> values(places.size());
  const terrain::FieldSamples out{wanted.fields.front(), values};
  return measure(name + ' ' + way.name, [&](const std::string& seed) {
    return [&, world = std::make_shared<world::World>(definition, seed)] {
      world->terrain().sample(places, {.fields = {&out, 1}});
      return world->terrain().cost(extent, wanted).cold();
    };
  });
}

/// A part that costs less than the ground under it is repeated, so that its own time shows.
std::string dominant(const std::string& surface, const std::string& layers) {
  const std::size_t split = layers.find("}},") + 2;
  const auto cost = [&](const std::string& list) {
    return world::World(definition_of(surface, list), "0").terrain().cost({.count = 1e4}).cold();
  };
  if (cost(layers) > 1.5 * cost(layers.substr(0, split))) return layers;
  std::string repeated = layers;
  for (int i = 0; i < 5; ++i) repeated += layers.substr(split);
  return repeated;
}

void measure_layers(std::vector<Measure>& all) {
  for (const test::Specimen& specimen : test::specimens()) {
    for (const std::string surface : {"plane", "sphere"}) {
      if (surface == "sphere" && !specimen.fits_sphere) continue;
      const auto definition = definition_of(surface, dominant(surface, specimen.layers));
      for (const Way& way : ways)
        all.push_back(measure_sampling(specimen.name + ' ' + surface, definition, way));
    }
  }
}

/// Worlds that make one kind of work outweigh the rest, by the names that targets use for them.
std::vector<std::pair<std::string, std::string>> stressing_worlds() {
  const auto listed = [](int count, std::string_view item) {
    std::string list;
    for (int i = 0; i < count; ++i) list += (i > 0 ? "," : "") + fmt::format(fmt::runtime(item), i);
    return list;
  };
  const std::string gabors = listed(30, R"({{"type": "gabor", "seed": {}}})");
  return {
      {"$bench", benchmark_world},
      {"$slope", R"({"layers": [{"type": "roblox", "fractal": {"type": "fbm", "lacunarity": 1.1}}],
          "materials": [{"name": "a", "mask": [{"type": "slope", "min": 3, "scale": 0.001}]}]})"},
      {"$painted", R"({"layers": [], "materials": [)" +
                       listed(20,
                              R"({{"name": "m{0}", "mask": [
                   {{"type": "gabor", "frequency": 1e-5, "seed": {0}}}]}})") +
                       "]}"},
      {"$flooded", R"({"layers": [)" + gabors + R"(, {"type": "flood"}]})"},
      {"$scattered", R"({"layers": [{"type": "perlin"}], "objects": [{"kind": "a", "spacing": 2},
          {"kind": "b", "count": 50000, "area": [0, 0, 1000, 1000]},
          {"kind": "c", "spacing": 3, "mask": [{"type": "material", "name": "ground"}]}]})"},
      {"$rivers",
       R"({"surface": "sphere", "layers": [)" + test::continents + test::drainage() + "]}"},
      {"$island", R"({"layers": [)" + test::island + test::drainage() + "]}"},
      {"$uplands", R"({"layers": [)" + test::uplands + test::drainage() + "]}"},
      {"$twice", R"({"layers": [)" + test::uplands + test::drainage() + "," +
                     test::drainage(R"("seed": 1)") + "]}"},
      {"$bored",
       R"({"layers": [{"type": "constant", "value": 200}],
           "voxels": {"worms": {"spacing": 16}}})"}};
}

std::vector<std::string> route_targets() {
  std::vector<std::string> targets;
  for (const char* world : {"$bench", "planet"}) {
    for (const char* path : {"/tiles/12/2100/1500@2x.png",
                             "/tiles/3/4/3.f32?size=1024",
                             "/tiles/12/2100/1500.r16?size=1024",
                             "/tiles/12/2100/1500.tif?size=1024",
                             "/tiles/12/2100/1500.webp",
                             "/tiles/12/2100/1500.webp?encoding=relief",
                             "/tiles/12/2100/1500.png?precision=1",
                             "/tiles/12/2100/1500.png?encoding=relief",
                             "/tiles/12/2100/1500.png?encoding=hillshade",
                             "/tiles/12/2100/1500.png?encoding=normal",
                             "/tiles/12/2100/1500.png?encoding=material&size=512",
                             "/tiles/12/2100/1500.json?size=1024",
                             "/tiles/12/2100/1500.json?heights",
                             "/chunks/0/0.glb",
                             "/chunks/0/0.f32?size=512&field=depth",
                             "/chunks/0/0.f32?size=512&field=slope",
                             "/chunks/0/0.f32?size=512&field=material",
                             "/cesium/9/600/300.terrain",
                             "/bricks/0/0.json?size=128",
                             "/tiles/12/2100/1500.png?encoding=color",
                             "/vector/12/2100/1500.mvt",
                             "/tiles/12/2100/1500.png?encoding=splat",
                             "/chunks/0/0.glb?stitch=2,2,4,4&water",
                             "/rays POST",
                             "/sites POST",
                             "/vector.json",
                             "/style.json",
                             "/tiles.json",
                             "",
                             "/height POST",
                             "/height?fields=slope,water,depth POST"}) {
      targets.push_back(fmt::format("/worlds/{}{}", world, path));
    }
  }
  for (const char* world : {"$rivers", "$island", "$uplands"}) {
    for (const char* path :
         {"/tiles/12/2048/2048.png", "/tiles/9/256/256.png?encoding=relief",
          "/tiles/15/16384/16384.f32?field=slope", "/cesium/11/2048/1024.terrain",
          "/height?x=0&z=0", "/height POST", "/rays POST", "/sites POST", "/vector/9/256/256.mvt",
          "/vector/13/4096/4096.mvt", "/downstream?x=0&z=0", "/rivers/0/0.json?spacing=40"}) {
      targets.push_back(fmt::format("/worlds/{}{}", world, path));
    }
  }
  for (const char* world : {"blocks", "caves", "wilds", "$bored"}) {
    for (const char* format : {"bin", "json", "glb"}) {
      targets.push_back(
          fmt::format("/worlds/{}/voxels/0/0.{}?chunk_size=64&column_height=4", world, format));
    }
  }
  targets.insert(
      targets.end(),
      {"/worlds/$twice/height?x=0&z=0", "/worlds/$twice/tiles/12/2048/2048.png",
       "/worlds/$slope/chunks/0/0.png?encoding=material&size=128", "/worlds/$painted",
       "/worlds/$flooded/height?x=0&z=0", "/worlds/$scattered/objects/0/0.json",
       "/worlds/$bored/worms/0/0.json?chunk_size=64", "/worlds/caves/worms/0/0.json?chunk_size=64",
       "/noise/roblox POST", "/noise/unity?x=1", "/signal?count=20000", "/signal.csv?count=20000",
       "/signal.svg?count=20000", "/random?count=50000", "/random?count=50000&smooth"});
  return targets;
}

/// Replies are compressed wherever a browser's would be.
void measure_routes(std::vector<Measure>& all) {
  server::Config config;
  config.max_cost *= 2;  // the points on a plane with rivers are just over the usual budget
  const server::Planner planner(config, server::all_routes());
  std::string points = R"({"points": [[0, 0])";
  for (int i = 0; i < 20000; ++i) {
    points += fmt::format(",[{:.3f},{:.3f}]", 1e5 * math::unit_interval(math::mix(0, i)),
                          1e5 * math::unit_interval(math::mix(1, i)));
  }
  points += "]}";
  std::string rays = R"({"rays": [)";
  for (int i = 0; i < 100; ++i) {
    rays += fmt::format(R"({{"from": [0, 2490, 0], "to": [2000, 2490, {}]}},)", 20 * i);
  }
  rays.back() = ']';
  rays += '}';
  const std::string sites = R"({"bounds": [0, 0, 9000, 9000], "count": 50, "spacing": 500,
                                "mask": [{"type": "slope", "max": 10}]})";
  std::set<std::string> measured;
  for (const std::string& name : route_targets()) {
    const bool is_post = name.ends_with(" POST");
    const std::string& body = name.ends_with("/rays POST")    ? rays
                              : name.ends_with("/sites POST") ? sites
                                                              : points;
    std::string target = name.substr(0, name.find(' '));
    for (const auto& [alias, file] : stressing_worlds()) {
      if (const std::size_t at = target.find(alias); at != std::string::npos)
        target.replace(at, alias.size(), server::encode_inline_id(file));
    }
    all.push_back(measure("route " + name, [&](const std::string& seed) {
      const std::string more =
          !target.starts_with("/worlds")
              ? ""
              : (target.find('?') == std::string::npos ? "?seed=" : "&seed=") + seed;
      const auto request =
          planner.identify(planner.resolve(is_post ? "POST" : "GET", target + more), "");
      measured.insert(request.endpoint->route.pattern);
      planner.plan(request, body);  // compiles the world
      return [&, request] {
        const server::Plan plan = planner.plan(request, body);
        server::render_content(plan, request.delivery.may_gzip);
        return plan.cost.cold();
      };
    }));
  }
  fmt::print("Routes with no case here:");
  for (const server::Endpoint& endpoint : planner.router.endpoints()) {
    if (measured.insert(endpoint.route.pattern).second) fmt::print(" {}", endpoint.route.pattern);
  }
  fmt::print("\n");
}

}  // namespace

void report_costs(bool lists_all) {
  std::vector<Measure> all;
  measure_layers(all);
  measure_routes(all);
  const std::size_t small = std::erase_if(
      all, [](const Measure& one) { return one.ns < least_ns && one.cost < least_cost; });
  std::ranges::sort(all, {}, &Measure::rate);
  const double median = all[all.size() / 2].rate();
  std::size_t outside = 0;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const double factor = all[i].rate() / median;
    const bool is_outside = factor > allowed_factor || factor < 1 / allowed_factor;
    outside += is_outside ? 1 : 0;
    if (!lists_all && !is_outside && i >= 5 && i + 5 < all.size()) continue;
    fmt::print("{:<72}{:>9.2f} ms{:>7.2f} x the median\n", all[i].name, all[i].ns / 1e6, factor);
  }
  fmt::print(
      "Time for a unit of cost, over {} cases ({} more were too small): median {:.2f} ns, worst "
      "{:.2f} "
      "times that, least {:.2f} times; {} beyond a factor of {}\n",
      all.size(), small, median, all.back().rate() / median, all.front().rate() / median, outside,
      allowed_factor);
}

}  // namespace knoll::bench
