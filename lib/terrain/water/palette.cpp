#include "terrain/water/palette.hpp"

namespace knoll::terrain {
namespace {

bool has_own_channel(const Canvas& canvas, const Reach& reach) {
  return !canvas.for_nodes && canvas.landform.is_wet(reach.foot.flow) && !reach.has_wide_channel;
}

void add_channel(Palette& palette, const Canvas& canvas, const Reach& reach) {
  palette.channel_bounds.add(reach, palette.channels.emplace_back(canvas, reach).bound_m);
}

void add(Palette& palette, const Canvas& canvas, const FlankStyle& style, const Reach& reach) {
  palette.flanks.emplace_back(style, reach);
  palette.flank_bounds.add(reach, canvas.hillside_reach_m());
  if (has_own_channel(canvas, reach)) add_channel(palette, canvas, reach);
}

}  // namespace

Palette::Palette(const Canvas& canvas, ReachList valleys) {
  flanks.reserve(valleys.size());
  flank_bounds.reserve(valleys.size());
  const FlankStyle style(canvas);
  for (const Reach* reach : valleys) add(*this, canvas, style, *reach);
  rows.push_back({flanks.size(), channels.size()});
}

Palette::Palette(const Canvas& canvas, const Page& page, const Cell& corner)
    : deltas(page.deltas), made(page.made) {
  const std::size_t channel_count =
      page.wide.size() + std::ranges::count_if(page.reaches(), [&](const Reach& reach) {
        return has_own_channel(canvas, reach);
      });
  flanks.reserve(page.reaches().size());
  flank_bounds.reserve(page.reaches().size());
  channels.reserve(channel_count);
  channel_bounds.reserve(channel_count);
  rows.reserve(page_cells + 1);
  const FlankStyle style(canvas);
  for (Cell first = corner; first.row < corner.row + page_cells; ++first.row) {
    for (const Reach& reach : page.row(first, corner.column + page_cells - 1)) {
      add(*this, canvas, style, reach);
    }
    rows.push_back({flanks.size(), channels.size()});
  }
  for (const Reach& reach : page.wide) add_channel(*this, canvas, reach);
}

std::shared_ptr<const Palette> Palette::of(const Canvas& canvas, const Page& page,
                                           const Cell& corner, const Visit& visit,
                                           const std::string& key, bool shares) {
  const auto if_current = [&](const RegionCache::Pointer& region) {
    auto palette = std::static_pointer_cast<const Palette>(region);
    if (palette && !palette->made.has_all(page.made)) palette.reset();
    return palette;
  };
  auto palette = if_current(visit.at_hand(key));
  if (palette) return palette;
  RegionCache& regions = *visit.call().regions;
  palette = if_current(regions.find(key));
  if (!palette) {
    palette = std::make_shared<const Palette>(canvas, page, corner);
    if (shares) regions.replace(key, palette, palette->bytes());
  }
  visit.hold(key, {palette, palette->bytes()});
  return palette;
}

std::size_t Palette::bytes() const {
  return sizeof(Palette) + flanks.capacity() * sizeof(Flank) +
         channels.capacity() * sizeof(Channel) + flank_bounds.bytes() + channel_bounds.bytes() +
         rows.capacity() * sizeof(Mark) + deltas.capacity() * sizeof(Delta);
}

}  // namespace knoll::terrain
