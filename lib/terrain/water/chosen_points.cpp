#include "terrain/water/chosen_points.hpp"

#include <cstring>

#include "terrain/eval/arithmetic.hpp"

namespace knoll::terrain {
namespace {

constexpr std::size_t grid_run = 4;

/// A grid's block comes row by row. These are the starts of its runs, square by square.
constexpr auto squares = [] {
  std::array<std::uint16_t, lane_group * patch_rows / grid_run> starts{};
  for (unsigned k = 0; k < starts.size(); ++k) {
    const unsigned column = (k >> 2 & 1) | (k >> 3 & 2);
    const unsigned row = (k & 3) | (k >> 1 & 4) | (k >> 2 & ~7U);
    starts[k] = row * lane_group + column * grid_run;
  }
  return starts;
}();

}  // namespace

ChosenPoints::ChosenPoints(Scratch& scratch, std::size_t count, bool is_grid,
                           const Showing& showing)
    : showing_(showing), run_(is_grid && count <= lane_group * patch_rows ? grid_run : 1) {
  auto* starts = scratch.array<std::uint16_t>(count + 1);
  const float* weight = showing.weight;
  std::size_t size = 0;
  if (run_ == grid_run && count == grid_run * squares.size() && extent(weight, count).first > 0) {
    starts_ = squares;
    return;
  }
  if (run_ == grid_run) {
    for (const std::uint16_t i : squares) {
      if (i >= count) continue;
      starts[size] = i;
      size += weight[i] + weight[i + 1] + weight[i + 2] + weight[i + 3] > 0 ? 1 : 0;
    }
  } else {
    for (std::size_t i = 0; i < count; ++i) {
      starts[size] = i;
      size += weight[i] > 0 ? 1 : 0;
    }
  }
  starts_ = {starts, size};
}

template <class Use>
void ChosenPoints::each_run(const Use& use) const {
  const auto all = [&](auto length) {
    for (std::size_t k = 0; k < starts_.size(); ++k) use(k * length, starts_[k], length);
  };
  run_ == grid_run ? all(std::integral_constant<std::size_t, grid_run>())
                   : all(std::integral_constant<std::size_t, 1>());
}

Sheet ChosenPoints::sheet(Scratch& scratch, const Points& points, const Lattice& lattice,
                          const float* ground, const float* sharpness) const {
  const Sheet sheet(scratch, starts_.size() * run_);
  const std::size_t count = padded(sheet.count);
  const auto gather = [&](const auto* from, auto* to) {
    each_run([=](std::size_t k, std::size_t i, auto length) {
      std::memcpy(to + k, from + i, length * sizeof *to);
    });
    std::fill(to + sheet.count, to + count, to[sheet.count - 1]);
  };
  const Coordinates& position = points.coordinates();
  for (int axis = 0; axis < points.dims(); ++axis) gather(position[axis], sheet.at[axis]);
  if (points.dims() == 2) std::fill_n(sheet.at[2], count, 0.0);
  gather(ground, sheet[Sheet::ground]);
  gather(sharpness, sheet[Sheet::footprint]);
  each_point(count, [lattice, at = sheet.at, footprint = sheet[Sheet::footprint]](std::size_t i) {
    const Vec settled = lattice.settled({at[0][i], at[1][i], at[2][i]});
    at[0][i] = settled.x;
    at[1][i] = settled.y;
    at[2][i] = settled.z;
    footprint[i] = 1 / footprint[i];
  });
  return sheet;
}

void ChosenPoints::add(const Sheet& sheet, float* heights, const Beds& beds,
                       const Waters& waters) const {
  const auto add_layer = [&](Sheet::Layer layer, float* to) {
    each_run([=, from = sheet[layer], weight = showing_.weight](std::size_t k, std::size_t i,
                                                                auto length) {
      // Summing into a copy lets the compiler do a whole run at once.
      std::array<float, length> sum;
      for (std::size_t j = 0; j < length; ++j) sum[j] = to[i + j] + weight[i + j] * from[k + j];
      std::memcpy(to + i, sum.data(), sizeof sum);
    });
  };
  add_layer(Sheet::height, heights);
  if (waters) add_layer(Sheet::outfall, waters.outfall);
  if (waters) add_layer(Sheet::slope, waters.hillside);
  if (is_zero({padded(sheet.count), 0, sheet[Sheet::kind]})) return;
  each_run([&](std::size_t k, std::size_t i, auto length) {
    for (const std::size_t end = k + length; k < end; ++k, ++i) {
      if (sheet[Sheet::kind][k] == 0 || showing_.holds_water[i] == 0) continue;
      if (sheet[Sheet::kind][k] == float{river}) {
        beds.height[i] = sheet[Sheet::height][k];
        beds.looseness[i] = sheet[Sheet::looseness][k];
      }
      if (!waters) continue;
      waters.kind[i] = sheet[Sheet::kind][k];
      waters.level[i] = sheet[Sheet::level][k];
      waters.flow[i] = sheet[Sheet::flow][k];
      waters.cover[i] = sheet[Sheet::cover][k];
    }
  });
}

}  // namespace knoll::terrain
