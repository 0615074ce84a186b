// A curve through points. The smooth one is a cubic that never overshoots, with the slopes of
// Fritsch and Butland, "A method for constructing local monotone piecewise cubic interpolants"
// (1984).
#include <cmath>

#include "terrain/eval/arithmetic.hpp"
#include "terrain/layers/height_map.hpp"

namespace knoll::terrain {
namespace {

using namespace params;

/// From `start` on, the height is a cubic in t, which runs from 0 to 1 across the segment.
struct Segment {
  float start;
  float per_metre;
  std::array<float, 4> terms;
};

std::vector<Segment> segments_of(const std::vector<Value>& points, bool is_smooth) {
  const auto x = [&](std::size_t k) { return points[k].numbers[0]; };
  const auto y = [&](std::size_t k) { return points[k].numbers[1]; };
  const auto chord = [&](std::size_t k) { return (y(k + 1) - y(k)) / (x(k + 1) - x(k)); };
  const auto slope = [&](std::size_t k) {
    if (k == 0 || k + 1 == points.size() || chord(k - 1) * chord(k) <= 0) return 0.0;
    return 2 * chord(k - 1) * chord(k) / (chord(k - 1) + chord(k));
  };
  const auto narrow = [](double number) { return static_cast<float>(number); };
  std::vector<Segment> segments = {{-2e9F, 0, {narrow(y(0))}}};
  for (std::size_t k = 0; k + 1 < points.size(); ++k) {
    const double width = x(k + 1) - x(k);
    const double rise = y(k + 1) - y(k);
    const double first = is_smooth ? slope(k) * width : rise;
    const double last = is_smooth ? slope(k + 1) * width : rise;
    segments.push_back({narrow(x(k)),
                        narrow(1 / width),
                        {narrow(y(k)), narrow(first), narrow((rise - first) * 2 + (rise - last)),
                         narrow((first - rise) + (last - rise))}});
  }
  segments.push_back({narrow(x(points.size() - 1)), 0, {narrow(y(points.size() - 1))}});
  return segments;
}

/// Sets `out` to value(segment, t) of the segment that each height lies in.
template <class Value>
void follow(std::span<const Segment> segments, const Field& below, float* out, const Value& value) {
  const auto at = [value, heights = below.value](const Segment& segment, std::size_t i) {
    return value(segment, saturate((heights[i] - segment.start) * segment.per_metre));
  };
  each_point(below.count, [=, first = segments.front()](std::size_t i) { out[i] = at(first, i); });
  for (const Segment& segment : segments.subspan(1)) {
    each_point(below.count, [=, heights = below.value](std::size_t i) {
      const float earlier = out[i];
      const float own = at(segment, i);
      out[i] = heights[i] >= segment.start ? own : earlier;
    });
  }
}

void apply_curve(std::span<const Segment> segments, const Field& below, const Field& out) {
  const auto [lowest, highest] = extent(below.value, out.count);
  while (segments.size() > 1 && segments[1].start <= lowest) segments = segments.subspan(1);
  std::size_t count = 1;
  while (count < segments.size() && segments[count].start <= highest) ++count;
  segments = segments.first(count);
  follow(segments, below, out.value, [](const Segment& segment, float t) {
    const auto [a, b, c, d] = segment.terms;
    return a + t * (b + t * (c + t * d));
  });
  if (out.axes == 0) return;
  Scratch scratch;
  float* slope = scratch.array(out.count);
  follow(segments, below, slope, [](const Segment& segment, float t) {
    const auto [a, b, c, d] = segment.terms;
    return (b + t * (2 * c + t * 3 * d)) * segment.per_metre;
  });
  chain_gradient(
      below, [slope](std::size_t i) { return slope[i]; }, out);
}

Node compile_curve(const Value& settings, const Context&) {
  if (settings["points"].items.empty()) {
    return height_map([](float height) { return Mapped{height, 1}; }, true);
  }
  const bool is_smooth = settings["smooth"].flag();
  const std::vector<Segment> segments = segments_of(settings["points"].items, is_smooth);
  double tallest_m = 0;
  for (const Value& point : settings["points"].items) {
    tallest_m = std::max(tallest_m, std::abs(point.numbers[1]));
  }
  return {[segments](const Ground& ground, const Field& out) {
            apply_curve(segments, ground.at(), out);
          },
          {.cost = 0.2 * static_cast<double>(segments.size()),
           .is_smooth = is_smooth,
           .reads = {{}},
           .maps_heights = true,
           .amplitude_m = tallest_m}};
}

void check_curve(const Value& curve, const Fail& fail) {
  const std::vector<Value>& points = curve["points"].items;
  for (std::size_t k = 1; k < points.size(); ++k) {
    if (!points[k - 1].present || !points[k].present) continue;
    if (points[k].numbers[0] - points[k - 1].numbers[0] < 1e-6) {
      fail(points[k], "must start with a greater height than the point before it");
    }
  }
}

}  // namespace

SourceType curve_type() {
  return {"curve",
          "Reshapes heights along a curve: shelves, plains and steep peaks.",
          {list("points", numbers("point", 2, -1e7, 1e7, "A height, and what it becomes.").in("m"),
                2, 32,
                "Pairs of a height and what it becomes, in rising order of the first. Heights "
                "beyond the ends take the ends' values."),
           flag("smooth",
                "Join the points with a curve that levels off at both ends, not with lines.")},
          compile_curve,
          SourceType::Joins::by_replacing,
          check_curve};
}

}  // namespace knoll::terrain
