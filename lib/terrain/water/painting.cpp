// Points are halved until they lie close together, and each half keeps only the reaches that can
// touch it. A reach that cannot adds exactly nothing, so the halving changes no bit.
#include "terrain/water/painting.hpp"

#include <memory>

#include "terrain/eval/arithmetic.hpp"
#include "terrain/water/course.hpp"
#include "terrain/water/flank.hpp"

namespace knoll::terrain {
namespace {

/// Points within this many cells share an origin, from which floats measure them exactly.
constexpr double widest_cluster = 5;

using Floats = std::array<float, 3>;

Floats floats_of(const Vec& v) {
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

std::array<float*, 3> offsets_from(Scratch& scratch, const Sheet& sheet, const Vec& origin) {
  const std::array<double, 3> start = {origin.x, origin.y, origin.z};
  std::array<float*, 3> offsets{};
  for (int axis = 0; axis < 3; ++axis) {
    offsets[axis] = scratch.array(sheet.count);
    each_point(padded(sheet.count),
               [to = offsets[axis], from = sheet.at[axis], less = start[axis]](std::size_t i) {
                 to[i] = static_cast<float>(from[i] - less);
               });
  }
  return offsets;
}

/// The centre and radius of a ball around one brush's points.
std::pair<Floats, float> ball_of(const Brush& brush) {
  Floats centre{};
  std::array<float, lane_group> square_m{};
  for (int axis = 0; axis < 3; ++axis) {
    const float* at = brush.at(axis);
    centre[axis] = (at[0] + at[lane_group - 1]) / 2;
    for (std::size_t i = 0; i < lane_group; ++i)
      square_m[i] += (at[i] - centre[axis]) * (at[i] - centre[axis]);
  }
  return {centre, std::sqrt(std::ranges::max(square_m))};
}

/// Flanks or strokes that may touch a cluster, from which each brush picks its own.
template <class Item>
class Candidates {
 public:
  Candidates(Scratch& scratch, std::size_t most)
      : items_(scratch.array<Item>(most)),
        chosen_(scratch.array<const Item*>(most + 1)),
        misses_(scratch.array(most)) {
    for (float*& column : columns_) {
      column = scratch.array(most);
      std::fill_n(column, padded(most), 0.0F);
    }
  }

  /// `reach_m` is how far from its line it has any effect.
  template <class... Made>
  void add(const Stroke& stroke, double reach_m, const Made&... made) {
    for (int axis = 0; axis < 3; ++axis) {
      columns_[axis][count_] = stroke.from[axis];
      columns_[3 + axis][count_] = stroke.along[axis];
      columns_[6 + axis][count_] = stroke.side[axis];
    }
    columns_[9][count_] = stroke.reach->length_m;
    columns_[10][count_] = static_cast<float>(reach_m);
    std::construct_at(items_ + count_++, made..., stroke);
  }

  std::span<const Item* const> touching(const Floats& centre, float radius_m) const {
    each_point(padded(count_), [=, c = columns_, misses = misses_](std::size_t k) {
      const float x = centre[0] - c[0][k];
      const float y = centre[1] - c[1][k];
      const float z = centre[2] - c[2][k];
      const float u = x * c[3][k] + y * c[4][k] + z * c[5][k];
      const float v = x * c[6][k] + y * c[7][k] + z * c[8][k];
      const float past = u - between(u, 0, c[9][k]);
      misses[k] = past * past + v * v - (c[10][k] + radius_m) * (c[10][k] + radius_m);
    });
    std::size_t size = 0;
    for (std::size_t k = 0; k < count_; ++k) {
      chosen_[size] = items_ + k;
      size += misses_[k] < 0 ? 1 : 0;
    }
    return {chosen_, size};
  }

 private:
  Item* items_;
  const Item** chosen_;
  float* misses_;
  std::array<float*, 11> columns_{};  ///< from, along, side, length and reach
  std::size_t count_ = 0;
};

void build_deltas(const Canvas& canvas, const Brush& brush, const Ball& ball) {
  const float tide = canvas.landform.sea_level + canvas.landform.drowned_m;
  for (const Delta& delta : canvas.deltas) {
    if (length(delta.apex - ball.centre) > delta.reach_m() + ball.radius_m) continue;
    for (std::size_t i = 0; i < lane_group; ++i) {
      float& height = brush[Sheet::height][i];
      const float before = height;
      height = delta.built_on(height, brush.sheet.point(brush.first + i),
                              brush[Sheet::footprint][i], tide);
      // A buried slope is no hillside, and waves must not cut a cliff into the mud over it.
      if (canvas.for_nodes || !canvas.with_waters) continue;
      brush[Sheet::slope][i] *= 1 - saturate(2 * (height - before));
    }
  }
}

void paint_cluster(const Canvas& canvas, ReachList valleys, ReachList wide, const Sheet& sheet,
                   const Ball& ball) {
  const Landform& landform = canvas.landform;
  const Vec origin = round_origin(sheet.point(0), canvas.cell_m);
  const auto stroke_of = [&](const Reach& reach) {
    return Stroke{floats_of(reach.from - origin), floats_of(reach.along), floats_of(reach.side),
                  &reach};
  };
  Scratch scratch;
  Candidates<Flank> flanks(scratch, valleys.size());
  Candidates<Stroke> channels(scratch, valleys.size() + wide.size());
  const auto add_channel =
      [&, footprints = extent(sheet[Sheet::footprint], padded(sheet.count))](const Reach& reach) {
        const auto [finest, coarsest] = footprints;
        if (2 * faintest_river * landform.half_width_m(reach.foot.flow) < 0.99F * finest) return;
        const double reach_m = 1.01 * channel_reach_m(reach, landform, coarsest);
        const double apart_m = reach_m + ball.radius_m;
        if (reach.square_distance_to(ball.centre) > apart_m * apart_m) return;
        channels.add(stroke_of(reach), reach_m);
      };
  const FlankStyle style(canvas);
  for (const Reach* reach : valleys) {
    flanks.add(stroke_of(*reach), 1.001 * hillside_reach * canvas.cell_m, style);
    const bool is_river = !canvas.for_nodes && landform.is_wet(reach->foot.flow);
    if (is_river && !reach->has_wide_channel) add_channel(*reach);
  }
  for (const Reach* reach : wide) add_channel(*reach);

  const std::array<float*, 3> offsets = offsets_from(scratch, sheet, origin);
  for (std::size_t first = 0; first < sheet.count; first += lane_group) {
    const Brush brush{sheet, offsets, first};
    const auto [centre, radius_m] = ball_of(brush);
    paint_hillsides(canvas, flanks.touching(centre, radius_m), brush);
    build_deltas(canvas, brush,
                 {origin + Vec{centre[0], centre[1], centre[2]}, 1.01 * radius_m + 1});
    paint_channels(canvas, channels.touching(centre, radius_m), brush);
  }
}

}  // namespace

Ball Ball::around(const Sheet& sheet) {
  const std::size_t count = padded(sheet.count);
  Scratch scratch;
  const std::array<float*, 3> offsets = offsets_from(scratch, sheet, sheet.point(0));
  Floats middle{};
  for (int axis = 0; axis < 3; ++axis) {
    const auto [low, high] = extent(offsets[axis], count);
    middle[axis] = (low + high) / 2;
  }
  float* square_m = scratch.array(count);
  each_point(count, [=](std::size_t i) {
    const float x = offsets[0][i] - middle[0];
    const float y = offsets[1][i] - middle[1];
    const float z = offsets[2][i] - middle[2];
    square_m[i] = x * x + y * y + z * z;
  });
  // The margin covers rounding to floats.
  return {sheet.point(0) + Vec{middle[0], middle[1], middle[2]},
          1.0001 * std::sqrt(extent(square_m, count).second)};
}

void each_half(const Sheet& sheet, const std::function<void(const Sheet&)>& use) {
  if (sheet.count > lane_group) {
    const std::size_t half = padded(sheet.count / 2);
    use(sheet.part(0, half));
    return use(sheet.part(half, sheet.count - half));
  }
  // Each half needs a whole group of lanes to itself.
  Scratch scratch;
  for (const auto& [first, end] :
       {std::pair{std::size_t{0}, sheet.count / 2}, {sheet.count / 2, sheet.count}}) {
    const Sheet half(scratch, end - first);
    for (std::size_t i = first; i < end; ++i)
      half.set(i - first, sheet.point(i), sheet[Sheet::ground][i], sheet[Sheet::footprint][i]);
    half.pad();
    use(half);
    for (std::size_t k = Sheet::height; k < Sheet::layer_count; ++k)
      std::copy_n(half.layers[k], half.count, sheet.layers[k] + first);
  }
}

void paint(const Canvas& canvas, ReachList valleys, ReachList wide, const Sheet& sheet,
           const Ball& ball) {
  const double apart_m = ball.radius_m + 1.01 * hillside_reach * canvas.cell_m;
  Scratch scratch;
  const auto** near = scratch.array<const Reach*>(valleys.size() + 1);
  std::size_t count = 0;
  for (const Reach* reach : valleys) {
    near[count] = reach;
    count += reach->square_distance_to(ball.centre) < apart_m * apart_m ? 1 : 0;
  }
  if (ball.radius_m <= widest_cluster * canvas.cell_m) {
    return paint_cluster(canvas, {near, count}, wide, sheet, ball);
  }
  each_half(sheet, [&](const Sheet& half) {
    paint(canvas, {near, count}, wide, half, Ball::around(half));
  });
}

}  // namespace knoll::terrain
