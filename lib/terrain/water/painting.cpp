// Spots are halved until they lie close together, and each half keeps only the reaches that can
// touch it. A reach that cannot adds exactly nothing, so the halving changes no bit.
#include "terrain/water/painting.hpp"

#include "terrain/water/course.hpp"

namespace knoll::terrain {
namespace {

/// Spots within this many cells share an origin, from which floats measure them exactly.
constexpr double widest_cluster = 4.5;

/// A list in scratch memory.
template <class Item>
class List {
 public:
  List(Scratch& scratch, std::size_t most) : items_(scratch.array<Item>(most + 1)) {}
  void add_if(bool is_wanted, const Item& item) {
    items_[size_] = item;
    size_ += is_wanted ? 1 : 0;
  }
  void clear() { size_ = 0; }
  std::span<const Item> items() const { return {items_, size_}; }

 private:
  Item* items_;
  std::size_t size_ = 0;
};

std::array<float, 3> floats_of(const Vec& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

/// A point nearby with few enough bits that even a wide channel, which starts far off on a coarser
/// level, is an exact float away from it.
Vec round_origin(const Vec& point, float cell_m) {
  int exponent = 0;
  std::frexp(cell_m, &exponent);
  const double large = std::ldexp(0x1.8p52, exponent - 4);
  return {(point.x + large) - large, (point.y + large) - large, (point.z + large) - large};
}

/// A stroke, and how far from its line it has any effect.
struct Candidate {
  Stroke stroke;
  float length_m;
  float reach_m;
};

Candidate candidate_of(const Reach& reach, const Vec& origin, double reach_m) {
  return {{floats_of(reach.from - origin), floats_of(reach.along), floats_of(reach.side), &reach},
          reach.length_m,
          static_cast<float>(reach_m)};
}

/// Fills the brush, repeating the last spot, and returns a ball around the spots.
std::pair<std::array<float, 3>, float> dip(Brush& brush, std::span<const Spot> spots,
                                           const Vec& origin) {
  for (std::size_t i = 0; i < lane_group; ++i) {
    const Spot& spot = spots[std::min(i, spots.size() - 1)];
    const std::array<float, 3> at = floats_of(spot.at - origin);
    for (int axis = 0; axis < 3; ++axis) brush.at[axis][i] = at[axis];
    brush.ground[i] = spot.ground;
    brush.footprint[i] = spot.footprint_m;
  }
  std::array<float, 3> centre{};
  for (int axis = 0; axis < 3; ++axis) {
    float low = brush.at[axis][0];
    float high = low;
    for (const float x : brush.at[axis]) {
      low = std::min(low, x);
      high = std::max(high, x);
    }
    centre[axis] = (low + high) / 2;
  }
  float square_m = 0;
  for (std::size_t i = 0; i < lane_group; ++i) {
    const float x = brush.at[0][i] - centre[0];
    const float y = brush.at[1][i] - centre[1];
    const float z = brush.at[2][i] - centre[2];
    square_m = std::max(square_m, x * x + y * y + z * z);
  }
  return {centre, std::sqrt(square_m)};
}

void choose(std::span<const Candidate> candidates, const std::array<float, 3>& centre,
            float radius_m, List<Stroke>& strokes) {
  strokes.clear();
  for (const auto& [stroke, length_m, reach_m] : candidates) {
    const float x = centre[0] - stroke.from[0];
    const float y = centre[1] - stroke.from[1];
    const float z = centre[2] - stroke.from[2];
    const float u = x * stroke.along[0] + y * stroke.along[1] + z * stroke.along[2];
    const float v = x * stroke.side[0] + y * stroke.side[1] + z * stroke.side[2];
    const float past = u - std::clamp(u, 0.0F, length_m);
    strokes.add_if(past * past + v * v < (reach_m + radius_m) * (reach_m + radius_m), stroke);
  }
}

void paint_cluster(const Canvas& canvas, ReachList valleys, ReachList wide, const Ball& ball,
                   std::span<const Spot> spots, std::span<Painted> out) {
  const Landform& landform = canvas.landform;
  const Vec origin = round_origin(spots.front().at, canvas.cell_m);
  const auto [finest, coarsest] = std::ranges::minmax(spots, {}, &Spot::footprint_m);
  Scratch scratch;
  List<Candidate> hillsides(scratch, valleys.size());
  List<Candidate> channels(scratch, valleys.size() + wide.size());
  const auto add_channel = [&, least = finest.footprint_m,
                            most = coarsest.footprint_m](const Reach& reach) {
    if (2 * faintest_river * landform.half_width_m(reach.foot.flow) < 0.99F * least) return;
    const double reach_m = 1.01 * channel_reach_m(reach, landform, most);
    const double apart_m = reach_m + ball.radius_m;
    if (reach.square_distance_to(ball.centre) > apart_m * apart_m) return;
    channels.add_if(true, candidate_of(reach, origin, reach_m));
  };
  for (const Reach* reach : valleys) {
    hillsides.add_if(true, candidate_of(*reach, origin, 1.001 * hillside_reach * canvas.cell_m));
    const bool is_river = !canvas.for_nodes && landform.is_wet(reach->foot.flow);
    if (is_river && !reach->has_wide_channel) add_channel(*reach);
  }
  for (const Reach* reach : wide) add_channel(*reach);

  List<Stroke> strokes(scratch, valleys.size() + wide.size());
  Brush brush;
  for (std::size_t first = 0; first < spots.size(); first += lane_group) {
    const std::size_t count = std::min(lane_group, spots.size() - first);
    const auto [centre, radius_m] = dip(brush, spots.subspan(first, count), origin);
    choose(hillsides.items(), centre, radius_m, strokes);
    paint_hillsides(canvas, strokes.items(), brush);
    choose(channels.items(), centre, radius_m, strokes);
    paint_channels(canvas, strokes.items(), brush);
    for (std::size_t i = 0; i < count; ++i) {
      out[first + i] = {brush.height[i], brush.slope[i],   brush.keep[i], brush.lift[i],
                        brush.rock[i],   brush.outfall[i], brush.kind[i], brush.level[i],
                        brush.flow[i],   brush.cover[i]};
    }
  }
}

}  // namespace

Ball Ball::around(std::span<const Spot> spots) {
  Vec low = spots.front().at;
  Vec high = low;
  for (const Spot& spot : spots) {
    low = {std::min(low.x, spot.at.x), std::min(low.y, spot.at.y), std::min(low.z, spot.at.z)};
    high = {std::max(high.x, spot.at.x), std::max(high.y, spot.at.y), std::max(high.z, spot.at.z)};
  }
  const Vec centre = (low + high) * 0.5;
  double square_m = 0;
  for (const Spot& spot : spots) square_m = std::max(square_m, square(spot.at - centre));
  return {centre, std::sqrt(square_m)};
}

void paint(const Canvas& canvas, ReachList valleys, ReachList wide, std::span<const Spot> spots,
           std::span<Painted> out) {
  if (spots.empty()) return;
  const Ball ball = Ball::around(spots);
  const double apart_m = ball.radius_m + 1.01 * hillside_reach * canvas.cell_m;
  Scratch scratch;
  List<const Reach*> near(scratch, valleys.size());
  for (const Reach* reach : valleys) {
    near.add_if(reach->square_distance_to(ball.centre) < apart_m * apart_m, reach);
  }
  if (ball.radius_m <= widest_cluster * canvas.cell_m) {
    return paint_cluster(canvas, near.items(), wide, ball, spots, out);
  }
  const std::size_t half = spots.size() > lane_group ? padded(spots.size() / 2) : spots.size() / 2;
  paint(canvas, near.items(), wide, spots.first(half), out.first(half));
  paint(canvas, near.items(), wide, spots.subspan(half), out.subspan(half));
}

}  // namespace knoll::terrain
