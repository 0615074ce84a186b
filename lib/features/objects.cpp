// A minimum spacing comes from Matérn's second hard-core process on a jittered grid: each cell has
// one candidate with a random rank, which stands unless a higher one is too near.
#include "features/objects.hpp"

#include <algorithm>
#include <cmath>

#include "features/dice.hpp"
#include "math/mercator.hpp"

namespace knoll::features {
namespace {

using namespace params;

struct Site {
  Dice dice;
  double x;
  double z;
};

class Scatter {
 public:
  Scatter(const terrain::Terrain& terrain, std::uint64_t seed, double spacing_m)
      : terrain_(terrain), seed_(seed), spacing_m_(spacing_m), cell_m_(spacing_m) {
    if (terrain.surface() != terrain::Surface::sphere) return;
    // A whole number of cells goes round the globe, so the pattern has no seam.
    cells_around_ = static_cast<std::int64_t>(math::circumference_m / spacing_m);
    cell_m_ = math::circumference_m / static_cast<double>(cells_around_);
  }

  std::vector<Site> sites(const Cells& chunk, const Area& part, const terrain::Call& call) const {
    std::vector<Site> kept;
    // One cell more on each side covers a candidate that rounding puts just over a cell's border.
    for (auto row = cell_of(part.north) - 1; row <= cell_of(part.south) + 1; ++row) {
      for (auto column = cell_of(part.west) - 1; column <= cell_of(part.east) + 1; ++column) {
        call.check();
        const Site site = candidate(column, row);
        if (chunk.holds(site.x, site.z) && stands(site, column, row)) kept.push_back(site);
      }
    }
    return kept;
  }

 private:
  std::int64_t cell_of(double position) const {
    return static_cast<std::int64_t>(std::floor(position / cell_m_));
  }

  Site candidate(std::int64_t column, std::int64_t row) const {
    const std::int64_t around = cells_around_;
    Dice dice(seed_, around == 0 ? column : (column % around + around) % around, row);
    const double x = (static_cast<double>(column) + dice.roll()) * cell_m_;
    const double z = (static_cast<double>(row) + dice.roll()) * cell_m_;
    return {dice, x, z};
  }

  /// The spacing in units of x and z, which on a globe are shorter than metres.
  double clearance(double z) const {
    return spacing_m_ / terrain_.ground_scale(std::min(std::abs(z), math::circumference_m / 2));
  }

  /// Of two candidates, the one nearer a pole sets the distance, so that both agree on it.
  bool stands(const Site& site, std::int64_t column, std::int64_t row) const {
    const double own = clearance(site.z);
    const double furthest = clearance(std::abs(site.z) + 2 * own);
    const auto reach = static_cast<std::int64_t>(std::ceil(furthest / cell_m_));
    for (std::int64_t south = -reach; south <= reach; ++south) {
      for (std::int64_t east = -reach; east <= reach; ++east) {
        const Site other = candidate(column + east, row + south);
        if (other.dice.id() <= site.dice.id()) continue;
        const double dx = other.x - site.x;
        const double dz = other.z - site.z;
        const double distance = std::sqrt(dx * dx + dz * dz);
        if (distance < own || (distance < furthest && distance < clearance(other.z))) return false;
      }
    }
    return true;
  }

