#include "terrain/water/stand.hpp"

#include "terrain/water/painting.hpp"

namespace knoll::terrain {
namespace {

/// Winds to and fro along bands of cells, and up and down within each. So any run of cells is close
/// together, whether it is as long as a vector or as a cluster that is painted at once.
template <class Use>
void each_cell_compactly(const CellSpan& span, const Use& use) {
  constexpr std::int64_t band = 14;
  constexpr std::int64_t stripe = 4;
  const auto& [first, last] = span;
  const std::int64_t columns = last.column - first.column + 1;
  bool runs_back = false;
  for (std::int64_t top = first.row; top <= last.row; top += band, runs_back = !runs_back) {
    const std::int64_t rows = std::min(band, last.row - top + 1);
    for (std::int64_t left = 0; left < columns; left += stripe) {
      const bool runs_up = left / stripe % 2 == 1;
      for (std::int64_t down = 0; down < rows; ++down) {
        for (std::int64_t step = left; step < std::min(left + stripe, columns); ++step) {
          use(Cell{first.face, top + (runs_up ? rows - 1 - down : down),
                   runs_back ? last.column - step : first.column + step});
        }
      }
    }
  }
}

/// The site at one point of a painted sheet.
Spot site_from(const Sheet& sheet, std::size_t k, std::uint64_t id, const Setting& setting,
               const Landform& landform, float cell_m) {
  const auto here = [&](Sheet::Layer layer) { return sheet[layer][k]; };
  const float sea_level = landform.sea_level;
  const bool has_lake = here(Sheet::kind) == float{lake};
  if (here(Sheet::height) <= sea_level && !has_lake) {
    return {
        Spot::Role::sea,
        id,
        sea_level,
        {.level = sea_level, .floor = sea_level, .ground = setting.ground, .outfall = sea_level}};
  }
  const float rock = here(Sheet::rock) + 0.17F * (setting.rock - here(Sheet::rock)) +
                     landform.rock_step(cell_m) * swing(id, 2);
  return {.role = Spot::Role::twig,
          .id = id,
          .surface = here(Sheet::height),
          .end = {.floor = here(Sheet::height),
                  .flow = Landform::flow_from(double{cell_m} * cell_m,
                                              setting.thawed_mm(here(Sheet::height))),
                  .slope = here(Sheet::slope),
                  .ground = setting.ground,
                  .keep = std::min(here(Sheet::keep) * 1.15F, 1.0F),
                  .lift = here(Sheet::lift),
                  .rock = rock,
                  .plateau = setting.plateau,
                  .outfall = here(Sheet::outfall)},
          .drowning =
              has_lake && here(Sheet::height) < here(Sheet::level) ? here(Sheet::level) : no_lake,
          .uphill = {here(Sheet::rise_x), here(Sheet::rise_y), here(Sheet::rise_z)}};
}

}  // namespace

Stand::Stand(const std::vector<Reach>& rivers, ReachList coarser, const Window& sighted,
             const Lattice& lattice, const Landform& landform, const Bedrock& bedrock)
    : first_site(rivers.size()),
      rivers_(rivers),
      lattice_(lattice),
      middles_(middles_of(rivers)),
      near_rivers_(middles_, sighted.grown(longest_reach * lattice.cell_m()),
                   1.4 * lattice.cell_m()) {
  const auto cell_m = static_cast<float>(lattice.cell_m());
  places.reserve(2 * rivers.size());
  for (const Reach& reach : rivers) places.push_back(reach.from);
  const std::vector<std::uint64_t> ids = find_sites(sighted);
  spots.reserve(places.size());
  for (const Reach& reach : rivers) {
    spots.push_back({.role = Spot::Role::river,
                     .id = reach.id,
                     .surface = reach.head.floor + 0.52F * reach.head.gorge,
                     .end = reach.head,
                     .drowning = reach.lake,
                     .way = direction(reach.along + reach.side * reach.head.heading)});
  }
  if (ids.empty()) return;
  const std::span<const Vec> sites = std::span(places).subspan(first_site);
  const std::vector<Setting> settings = bedrock.settings(sites, cell_m);
  Scratch scratch;
  const Sheet sheet(scratch, ids.size());
  for (std::size_t k = 0; k < ids.size(); ++k) sheet.set(k, sites[k], settings[k].ground, 0);
  sheet.pad();
  const Canvas canvas{landform, 2 * cell_m, false, true, false, true};
  const Swatch swatch{std::make_shared<const Palette>(canvas, coarser)};
  each_cluster(sheet, canvas.cell_m, [&](const Cluster& cluster) {
    paint(canvas, {&swatch, 1}, cluster);
  });
  for (std::size_t k = 0; k < ids.size(); ++k) {
    spots.push_back(site_from(sheet, k, ids[k], settings[k], landform, cell_m));
  }
}

/// Adds their places, and returns their ids.
std::vector<std::uint64_t> Stand::find_sites(const Window& sighted) {
  const double cell_m = lattice_.cell_m();
  const double clearance_m = site_clearance * cell_m;
  std::vector<std::uint64_t> ids;
  const auto offer = [&](const Cell& cell) {
    const Site site = lattice_.site(cell);
    if (!sighted.holds(site.at)) return;
    double nearest = clearance_m * clearance_m;
    near_rivers_.each_near(site.at, clearance_m + longest_reach * cell_m / 2, [&](std::uint32_t k) {
      nearest = std::min(nearest, rivers_[k].square_distance_to(site.at));
    });
    if (nearest < clearance_m * clearance_m) return;
    places.push_back(site.at);
    ids.push_back(site.id);
  };
  for (const CellSpan& span :
       lattice_.cells_under(sighted.grown(Lattice::site_overhang * cell_m))) {
    each_cell_compactly(span, offer);
  }
  return ids;
}

bool Stand::crosses_a_river(std::uint32_t from, std::uint32_t to) const {
  const Vec& start = places[from];
  const Vec& end = places[to];
  // On a sphere a place is its own way up, and only the sign of what follows matters.
  const Vec across = cross(lattice_.is_sphere() ? start : Vec{0, 0, 1}, end - start);
  const double reach_m = (length(end - start) + longest_reach * lattice_.cell_m()) / 2;
  bool crosses = false;
  near_rivers_.each_near((start + end) * 0.5, reach_m, [&](std::uint32_t k) {
    const Reach& river = rivers_[k];
    const bool straddles = dot(river.from - start, across) * dot(river.to - start, across) < 0;
    const bool is_straddled =
        dot(start - river.from, river.side) * dot(end - river.from, river.side) < 0;
    if (straddles && is_straddled) crosses = crosses || (river.from != end && river.to != end);
  });
  return crosses;
}

}  // namespace knoll::terrain
