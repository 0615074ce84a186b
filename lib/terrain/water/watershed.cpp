#include "terrain/water/watershed.hpp"

#include "terrain/eval/arithmetic.hpp"
#include "terrain/water/chosen_points.hpp"

namespace knoll::terrain {
namespace {

/// A level starts to show when its cell is this many footprints wide, and has taken over from the
/// level before it at the second figure. That is under twice the first, so at most two are painted.
constexpr float first_shown = 2.5F;
constexpr float fully_shown = 3.2F;

/// How much of a level with this cell shows, from 0 to 1.
float shown_at(float cell_m, float sharpness) {
  return saturate((cell_m * sharpness - first_shown) * (1 / (fully_shown - first_shown)));
}

const float* sharpness_at(Scratch& scratch, const Block& block) {
  const Detail& detail = block.detail;
  float* sharpness = scratch.array(block.count());
  std::fill_n(sharpness, block.count(), detail.most);
  if (detail.least == detail.most) return sharpness;
  each_point(block.count(),
             [=](std::size_t i) { sharpness[i] = lesser(detail.each[i], detail.most); });
  return sharpness;
}

constexpr float no_bed = 3e9F;

/// Where two levels are blended, the ground may be above the bed that one of them cut. A river that
/// keeps its level cuts down to that bed, and a loose one rises with the ground.
void settle(const Beds& beds, std::size_t count, float* heights, const Waters& waters) {
  const auto rise_m = [=](std::size_t i) {
    return beds.looseness[i] * greater(heights[i] - beds.height[i], 0);
  };
  if (waters) {
    each_point(count, [=](std::size_t i) {
      const float level = waters.level[i] + rise_m(i);
      const float outfall = waters.outfall[i];
      waters.level[i] = level;
      waters.outfall[i] = beds.height[i] < no_bed ? greater(level, outfall) : outfall;
    });
  }
  each_point(count, [=](std::size_t i) {
    heights[i] = limit_value(lesser(heights[i], beds.height[i] + rise_m(i)));
  });
}

}  // namespace

float Watershed::cell_m(int level) const {
  return level > network_.last_level() ? 0 : static_cast<float>(network_.lattice(level).cell_m());
}

float Watershed::shown(int level, float sharpness) const {
  return level < 0 ? 1 : shown_at(cell_m(level), sharpness);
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
  return {network_.landform(), cell_m(level), level == network_.last_level(), false,
          with_waters,         keeps_detail_};
}

void Watershed::paint_level(const Bedrock& bedrock, const Canvas& canvas, int level,
                            const Sheet& sheet) const {
  each_cluster(sheet, canvas.cell_m,
               [&](const Cluster& cluster) { network_.paint(bedrock, level, canvas, cluster); });
}

float Watershed::surface_at(const Bedrock& bedrock, int level, const Vec& point) const {
  const Lattice& lattice = network_.lattice(level);
  Scratch scratch;
  const Sheet sheet(scratch, 1);
  sheet.set(0, lattice.settled(point), bedrock.heights({&point, 1}, lattice.cell_m()).front(), 0);
  sheet.pad();
  paint_level(bedrock, canvas_of(level, false), level, sheet);
  const float height = *sheet[Sheet::height];
  return *sheet[Sheet::kind] > 0 ? std::max(height, *sheet[Sheet::level]) : height;
}

bool Watershed::paint_block(const Bedrock& bedrock, const Block& block, const float* ground,
                            float* heights, const Waters& waters) const {
  const std::size_t count = block.count();
  const Detail& detail = block.detail;
  Scratch scratch;
  const float* sharpness = sharpness_at(scratch, block);
  const Beds beds{scratch.array(count), scratch.array(count)};
  float* outfall = waters ? waters.outfall : scratch.array(count);
  if (waters) waters.clear(count);
  // Where no level shows, the ground stays, and drains to water halfway down to the sea.
  each_point(count,
             [=, root_m = cell_m(0), sea_level = network_.landform().sea_level](std::size_t i) {
               const float unshown = 1 - shown_at(root_m, sharpness[i]);
               heights[i] = unshown * ground[i];
               outfall[i] = unshown * greater((ground[i] + sea_level) / 2, sea_level);
               beds.height[i] = no_bed;
               beds.looseness[i] = 0;
             });
  bool is_inland = shown(0, detail.least) == 1;
  for (int level = 0; shown(level, detail.most) > 0; ++level) {
    if (shown(level + 1, detail.least) == 1) continue;
    Scratch inner;
    float* weight = inner.array(count);
    float* holds_water = inner.array(count);
    each_point(count, [=, own_m = cell_m(level), next_m = cell_m(level + 1)](std::size_t i) {
      const float own = shown_at(own_m, sharpness[i]);
      const float next = shown_at(next_m, sharpness[i]);
      weight[i] = own - next;
      holds_water[i] = ((own >= 0.5F) & (next < 0.5F)) != 0 ? 1 : 0;
    });
    const ChosenPoints chosen(inner, count, bedrock.visit().extent().is_grid,
                              {weight, holds_water});
    if (chosen.empty()) continue;
    const Sheet sheet =
        chosen.sheet(inner, block.points, network_.lattice(level), ground, sharpness);
    paint_level(bedrock, canvas_of(level, static_cast<bool>(waters)), level, sheet);
    is_inland = is_inland && extent(sheet[Sheet::inland], padded(sheet.count)).first == 1;
    chosen.add(sheet, heights, beds, waters);
  }
  settle(beds, count, heights, waters);
  return is_inland;
}

/// By differences over a short step, with the ground below carried along its own gradient.
bool Watershed::find_gradient(const Bedrock& bedrock, const Block& block, const Field& below,
                              const Field& out) const {
  Scratch scratch;
  const Compass compass = compass_at(scratch, block.points);
  float* step_m = scratch.array(out.count);
  const float least_m = network_.landform().finest_m / 512;
  each_point(out.count, [=, sharpness = sharpness_at(scratch, block)](std::size_t i) {
    step_m[i] = between(0.25F / sharpness[i], least_m, 1e7F);
  });
  bool is_inland = true;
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
    is_inland = paint_block(bedrock, {moved, block.detail}, moved_ground, heights, {}) && is_inland;
    for (int axis = 0; axis < out.axes; ++axis) {
      each_point(out.count, [=, gradient = out.gradient[axis], along = way[axis]](std::size_t i) {
        gradient[i] += limit_gradient((heights[i] - out.value[i]) / step_m[i]) * along[i];
      });
    }
  }
  return is_inland;
}

