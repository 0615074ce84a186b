// A cluster keeps only the reaches that can touch it, and so does each of its brushes. A reach that
// cannot adds exactly nothing, so how points are grouped changes no bit.
#include "terrain/water/painting.hpp"

#include "terrain/eval/arithmetic.hpp"

namespace knoll::terrain {
namespace {

using Palettes = std::span<const Palette* const>;

float hillside_reach_m(const Canvas& canvas) {
  return 1.001F * static_cast<float>(hillside_reach) * canvas.cell_m;
}

bool has_own_channel(const Canvas& canvas, const Reach& reach) {
  return !canvas.for_nodes && canvas.landform.is_wet(reach.foot.flow) && !reach.has_wide_channel;
}

std::size_t count_channels(const Canvas& canvas, ReachList valleys) {
  return std::ranges::count_if(valleys,
                               [&](const Reach* reach) { return has_own_channel(canvas, *reach); });
}

Vec somewhere_in(ReachList valleys, std::span<const Reach> wide) {
  if (!valleys.empty()) return valleys[valleys.size() / 2]->from;
  return wide.empty() ? Vec{} : wide.front().from;
}

std::vector<const Reach*> listed(std::span<const Reach> reaches) {
  std::vector<const Reach*> list(reaches.size());
  std::ranges::transform(reaches, list.begin(), [](const Reach& reach) { return &reach; });
  return list;
}

/// Of the `lines` whose `bounds` meet a ball. reach_of(line) is 0 for one that does not show.
template <class Item, class ReachOf>
std::span<const Stroke> strokes_of(Scratch& scratch, Palettes palettes,
                                   std::vector<Item> Palette::*lines, LineBounds Palette::*bounds,
                                   const Vec& origin, const Ball& ball, const ReachOf& reach_of) {
  std::size_t most = 0;
  for (const Palette* palette : palettes) most += (palette->*lines).size();
  auto* strokes = scratch.array<Stroke>(most);
  std::size_t count = 0;
  for (const Palette* palette : palettes) {
    Scratch inner;
    for (const std::uint32_t k : (palette->*bounds).meeting(inner, ball)) {
      const Item& line = (palette->*lines)[k];
      strokes[count] = {floats_of(line.from - origin), reach_of(line), &line};
      count += strokes[count].reach_m > 0 ? 1 : 0;
    }
  }
  return {strokes, count};
}

void raise_hillsides(const Canvas& canvas, Palettes palettes, const Cluster& cluster) {
  Scratch scratch;
  const auto strokes = strokes_of(
      scratch, palettes, &Palette::flanks, &Palette::flank_bounds, cluster.origin, cluster.ball,
      [reach_m = hillside_reach_m(canvas)](const Flank&) { return reach_m; });
  paint_hillsides(canvas, Picks(scratch, strokes, cluster), cluster);
}

void build_deltas(const Canvas& canvas, Palettes palettes, const Cluster& cluster) {
  std::vector<const Delta*> deltas;
  for (const Palette* palette : palettes) {
    for (const Delta& delta : palette->deltas) {
      const double apart_m = delta.reach_m() + cluster.ball.radius_m;
      if (square(delta.apex - cluster.ball.centre) <= apart_m * apart_m) deltas.push_back(&delta);
    }
  }
  keep_each_once(deltas, &Delta::id);
  for (const Delta* delta : deltas) delta->build_on(canvas, cluster);
}

void cut_channels(const Canvas& canvas, Palettes palettes, const Cluster& cluster) {
  const auto footprints = extent(cluster.sheet[Sheet::footprint], padded(cluster.sheet.count));
  const auto reach_of = [&](const Channel& channel) {
    return channel.shows_at(footprints.first) ? channel.reach_m(footprints.second) : 0;
  };
  const Ball ball{cluster.ball.centre,
                  cluster.ball.radius_m + 1.01 * channel_reach_per_footprint * footprints.second};
  Scratch scratch;
  const auto strokes = strokes_of(scratch, palettes, &Palette::channels, &Palette::channel_bounds,
                                  cluster.origin, ball, reach_of);
  if (!strokes.empty()) paint_channels(canvas, Picks(scratch, strokes, cluster), cluster);
}

}  // namespace

Palette::Palette(const Canvas& canvas, ReachList valleys, std::span<const Reach> wide)
    : flank_bounds(somewhere_in(valleys, wide), valleys.size()),
      channel_bounds(somewhere_in(valleys, wide), count_channels(canvas, valleys) + wide.size()) {
  flanks.reserve(valleys.size());
  channels.reserve(count_channels(canvas, valleys) + wide.size());
  const auto add_channel = [&](const Reach& reach) {
    channel_bounds.add(reach, channels.emplace_back(canvas, reach).bound_m);
  };
  const FlankStyle style(canvas);
  for (const Reach* reach : valleys) {
    flanks.emplace_back(style, *reach);
    flank_bounds.add(*reach, hillside_reach_m(canvas));
    if (has_own_channel(canvas, *reach)) add_channel(*reach);
  }
  std::ranges::for_each(wide, add_channel);
}

Palette::Palette(const Canvas& canvas, const Page& page)
    : Palette(canvas, listed(page.reaches()), page.wide) {
  deltas = page.deltas;
  made = page.made;
}

std::size_t Palette::bytes() const {
  return sizeof(Palette) + flanks.capacity() * sizeof(Flank) +
         channels.capacity() * sizeof(Channel) + flank_bounds.bytes() + channel_bounds.bytes() +
         deltas.capacity() * sizeof(Delta);
}

void paint(const Canvas& canvas, Palettes palettes, const Cluster& cluster) {
  raise_hillsides(canvas, palettes, cluster);
  if (canvas.for_nodes) return;
  build_deltas(canvas, palettes, cluster);
  cut_channels(canvas, palettes, cluster);
}

}  // namespace knoll::terrain