  const terrain::Terrain& terrain_;
  std::uint64_t seed_;
  double spacing_m_;
  double cell_m_;
  std::int64_t cells_around_ = 0;
};

/// The part of the chunk that lies in the rule's area.
Area covered(const Value& rule, const Cells& chunk) {
  const Area whole = chunk.area();
  const std::vector<double>& area = rule["area"].numbers;
  if (area.empty()) return whole;
  return {std::max(whole.west, area[0]), std::max(whole.north, area[1]),
          std::min(whole.east, area[2]), std::min(whole.south, area[3])};
}

double candidates_in(const Value& rule, const Area& part) {
  if (part.is_empty()) return 0;
  const double width = part.east - part.west;
  const double height = part.south - part.north;
  if (!rule["count"].present) {
    const double spacing_m = rule["spacing"].number();
    return (width / spacing_m + 4) * (height / spacing_m + 4);
  }
  const std::vector<double>& area = rule["area"].numbers;
  const auto share = [](double some, double all) { return all > 0 ? some / all : 1; };
  return rule["count"].number() * share(width, area[2] - area[0]) *
         share(height, area[3] - area[1]);
}

/// A rule's places in the chunk, before its masks and chance have had their say.
std::vector<Site> sites_of(const Value& rule, std::uint64_t seed, const terrain::Terrain& terrain,
                           const Cells& chunk, const terrain::Call& call) {
  const std::vector<double>& area = rule["area"].numbers;
  const Area part = covered(rule, chunk);
  std::vector<Site> sites;
  if (part.is_empty()) return sites;
  if (!rule["count"].present) {
    sites = Scatter(terrain, seed, rule["spacing"].number()).sites(chunk, part, call);
    std::erase_if(sites, [&](const Site& site) {
      return !area.empty() &&
             (site.x < area[0] || site.z < area[1] || site.x > area[2] || site.z > area[3]);
    });
    return sites;
  }
  for (std::int64_t i = 0; i < rule["count"].integer(); ++i) {
    Dice dice(seed, i);
    const double x = dice.between(area[0], area[2]);
    const double z = dice.between(area[1], area[3]);
    if (chunk.holds(x, z)) sites.push_back({dice, x, z});
  }
  return sites;
}

Object shape(const Value& rule, Site& site, double ground_m) {
  const std::vector<double>& least = rule["size"].numbers;
  const std::vector<double>& most = rule["max_size"].present ? rule["max_size"].numbers : least;
  const bool is_proportional = rule["proportional"].flag();
  const bool is_whole = rule["whole_sizes"].flag();
  const std::array shares{site.dice.roll(), site.dice.roll(), site.dice.roll()};
  std::array<double, 3> size{};
  for (int axis = 0; axis < 3; ++axis) {
    const double share = shares[is_proportional ? 0 : axis];
    const double span = most[axis] - least[axis];
    size[axis] = least[axis] + (is_whole ? std::floor(share * std::floor(span + 1)) : share * span);
  }
  const double rotation = site.dice.between(0, rule["rotation"].number());
  const std::vector<Value>& colors = rule["colors"].items;
  const Color color = colors[site.dice.pick(colors.size())].color();
  return {site.dice.id(), rule["kind"].text, {site.x, ground_m + size[1] / 2, site.z},
          size,           rotation,          color};
}

void check_rule(const Value& rule, const Fail& fail) {
  const std::vector<double>& area = rule["area"].numbers;
  if (rule["area"].present && (area[0] > area[2] || area[1] > area[3])) {
    fail(rule["area"], "must be west, north, east, south: the lower x and z first");
  }
  if (rule["count"].present && !rule["area"].given) fail(rule["count"], "needs an area");
  if (rule["count"].present && rule["spacing"].given) {
    fail(rule["spacing"], "cannot be kept with a count; give one or the other");
  }
  const std::vector<double>& most = rule["max_size"].numbers;
  if (rule["max_size"].present && rule["size"].present &&
      !std::ranges::equal(most, rule["size"].numbers, std::greater_equal{})) {
    fail(rule["max_size"], "must be at least size along each axis");
  }
}

}  // namespace

Param objects_key() {
  const auto extent = [](const char* name, const char* help) {
    return numbers(name, 3, 0.001, 1e5, help).one_for_all().in("m").usually(0.5, 50);
  };
  Param rule =
      object("",
             {text("kind", 64, "Your name for it, such as tree.").required(),
              seed("seed", "Mixed with the world's seed and the kind.").otherwise("0"),
              number("spacing", 0.1, 1e5, "No two from this rule are nearer than this.")
                  .otherwise("20")
                  .in("m")
                  .logarithmic()
                  .usually(2, 2000),
              integer("count", 0, 100000, "In place of `spacing`: this many, anywhere in `area`."),
              numbers("area", 4, -1e9, 1e9, "Keeps them within x0, z0, x1, z1.").in("m"),
              number("chance", 0, 1, "The share of places used; the masks multiply it.")
                  .otherwise("1"),
              terrain::mask_list(),
              extent("size", "Along x, y and z; the least, if `max_size` is given.").otherwise("1"),
              extent("max_size", "Each side is random, from `size` to this."),
              flag("proportional", "All three sides grow together."),
              flag("whole_sizes", "Sides grow from `size` in whole metres."),
              number("rotation", 0, 360, "Each is turned by a random angle up to this.")
                  .otherwise("360")
                  .in("degrees"),
              list("colors", color("", ""), 1, 64, "Picked at random.").otherwise("#a3a2a5")},
             "A rule that scatters one kind of thing.")
          .checked_by(check_rule)
          .shared_as("object");
  return list("objects", std::move(rule), 0, 32, "What `/objects` places on the ground.");
}

Objects::Objects(const Value& rules, const terrain::Terrain& terrain) : terrain_(terrain) {
  const std::uint64_t base = math::mix(terrain.seed_hash(), "objects");
  for (const Value& rule : rules.items) {
    std::uint64_t seed = math::mix(math::mix(base, rule["kind"].text), rule["seed"].text);
    // Rules with one kind and seed would otherwise share their places and ids.
    while (std::ranges::count(rules_, seed, &Rule::seed) > 0) seed = math::mix(seed, "again");
    rules_.push_back({&rule, seed, terrain.compile_masks(rule["mask"])});
  }
}

double Objects::candidates(const Cells& chunk) const {
  double total = 0;
  for (const Rule& rule : rules_)
    total += candidates_in(*rule.settings, covered(*rule.settings, chunk));
  return total;
}

terrain::Cost Objects::cost(const Cells& chunk, double footprint) const {
  constexpr double cost_of_a_roll = 4;
  constexpr double cost_of_spacing = 100;
  constexpr double cost_of_an_object = 700;  // most of it in writing its numbers
  constexpr double share_that_stands = 0.4;
  terrain::Cost total;
  for (const Rule& rule : rules_) {
    const Area part = covered(*rule.settings, chunk);
    if (part.is_empty()) continue;
    const Value& count = (*rule.settings)["count"];
    const double tried = candidates_in(*rule.settings, part);
    const double sites = count.present ? tried : share_that_stands * tried;
    const terrain::Extent extent = part.extent(terrain_, sites, footprint, false);
    const terrain::Cost weighing = terrain_.cost(extent, {.masks = rule.masks.get()});
    // The rules sample the same chunk, so they share its regions.
    total.setup = std::max(total.setup, weighing.setup);
    total.sampling += weighing.sampling + terrain_.cost(extent).sampling +
                      (count.present ? cost_of_a_roll * count.number() : cost_of_spacing * tried) +
                      cost_of_an_object * sites * (*rule.settings)["chance"].number();
  }
  return total;
}

std::vector<Object> Objects::within(const Cells& chunk, double footprint,
                                    const terrain::Call& call) const {
  std::vector<Object> objects;
  for (const Rule& rule : rules_) {
    const Value& settings = *rule.settings;
    std::vector<Site> sites = sites_of(settings, rule.seed, terrain_, chunk, call);
    std::vector<double> x(sites.size());
    std::vector<double> z(sites.size());
    std::ranges::transform(sites, x.begin(), &Site::x);
    std::ranges::transform(sites, z.begin(), &Site::z);
    const auto places = terrain::Places::points(x, z, footprint);
    const std::vector<float> heights = terrain_.heights(places, call);
    std::vector<float> weights(sites.size());
    terrain_.weigh(*rule.masks, places, weights, call);
    const double chance = settings["chance"].number();
    for (std::size_t i = 0; i < sites.size(); ++i) {
      if (sites[i].dice.roll() >= chance * weights[i]) continue;
      objects.push_back(shape(settings, sites[i], heights[i]));
    }
  }
  return objects;
}

}  // namespace knoll::features
