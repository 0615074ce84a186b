// Painting skips a channel wherever its bound says that it can do nothing.
#include "terrain/water/channel.hpp"

#include <gtest/gtest.h>

#include <random>

namespace knoll::terrain {
namespace {

constexpr float cell_m = 128;
constexpr float ground_m = 60;

/// The furthest from its line that a channel along x changes level ground, with no bound in use.
double furthest_change_m(const Canvas& canvas, const Channel& channel, float footprint_m) {
  constexpr std::size_t side = 96;
  Scratch scratch;
  const Sheet sheet(scratch, side * side);
  for (float* layer : sheet.layers) std::fill_n(layer, sheet.count, 0.0F);
  std::fill_n(sheet[Sheet::height], sheet.count, ground_m);
  for (std::size_t i = 0; i < sheet.count; ++i) {
    const std::size_t row = i / side;
    const Vec point{4.0 * static_cast<double>(i % side) - 90, 2.0 * static_cast<double>(row) - 96};
    sheet.set(i, point, 0, footprint_m);
  }
  each_cluster(sheet, cell_m, [&](const Cluster& cluster) {
    Scratch inner;
    const Stroke stroke{floats_of(channel.from - cluster.origin), 1e6F, &channel};
    paint_channels(canvas, Picks(inner, {&stroke, 1}, cluster), cluster);
  });
  double furthest_m = 0;
  for (std::size_t i = 0; i < sheet.count; ++i) {
    if (sheet[Sheet::height][i] == ground_m && sheet[Sheet::kind][i] == 0) continue;
    const Vec point = sheet.point(i);
    const double past_m = point.x - std::clamp<double>(point.x, 0, channel.length_m);
    furthest_m = std::max(furthest_m, std::hypot(past_m, point.y));
  }
  return furthest_m;
}

TEST(Channel, ChangesNoGroundBeyondItsBound) {
  std::mt19937 random(1);
  const auto from = [&](float low, float high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  const Landform landform{.finest_m = cell_m, .widest_half_m = 1000};
  const Canvas canvas{landform, cell_m, true, false, false, true};
  double tightest = 0;
  for (std::uint64_t id = 0; id < 200; ++id) {
    const float flow = std::exp(from(-4, 3));
    const auto end = [&](float level, float share) {
      return ReachEnd{.level = level,
                      .floor = level + 1,
                      .flow = flow * share,
                      .plain_m = from(0, 60),
                      .heading = from(-1.2F, 1.2F)};
    };
    Reach reach{.id = id, .head = end(51, 0.8F), .foot = end(50, 1)};
    reach.room = {from(0, 60), from(0, 60)};
    reach.run({}, {std::round(from(20, 200))}, Lattice(2, cell_m, 0));
    const Channel channel(canvas, reach);
    const float footprint_m = id % 2 == 0 ? 0 : from(0, 40);
    const double share =
        furthest_change_m(canvas, channel, footprint_m) / channel.reach_m(footprint_m);
    EXPECT_LT(share, 1) << id;
    tightest = std::max(tightest, share);
  }
  EXPECT_GT(tightest, 0.9);
}

}  // namespace
}  // namespace knoll::terrain
