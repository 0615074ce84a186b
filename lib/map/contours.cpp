#include "map/contours.hpp"

#include <map>

#include "map/border.hpp"
#include "map/geometry.hpp"

namespace knoll::map {
namespace {

constexpr int lines_an_index = 5;

/// A cell that more contours would cross is a cliff, and has none, as on a printed map. That bounds
/// the work for any ground.
constexpr int most_lines_a_cell = 8;

/// How far a thinned line may stray. It is a fifth of a pixel when the tile is 512 wide.
constexpr double tolerance_units = 1.5;

bool is_on_tile_edge(const mvt::Point& point) {
  return point.x % mvt::extent == 0 || point.y % mvt::extent == 0;
}

/// Keeps every point on the tile's edge, and thins each stretch between two of them by itself. The
/// neighbouring tile then does the same to that stretch.
mvt::Path thinned(mvt::Path& line) {
  std::size_t middle = 0;
  if (line.front() == line.back()) {
    line.pop_back();
    const auto on_edge = std::ranges::find_if(line, is_on_tile_edge);
    // Any other ring is taken in halves, so that it keeps some area.
    if (on_edge == line.end()) middle = line.size() / 2;
    std::rotate(line.begin(), on_edge, line.end());
    line.push_back(line.front());
  }
  mvt::Path kept{line.front()};
  for (std::size_t first = 0, last = 1; last < line.size(); ++last) {
    if (!is_on_tile_edge(line[last]) && last != middle && last + 1 < line.size()) continue;
    append_simplified(std::span(line).subspan(first, last - first + 1), tolerance_units, kept);
    first = last;
  }
  return kept;
}

/// The contour numbered n lies at n intervals.
class Tracer {
 public:
  Tracer(std::span<const float> heights, double sea_level, double interval_m)
      : heights_(heights),
        interval_m_(interval_m),
        bands_(samples_a_frame),
        is_open_(samples_a_frame + samples_a_side + 1),
        traced_(edges_a_frame) {
    const double lowest = std::floor(sea_level / interval_m);
    for (int i = 0; i < samples_a_frame; ++i) {
      bands_[i] = static_cast<int>(std::max(std::floor(heights[i] / interval_m), lowest));
    }
    for (int row = 0; row < samples_a_side - 1; ++row) {
      for (int i = row * samples_a_side; i < (row + 1) * samples_a_side - 1; ++i) {
        const auto [low, high] = std::minmax(
            {bands_[i], bands_[i + 1], bands_[i + samples_a_side], bands_[i + samples_a_side + 1]});
        is_open_[i + samples_a_side + 1] = high - low <= most_lines_a_cell;
      }
    }
  }

  /// Calls use(number, line) for each line between two samples that no earlier call gave.
  template <class Use>
  void trace_between(int one, int other, const Use& use) {
    if (bands_[one] == bands_[other]) return;
    const Crossing start =
        bands_[one] > bands_[other] ? Crossing{one, other} : Crossing{other, one};
    if (bands_[start.inside] - bands_[start.outside] > most_lines_a_cell) return;
    for (int number = bands_[start.outside] + 1; number <= bands_[start.inside]; ++number) {
      if ((traced_[start.edge()] & bit_of(start, number)) != 0) continue;
      line_.clear();
      visit(start, number);
      if (!walk(start, number, -1)) walk(start, number, 1);
      if (line_.size() > 1) use(number, line_);
    }
  }

 private:
  std::uint8_t bit_of(const Crossing& crossing, int number) const {
    return 1U << (number - bands_[crossing.outside] - 1);
  }

  void visit(const Crossing& crossing, int number) {
    traced_[crossing.edge()] |= bit_of(crossing, number);
    const double high = heights_[crossing.inside];
    const double low = heights_[crossing.outside];
    line_.push_back(
        crossing.point(static_cast<float>((high - number * interval_m_) / (high - low))));
  }

  /// Adds the points ahead of `start`, or behind it if `way` is -1, and then turns the line to run
  /// ahead. Returns whether it came round to the start.
  bool walk(const Crossing& start, int number, int way) {
    Crossing at = start;
    bool is_ring = false;
    while (!is_ring) {
      const int step = way * at.ahead();
      const int cell = std::min(at.inside, at.outside) + std::min(step, 0);
      if (is_open_[cell + samples_a_side + 1] == 0) break;
      const auto is_middle_higher = [&] {
        const double sum = double{heights_[cell]} + heights_[cell + 1] +
                           heights_[cell + samples_a_side] + heights_[cell + samples_a_side + 1];
        return sum / 4 >= number * interval_m_;
      };
      at = next_crossing(
          at, step, [&](int i) { return bands_[i] >= number; }, is_middle_higher);
      visit(at, number);
      is_ring = at == start;
    }
    if (way < 0) std::ranges::reverse(line_);
    return is_ring;
  }

  std::span<const float> heights_;
  double interval_m_;
  /// The number of the highest contour that is not above each sample.
  std::vector<int> bands_;
  /// Whether lines may cross a cell, by its south-east sample. Those beyond the frame are closed.
  std::vector<std::uint8_t> is_open_;
  /// For each edge, a bit for each contour that crosses it.
  std::vector<std::uint8_t> traced_;
  mvt::Path line_;
};

}  // namespace

double usual_interval_m(const terrain::Terrain& terrain, int zoom) {
  // From zoom 0. On a steep mountainside the lines are then a few pixels apart.
  constexpr std::array intervals_m = {1000., 1000., 1000., 1000., 1000., 1000., 500., 500., 500.,
                                      200.,  200.,  100.,  50.,   20.,   10.,   10.,  5.,   2.,
                                      1.,    1.,    0.5,   0.5,   0.2,   0.1,   0.1};
  static_assert(intervals_m.size() == grid::max_zoom + 1);
  constexpr double fewest_lines = 5;
  const auto [floor, ceiling] = terrain.range();
  const double widest_m = (ceiling - std::max(floor, terrain.sea_level())) / fewest_lines;
  return *std::find_if(intervals_m.begin() + zoom, intervals_m.end() - 1,
                       [&](double interval_m) { return interval_m <= widest_m; });
}

std::vector<mvt::Feature> contour_features(std::span<const float> heights, double sea_level,
                                           double interval_m, const terrain::Call& call) {
  Tracer tracer(heights, sea_level, interval_m);
  std::map<int, std::vector<mvt::Path>> lines;
  const auto keep = [&](int number, mvt::Path& line) {
    // A ring around a single sample would be a speck.
    const bool is_speck = line.size() <= 5 && line.front() == line.back();
    if (!is_speck) lines[number].push_back(thinned(line));
  };
  for (int row = 0; row < samples_a_side; ++row) {
    call.check();
    for (int column = 0; column < samples_a_side; ++column) {
      const int i = row * samples_a_side + column;
      if (column > 0) tracer.trace_between(i - 1, i, keep);
      if (row > 0) tracer.trace_between(i - samples_a_side, i, keep);
    }
  }
  std::vector<mvt::Feature> features;
  for (auto& [number, paths] : lines) {
    // To the millimetre, so that three intervals of 0.1 read as 0.3.
    const double height_m = std::floor(number * interval_m * 1000 + 0.5) / 1000;
    features.push_back({mvt::Shape::lines,
                        std::move(paths),
                        {{"ele", height_m}, {"index", number % lines_an_index == 0}}});
  }
  return features;
}

}  // namespace knoll::map
