#include "server/export/area.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "math/mercator.hpp"
#include "params/fault.hpp"

namespace knoll::server {
namespace {

using params::InputError;
using params::Value;

constexpr double edge = math::map_edge_latitude;
constexpr Box whole_map{-180, -edge, 180, edge};

/// "A-B" or the like, or with `may_be_single` a lone "A" for "A-A".
std::optional<std::array<int, 2>> read_pair(std::string_view text, char between,
                                            bool may_be_single) {
  const std::size_t split = text.find(between);
  if (split == std::string_view::npos && !may_be_single) return std::nullopt;
  const std::array<std::string_view, 2> parts{text.substr(0, split), text.substr(split + 1)};
  std::array<int, 2> pair{};
  for (std::size_t i = 0; i < 2; ++i) {
    const char* end = parts[i].data() + parts[i].size();
    const auto [stop, error] = std::from_chars(parts[i].data(), end, pair[i]);
    if (error != std::errc() || stop != end || pair[i] < 0) return std::nullopt;
  }
  return pair;
}

bool are_zooms(const std::array<int, 2>& zooms) {
  return zooms[0] >= 0 && zooms[0] <= zooms[1] && zooms[1] <= grid::max_zoom;
}

std::array<int, 2> read_zooms(const Value& zoom) {
  if (!zoom.given) throw InputError("zoom", "is required for a pyramid, as in --zoom 0-6");
  const auto pair = read_pair(zoom.text, '-', true);
  if (pair && are_zooms(*pair)) return *pair;
  throw InputError("zoom", fmt::format("must be a zoom or A-B, rising, from 0 to {}, not {}",
                                       grid::max_zoom, params::quote(zoom.text)));
}

/// Schedulers count from 0 or from 1, so N/N is the same shard as 0/N.
Shard read_shard(const Value& shard) {
  if (!shard.given) return {};
  const auto pair = read_pair(shard.text, '/', false);
  if (!pair || (*pair)[1] == 0 || (*pair)[0] > (*pair)[1]) {
    throw InputError("shard", "must be I/N, with I from 1 to N or from 0 to N - 1, not " +
                                  params::quote(shard.text));
  }
  return {static_cast<std::uint64_t>((*pair)[0] % (*pair)[1]),
          static_cast<std::uint64_t>((*pair)[1])};
}

/// Areas are also read back from files, which anyone may have edited.
grid::Pyramid checked_pyramid(const std::array<int, 2>& zooms, const Box& box, Shard shard) {
  const bool is_on_map = std::ranges::all_of(box, [](double at) { return std::abs(at) <= 180; });
  if (!are_zooms(zooms) || !is_on_map || shard.remainder >= shard.count) {
    throw InputError("", "no pyramid has such zooms, box and shard");
  }
  return {zooms[0], zooms[1], box};
}

}  // namespace

Box read_box(const Value& bbox) {
  if (!bbox.given) return whole_map;
  const std::vector<double>& given = bbox.numbers;
  Box box{std::remainder(given[0], 360), std::clamp(given[1], -edge, edge),
          std::remainder(given[2], 360), std::clamp(given[3], -edge, edge)};
  if (box[0] == 180) box[0] = -180;
  if (box[2] == -180) box[2] = 180;
  const bool goes_round = given[2] - given[0] >= 360;
  if (goes_round) box = {-180, box[1], 180, box[3]};
  const bool has_width = goes_round || std::remainder(given[2] - given[0], 360) != 0;
  if (given[1] < -90 || given[3] > 90 || given[1] >= given[3] || !has_width) {
    throw InputError("bbox",
                     "must be west,south,east,north in degrees, with some width, and with "
                     "south below north between -90 and 90");
  }
  if (box[1] == box[3]) {
    throw InputError("bbox",
                     "lies wholly off the map, which ends at 85.0511 degrees north and south");
  }
  return box;
}

Area::Area(std::array<int, 2> zooms, const Box& box, Shard shard)
    : zooms_(zooms), box_(box), shard_(shard), pyramid_(checked_pyramid(zooms, box, shard)) {}

Area Area::read(const Value& flags) {
  return {read_zooms(flags["zoom"]), read_box(flags["bbox"]), read_shard(flags["shard"])};
}

std::uint64_t Area::size() const {
  return (pyramid_.size() + shard_.count - 1 - shard_.remainder) / shard_.count;
}

grid::TileAddress Area::at(std::uint64_t index) const {
  return pyramid_.at(index * shard_.count + shard_.remainder);
}

bool Area::has(const grid::TileAddress& tile) const {
  const auto number = pyramid_.number_of(tile);
  return number && *number % shard_.count == shard_.remainder;
}

bool Area::covers(const Area& other) const {
  if (shard_.count == 1) return pyramid_.covers(other.pyramid_);
  return shard_ == other.shard_ && zooms_ == other.zooms_ && box_ == other.box_;
}

std::string Area::flags() const {
  std::string text = fmt::format("--zoom {}", fmt::join(zooms_, "-"));
  if (box_ != whole_map) text += fmt::format(" --bbox {}", fmt::join(box_, ","));
  if (shard_.count > 1) text += fmt::format(" --shard {}/{}", shard_.remainder, shard_.count);
  return text;
}

bool any_has(const Areas& areas, const grid::TileAddress& tile) {
  return std::ranges::any_of(areas, [&](const Area& area) { return area.has(tile); });
}

bool any_covers(const Areas& areas, const Area& area) {
  return std::ranges::any_of(areas, [&](const Area& outer) { return outer.covers(area); });
}

Areas with_area(Areas areas, const Area& added) {
  if (any_covers(areas, added)) return areas;
  std::erase_if(areas, [&](const Area& area) { return added.covers(area); });
  areas.push_back(added);
  return areas;
}

}  // namespace knoll::server
