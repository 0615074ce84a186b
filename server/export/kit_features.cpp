#include "server/export/kit_features.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_set>

#include "server/export/progress.hpp"
#include "server/export/workers.hpp"
#include "server/routes/feature_json.hpp"

namespace knoll::server {
namespace {

using features::Cells;

/// Squares of a lattice that cover the grid's bounds.
class Blocks {
 public:
  Blocks(const grid::Grid& grid, double side) {
    const std::array<double, 4> bounds = grid.bounds();
    all_.spacing_m = {side, side};
    for (const int axis : {0, 1}) {
      all_.shift[axis] = static_cast<std::int64_t>(std::floor(bounds[axis] / side));
      all_.counts[axis] =
          static_cast<int>(std::floor(bounds[axis + 2] / side) - all_.shift[axis]) + 1;
    }
  }

  const Cells& all() const { return all_; }
  Cells at(std::uint64_t number) const {
    const auto column = static_cast<int>(number % all_.counts[0]);
    const auto row = static_cast<int>(number / all_.counts[0]);
    return {{all_.index(0, column), all_.index(1, row)}, {1, 1}, all_.spacing_m};
  }

 private:
  Cells all_{};
};

struct Item {
  std::uint64_t id;
  std::string json;
};

/// Writes {"name": [...]} with an item a line. `items_in` gives those of one block, and `is_new` is
/// asked of each in turn.
template <class ItemsIn, class IsNew>
std::uint64_t write_list(const std::string& name, const Blocks& blocks, const Descriptor& file,
                         int threads, const ItemsIn& items_in, const IsNew& is_new) {
  std::uint64_t written = 0;
  std::uint64_t count = 0;
  const auto append = [&](const std::string& text) {
    file.write_at(written, text);
    written += text.size();
  };
  append("{\"" + name + "\":[");
  Progress progress(blocks.all().size(), "blocks of " + name);
  Workers workers(threads);
  workers.run(blocks.all().size(), [&](std::uint64_t number, const terrain::Call& call) {
    const std::vector<Item> items = items_in(blocks.at(number), call);
    workers.in_turn(number, [&] {
      std::string text;
      for (const Item& item : items) {
        if (is_new(item.id)) text.append(count++ == 0 ? "\n" : ",\n") += item.json;
      }
      append(text);
    });
    progress.add_done(1);
  });
  append("\n]}\n");
  return count;
}

double longer_side(const grid::Grid& grid) {
  return grid.spacing * (std::max(grid.columns, grid.rows) - 1);
}

}  // namespace

double object_candidates(const world::World& world, const grid::Grid& grid) {
  return world.objects().candidates(Blocks(grid, grid.spacing).all());
}

std::uint64_t write_objects(const world::World& world, const grid::Grid& grid, double footprint,
                            const Descriptor& file, int threads) {
  constexpr double candidates_a_block = 20000;
  const double across =
      std::clamp(std::sqrt(object_candidates(world, grid) / candidates_a_block), 4.0, 4096.0);
  const std::array<double, 4> bounds = grid.bounds();
  const auto objects_in = [&](const Cells& block, const terrain::Call& call) {
    std::vector<Item> items;
    for (const features::Object& object : world.objects().within(block, footprint, call)) {
      const auto [x, y, z] = object.position;
      if (x < bounds[0] || z < bounds[1] || x > bounds[2] || z > bounds[3]) continue;
      items.push_back({object.id, object_json(object)});
    }
    return items;
  };
  return write_list("objects", Blocks(grid, longer_side(grid) / across), file, threads, objects_in,
                    [](std::uint64_t) { return true; });
}

std::uint64_t write_rivers(const terrain::Terrain& terrain, const grid::Grid& grid,
                           double footprint, const Descriptor& file, int threads) {
  const std::array<double, 4> bounds = grid.bounds();
  // On a sphere the footprint picks a level by the scale of the bounds, and every block needs the
  // same.
  const double footprint_m = footprint * terrain.widest_scale(bounds[1], bounds[3]);
  const auto rivers_in = [&](const Cells& block, const terrain::Call& call) {
    const std::array part = {std::max(block.low(0), bounds[0]), std::max(block.low(1), bounds[1]),
                             std::min(block.high(0), bounds[2]),
                             std::min(block.high(1), bounds[3])};
    std::vector<Item> items;
    if (part[0] >= part[2] || part[1] >= part[3]) return items;
    for (const terrain::River& river : terrain::Rivers(terrain).within(
             part, footprint_m / terrain.widest_scale(part[1], part[3]), 0, call)) {
      items.push_back({river.id, river_json(river)});
    }
    return items;
  };
  std::unordered_set<std::uint64_t> seen;
  return write_list("rivers", Blocks(grid, 512 * grid.spacing), file, threads, rivers_in,
                    [&](std::uint64_t id) { return seen.insert(id).second; });
}

}  // namespace knoll::server