bool Watershed::paint_over(const Bedrock& bedrock, const Ground& ground, const Field& below,
                           const Field& out) const {
  Scratch scratch;
  float* mean = scratch.array(out.count);
  each_point(out.count, [=, heights = below.value, lowered = bedrock.lowering()](std::size_t i) {
    mean[i] = lowered(heights[i]);
  });
  fill(out, 0);
  const bool is_inland = paint_block(bedrock, ground.block(), mean, out.value, ground.waters());
  return (out.axes == 0 || find_gradient(bedrock, ground.block(), below, out)) && is_inland;
}

void Watershed::sample(const Ground& ground, const Field& out) const {
  const Bedrock bedrock = network_.bedrock(ground.below());
  Scratch scratch;
  const Field below = scratch.field_like(out);
  if (keeps_detail_) {
    copy(ground.at(), below);
    paint_over(bedrock, ground, below, out);
    return;
  }
  // Only painting tells whether a block has a coast. It is usually like the block before, and a
  // wrong guess costs time but changes no bit.
  thread_local bool was_inland = true;
  fill(below, 0);
  if (was_inland && paint_over(bedrock, ground, below, out)) return;
  ground.sample(ground.block(), below);
  was_inland = paint_over(bedrock, ground, below, out);
}

}  // namespace knoll::terrain
