// A cluster keeps only the reaches that can touch it, and so does each of its brushes. A reach that
// cannot adds exactly nothing, so how points are grouped changes no bit.
#include "terrain/water/painting.hpp"

#include "terrain/eval/arithmetic.hpp"

namespace knoll::terrain {
namespace {

using Swatches = std::span<const Swatch>;

void raise_hillsides(const Canvas& canvas, Swatches swatches, const Cluster& cluster) {
  std::size_t most = 0;
  for (const Swatch& swatch : swatches) most += swatch.palette->flanks.size();
  Scratch scratch;
  auto* strokes = scratch.array<Stroke>(most);
  Stroke* next = strokes;
  for (const auto& [palette, first, last] : swatches) {
    Scratch inner;
    for (const std::uint32_t k : palette->flank_bounds.meeting(
             inner, cluster.ball, palette->rows[first].flanks, palette->rows[last + 1].flanks)) {
      const Flank& flank = palette->flanks[k];
      *next++ = {floats_of(flank.from - cluster.origin), canvas.hillside_reach_m(), &flank};
    }
  }
  paint_hillsides(canvas, Picks(scratch, {strokes, next}, cluster), cluster);
}

void build_deltas(const Canvas& canvas, Swatches swatches, const Cluster& cluster) {
  std::vector<const Delta*> deltas;
  for (const Swatch& swatch : swatches) {
    for (const Delta& delta : swatch.palette->deltas) {
      const double apart_m = delta.reach_m() + cluster.ball.radius_m;
      if (square(delta.apex - cluster.ball.centre) <= apart_m * apart_m) deltas.push_back(&delta);
    }
  }
  keep_each_once(deltas, &Delta::id);
  for (const Delta* delta : deltas) delta->build_on(canvas, cluster);
}

/// A channel may be listed twice, which changes nothing.
void cut_channels(const Canvas& canvas, Swatches swatches, const Cluster& cluster) {
  const auto footprints = extent(cluster.sheet[Sheet::footprint], padded(cluster.sheet.count));
  const Ball ball{cluster.ball.centre,
                  cluster.ball.radius_m + 1.01 * channel_reach_per_footprint * footprints.second};
  std::size_t most = 0;
  for (const Swatch& swatch : swatches) most += swatch.palette->channels.size() + lane_group;
  Scratch scratch;
  auto* strokes = scratch.array<Stroke>(most);
  Stroke* next = strokes;
  const auto add = [&](const Palette& palette, std::size_t first, std::size_t end) {
    Scratch inner;
    for (const std::uint32_t k : palette.channel_bounds.meeting(inner, ball, first, end)) {
      const Channel& channel = palette.channels[k];
      if (!channel.shows_at(footprints.first)) continue;
      *next++ = {floats_of(channel.from - cluster.origin), channel.reach_m(footprints.second),
                 &channel};
    }
  };
  for (const auto& [palette, first, last] : swatches) {
    add(*palette, palette->rows[first].channels, palette->rows[last + 1].channels);
    add(*palette, palette->rows.back().channels, palette->channels.size());
  }
  if (next != strokes) paint_channels(canvas, Picks(scratch, {strokes, next}, cluster), cluster);
}

}  // namespace

void paint(const Canvas& canvas, Swatches swatches, const Cluster& cluster) {
  raise_hillsides(canvas, swatches, cluster);
  if (canvas.for_nodes) return;
  build_deltas(canvas, swatches, cluster);
  cut_channels(canvas, swatches, cluster);
}

}  // namespace knoll::terrain
