#include "terrain/water/watershed.hpp"

#include <numeric>

#include "terrain/eval/arithmetic.hpp"

namespace knoll::terrain {
namespace {

/// A level starts to show when its cell is this many footprints wide, and has taken over from the
/// level before it at the second figure. That is under twice the first, so at most two are painted.
constexpr float first_shown = 2.8F;
constexpr float fully_shown = 3.6F;

/// Spots further apart than this many cells select their reaches separately.
constexpr double widest_selection = 8;

/// The points of a grid's block come row by row. This puts them in squares, along Morton's curve.
std::span<std::uint16_t> compact_order(Scratch& scratch, std::size_t count, bool is_grid) {
  auto* order = scratch.array<std::uint16_t>(count);
  std::iota(order, order + count, 0);
  if (!is_grid || count > lane_group * lane_group) return {order, count};
  const auto even_bits = [](unsigned k) {
    return (k & 1) | (k >> 1 & 2) | (k >> 2 & 4) | (k >> 3 & 8);
  };
  std::size_t next = 0;
  for (unsigned k = 0; k < lane_group * lane_group; ++k) {
    const unsigned index = even_bits(k >> 1) * lane_group + even_bits(k);
    if (index < count) order[next++] = index;
  }
  return {order, count};
}

void store_water(const Painted& here, std::size_t i, const Waters& waters) {
  waters.kind[i] = here.kind;
  waters.level[i] = here.level;
  waters.flow[i] = here.flow;
  waters.cover[i] = here.cover;
}

}  // namespace

float Watershed::shown(int level, float sharpness) const {
  if (level < 0 || level > network_.last_level()) return level < 0 ? 1 : 0;
  const float footprints = static_cast<float>(network_.lattice(level).cell_m()) * sharpness;
  return saturate((footprints - first_shown) / (fully_shown - first_shown));
}

int Watershed::finest_shown(double footprint_m) const {
  int level = -1;
  while (shown(level + 1, sharpness_of(footprint_m)) > 0) ++level;
  return level;
}

int Watershed::watered_level(double footprint_m) const {
  const int level = finest_shown(footprint_m);
  return shown(level, sharpness_of(footprint_m)) >= 0.5F ? level : level - 1;
}

Canvas Watershed::canvas_of(int level, bool with_waters) const {
  return {network_.landform(), static_cast<float>(network_.lattice(level).cell_m()),
          level == network_.last_level(), false, with_waters};
}

void Watershed::paint_level(const Bedrock& bedrock, const Canvas& canvas, int level,
                            int paged_level, std::span<const Spot> spots,
                            std::span<Painted> out) const {
  const Ball ball = Ball::around(spots);
  if (ball.radius_m > widest_selection * canvas.cell_m) {
    const std::size_t half =
        spots.size() > lane_group ? padded(spots.size() / 2) : spots.size() / 2;
    paint_level(bedrock, canvas, level, paged_level, spots.first(half), out.first(half));
    return paint_level(bedrock, canvas, level, paged_level, spots.subspan(half), out.subspan(half));
  }
  const Window window = network_.lattice(level).around(
      ball.centre, ball.radius_m + 1.01 * hillside_reach * canvas.cell_m);
  const Selection reaches = network_.select(bedrock, level, window, paged_level);
  paint(canvas, reaches.valleys, reaches.wide, spots, out);
}

float Watershed::surface_at(const Bedrock& bedrock, int level, const Vec& point) const {
  const Lattice& lattice = network_.lattice(level);
  const Spot spot{lattice.settled(point), bedrock.heights({&point, 1}, lattice.cell_m()).front(),
                  0};
  Painted painted{};
  paint_level(bedrock, canvas_of(level, false), level, level, {&spot, 1}, {&painted, 1});
  return painted.kind > 0 ? std::max(painted.height, painted.level) : painted.height;
}

void Watershed::paint_block(const Bedrock& bedrock, const Block& block, const float* ground,
                            float* heights, const Waters& waters) const {
  const std::size_t count = block.count();
  const Detail& detail = block.detail;
  const auto sharpness = [&](std::size_t i) {
    return detail.least == detail.most ? detail.most : lesser(detail.each[i], detail.most);
  };
  Scratch scratch;
  const Extent& extent = bedrock.visit().extent();
  const std::span<const std::uint16_t> order = compact_order(scratch, count, extent.is_grid);
  auto* spots = scratch.array<Spot>(count);
  auto* painted = scratch.array<Painted>(count);
  auto* chosen = scratch.array<std::uint16_t>(count);
  float* beds = scratch.array(count);
  const Coordinates& position = block.points.coordinates();
  const float sea_level = network_.landform().sea_level;
  if (waters) waters.clear(count);
  for (std::size_t i = 0; i < count; ++i) {
    const float unshown = 1 - shown(0, sharpness(i));
    heights[i] = unshown * ground[i];
    beds[i] = 3e9F;
    if (waters) waters.outfall[i] = unshown * greater(ground[i], sea_level);
  }
  for (int level = 0; shown(level, detail.most) > 0; ++level) {
    if (shown(level + 1, detail.least) == 1) continue;
    const Lattice& lattice = network_.lattice(level);
    const auto weight = [&](std::size_t i) {
      return shown(level, sharpness(i)) - shown(level + 1, sharpness(i));
    };
    std::size_t size = 0;
    for (const std::uint16_t i : order) {
      if (weight(i) == 0) continue;
      const Vec at = {position[0][i], position[1][i], block.dims() == 3 ? position[2][i] : 0};
      spots[size] = {lattice.settled(at), ground[i], 1 / sharpness(i)};
      chosen[size++] = i;
    }
    if (size == 0) continue;
    const Canvas canvas = canvas_of(level, static_cast<bool>(waters));
    paint_level(bedrock, canvas, level, network_.paged_level(extent, level), {spots, size},
                {painted, size});
    for (std::size_t k = 0; k < size; ++k) {
      const std::size_t i = chosen[k];
      const Painted& here = painted[k];
      heights[i] += weight(i) * here.height;
      if (waters) waters.outfall[i] += weight(i) * here.outfall;
      // Of two levels, the one that shows more holds the water.
      if (shown(level, sharpness(i)) < 0.5F || shown(level + 1, sharpness(i)) >= 0.5F) continue;
      if (here.kind == float{river}) beds[i] = here.height;
      if (waters) store_water(here, i, waters);
    }
  }
  each_point(count, [=](std::size_t i) { heights[i] = lesser(heights[i], beds[i]); });
}

/// By differences over a short step, with the ground below carried along its own gradient.
void Watershed::find_gradient(const Bedrock& bedrock, const Ground& ground,
                              const Field& out) const {
  const Block& block = ground.block();
  const Field& below = ground.at();
  Scratch scratch;
  const Compass compass = compass_at(scratch, block.points);
  float* step_m = scratch.array(out.count);
  const float least_m = network_.landform().finest_m / 512;
  for (std::size_t i = 0; i < out.count; ++i) {
    const Detail& detail = block.detail;
    const float sharpness =
        detail.least == detail.most ? detail.most : lesser(detail.each[i], detail.most);
    step_m[i] = between(0.25F / sharpness, least_m, 1e7F);
  }
  for (const Directions& way : {compass.east, compass.south}) {
    Scratch inner;
    float* moved_ground = inner.array(out.count);
    std::copy_n(below.value, out.count, moved_ground);
    std::array<Field, 3> shift;
    for (int axis = 0; axis < block.dims(); ++axis) {
      shift[axis] = inner.field(out.count, 0);
      each_point(out.count, [=, by = shift[axis].value, rate = below.gradient[axis],
                             along = way[axis]](std::size_t i) {
        by[i] = along[i] * step_m[i];
        moved_ground[i] += by[i] * rate[i];
      });
    }
    each_point(out.count, [=, lowered = bedrock.lowering()](std::size_t i) {
      moved_ground[i] = lowered(moved_ground[i]);
    });
    const Points moved(inner, block.points, shift);
    float* heights = inner.array(out.count);
    paint_block(bedrock, {moved, block.detail}, moved_ground, heights, {});
    for (int axis = 0; axis < out.axes; ++axis) {
      each_point(out.count, [=, gradient = out.gradient[axis], along = way[axis]](std::size_t i) {
        gradient[i] += (heights[i] - out.value[i]) / step_m[i] * along[i];
      });
    }
  }
}

void Watershed::sample(const Ground& ground, const Field& out) const {
  const Bedrock bedrock = network_.bedrock(ground.below());
  Scratch scratch;
  float* mean = scratch.array(out.count);
  each_point(out.count, [=, below = ground.at().value, lowered = bedrock.lowering()](
                            std::size_t i) { mean[i] = lowered(below[i]); });
  fill(out, 0);
  paint_block(bedrock, ground.block(), mean, out.value, ground.waters());
  if (out.axes > 0) find_gradient(bedrock, ground, out);
}

}  // namespace knoll::terrain
