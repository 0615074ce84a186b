#include "server/export/clipping.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "server/export/progress.hpp"

namespace knoll::server {
namespace {

/// The values of the first and the last code.
std::array<double, 2> span_of(const formats::HeightCode& code) {
  return {code.zero_m, code.zero_m + ((1 << (8 * code.bytes)) - 1) / code.steps_per_m};
}

std::uint64_t count_outside(std::span<const float> values, double low, double high) {
  return std::ranges::count_if(values, [&](float value) { return value < low || value > high; });
}

/// Eight running pairs let the compiler use vector instructions.
std::array<float, 2> extremes_of(std::span<const float> values) {
  std::array<float, 8> low{};
  low.fill(values.front());
  std::array<float, 8> high = low;
  const auto take = [&](std::size_t lane, float value) {
    low[lane] = std::min(low[lane], value);
    high[lane] = std::max(high[lane], value);
  };
  std::size_t done = 0;
  for (; done + low.size() <= values.size(); done += low.size()) {
    for (std::size_t lane = 0; lane < low.size(); ++lane) take(lane, values[done + lane]);
  }
  for (; done < values.size(); ++done) take(0, values[done]);
  return {std::ranges::min(low), std::ranges::max(high)};
}

}  // namespace

void Clipping::Share::add(std::uint64_t more_clipped, std::uint64_t more) {
  clipped += more_clipped;
  of += more;
}

std::string Clipping::Share::text() const {
  const double percent = 100.0 * clipped / of;
  return percent < 0.01 ? "under 0.01%" : fmt::format("{:.3g}%", percent);
}

Clipping::Clipping(const terrain::Terrain& terrain, formats::Raster model)
    : terrain_(terrain), model_(std::move(model)) {}

void Clipping::add(const formats::Raster& raster, const formats::Band& band, int first,
                   const terrain::Call& call) {
  const int rows = static_cast<int>(band.rows);
  const grid::Grid grid =
      raster.grid.band(raster.south_first ? raster.grid.rows - first - rows : first, rows);
  // A picture or another field does not show the heights, so a sparse survey stands in for them.
  constexpr int survey_stride = 16;
  if (!band.values) return add_ground(grid, raster.footprint, survey_stride, call);

  const std::span<const float> values(band.values.get(), grid.size());
  const auto [low, high] = extremes_of(values);
  {
    const std::lock_guard lock(mutex_);
    extremes_ = {std::min(extremes_[0], low), std::max(extremes_[1], high)};
  }
  if (const auto code = model_.code()) {
    // A value within half a step of the last code is only rounded.
    const double half_step = 0.5 / code->steps_per_m;
    const double least = span_of(*code)[0] - half_step;
    const double most = span_of(*code)[1] + half_step;
    beyond_codes_.add(low < least || high > most ? count_outside(values, least, most) : 0,
                      values.size());
  }
  if (!model_.field.is_height()) return add_ground(grid, raster.footprint, survey_stride, call);
  const auto [floor, ceiling] = terrain_.range();
  const bool is_at_limit = low <= static_cast<float>(floor) + model_.precision_m ||
                           high >= static_cast<float>(ceiling) - model_.precision_m;
  if (!is_at_limit) return beyond_world_.add(0, values.size());
  // Every sample is looked at until one is found clipped. After that, a part gives the share.
  add_ground(grid, raster.footprint, beyond_world_.clipped == 0 ? 1 : 4, call);
}

void Clipping::add_ground(const grid::Grid& grid, double footprint, int stride,
                          const terrain::Call& call) {
  std::vector<double> x;
  std::vector<double> z;
  for (int column = 0; column < grid.columns; column += stride) x.push_back(grid.x(column));
  for (int row = 0; row < grid.rows; row += stride) z.push_back(grid.z(row));
  const std::vector<float> heights =
      terrain_.unclamped_heights(terrain::Places::grid(x, z, footprint), call);
  const auto [floor, ceiling] = terrain_.range();
  // A flat sea hides its floor, so nothing is lost there.
  const bool hides_floor = model_.flat_sea && floor <= terrain_.sea_level();
  const float least =
      hides_floor ? std::numeric_limits<float>::lowest() : static_cast<float>(floor);
  const std::uint64_t clipped = count_outside(heights, least, static_cast<float>(ceiling));
  beyond_world_.add(clipped * grid.size() / heights.size(), grid.size());
}

void Clipping::print_warnings() const {
  if (beyond_world_.clipped > 0) {
    warn(
        fmt::format("{} of the ground is clipped to the world's range, {} to {} m; a wider "
                    "\"range\" in the world file keeps it",
                    beyond_world_.text(), terrain_.range()[0], terrain_.range()[1]));
  }
  const auto code = model_.code();
  if (!code || !has_clipped_codes()) return;
  warn(
      fmt::format("{} of the samples are clipped to the codes' span, {:.8g} to {:.8g}; they run "
                  "from {:.2f} to {:.2f}, which {} would hold",
                  beyond_codes_.text(), span_of(*code)[0], span_of(*code)[1], extremes_[0],
                  extremes_[1], code->bytes < 3 ? "a wider --range" : "floats or gray16"));
}

}  // namespace knoll::server
