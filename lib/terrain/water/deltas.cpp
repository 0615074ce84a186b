#include "terrain/water/deltas.hpp"

#include "terrain/eval/arithmetic.hpp"

namespace knoll::terrain {
namespace {

/// The radius in metres over the root of the flow in m³/s. The Ebro's is about 1,000.
constexpr float radius_for_flow = 900;
constexpr float steepest_river = 0.02F;
constexpr int forks = 3;
/// Ground that is further above the sea than this is left as it is.
constexpr float highest_m = 20;

/// Close to sin(2 pi turns).
float wave(float turns) {
  const float x = 2 * (turns - std::floor(turns + 0.5F));
  return 4 * x * (1 - std::abs(x));
}

/// Irregular waves from about -1 to 1, with the longest `1 / rate` apart.
void waves(const float* ahead, const float* aside, std::size_t count, float rate,
           std::uint64_t hash, float* sum) {
  std::fill_n(sum, count, 0.0F);
  float amount = 0.6F;
  std::array<float, 2> sign = {1, 1};
  for (int k = 0; k < 4; ++k, rate *= 2.37F, amount *= 0.5F) {
    each_point(count, [=, phase = chance(hash, k), wobble = chance(hash, 3 - k)](std::size_t i) {
      const float x = sign[0] * ahead[i];
      const float y = sign[1] * aside[i];
      sum[i] += amount * wave(rate * (0.8F * x + 0.6F * y) + phase +
                              0.3F * wave(rate * 0.7F * (0.6F * x - 0.8F * y) + wobble));
    });
    // Each wave is turned a quarter from the last.
    std::swap(ahead, aside);
    sign = {-sign[1], sign[0]};
  }
}

/// Where points lie on a delta, in radii. The map is bent, so that channels and the shore wind.
struct Plan {
  Plan(Scratch& scratch, const Delta& delta, const Sheet& sheet);

  std::size_t count;
  float* reach;  ///< the share of Delta::reach_m() from the apex
  float* r;
  float* u;
  float* v;
};

Plan::Plan(Scratch& scratch, const Delta& delta, const Sheet& sheet)
    : count(padded(sheet.count)),
      reach(scratch.array(count)),
      r(scratch.array(count)),
      u(scratch.array(count)),
      v(scratch.array(count)) {
  float* ahead = scratch.array(count);
  float* aside = scratch.array(count);
  each_point(count, [=, *this, at = sheet.at](std::size_t i) {
    const Vec offset = (Vec{at[0][i], at[1][i], at[2][i]} - delta.apex) * (1 / delta.radius_m);
    reach[i] = static_cast<float>(length(offset) * delta.radius_m / delta.reach_m());
    ahead[i] = static_cast<float>(dot(offset, delta.along));
    aside[i] = static_cast<float>(dot(offset, delta.side));
  });
  waves(ahead, aside, count, 1.9F, math::mix(delta.id, 1), u);
  waves(ahead, aside, count, 2.3F, math::mix(delta.id, 2), v);
  each_point(count, [=, *this](std::size_t i) {
    r[i] = std::sqrt(ahead[i] * ahead[i] + aside[i] * aside[i]);
    const float bending = 0.045F * lesser(4 * r[i], 1);
    u[i] = ahead[i] + bending * u[i];
    v[i] = aside[i] + bending * v[i];
  });
}

/// One of a delta's channels at each point.
struct Branch {
  const float* course;  ///< a bearing: 0 straight ahead, 1 to either side and 2 behind
  const float* half_width;
};

/// Calls use(branch) for each channel that `branch`, the `index`th of its fork, ends in.
template <class Use>
void each_mouth(const Delta& delta, const Plan& plan, int fork, int index, const Branch& branch,
                const Use& use) {
  if (fork == forks) return use(branch);
  const std::uint64_t hash = math::mix(delta.id, (1 << fork) + index + 2);
  const float start = 0.25F * static_cast<float>(fork) * (0.7F + 0.6F * chance(hash, 0));
  const float spread = 0.5F / (1 + 0.4F * static_cast<float>(fork));
  Scratch scratch;
  float* course = scratch.array(plan.count);
  float* half_width = scratch.array(plan.count);
  for (const int is_left : {0, 1}) {
    const float turn = (is_left != 0 ? -chance(hash, 1) - 0.4F : chance(hash, 2) + 0.4F) * spread;
    each_point(plan.count, [=](std::size_t i) {
      const float parted = greater(plan.r[i] - start, 0) / (plan.r[i] + 0.05F);
      course[i] = branch.course[i] + turn * parted;
      half_width[i] = branch.half_width[i] * (1 - 0.25F * saturate(10 * parted));
    });
    each_mouth(delta, plan, fork + 1, 2 * index + is_left, {course, half_width}, use);
  }
}

/// The distance from each point to the edge of a channel.
const float* nearest_channels(Scratch& scratch, const Delta& delta, const Plan& plan,
                              const float* footprint_m) {
  float* nearest = scratch.array(plan.count);
  float* bearing = scratch.array(plan.count);
  float* course = scratch.array(plan.count);
  float* half_width = scratch.array(plan.count);
  const float least_m = greater(1.2F * delta.channel_m, 0.009F * delta.radius_m);
  each_point(plan.count, [=, radius_m = delta.radius_m](std::size_t i) {
    const float u = plan.u[i];
    const float v = plan.v[i];
    bearing[i] = std::copysign(1 - u / (std::abs(u) + std::abs(v) + 1e-9F), v);
    nearest[i] = 9;
    course[i] = 0;
    half_width[i] = greater(least_m, 1.6F * footprint_m[i]) / radius_m;
  });
  each_mouth(delta, plan, 0, 0, {course, half_width}, [&](const Branch& mouth) {
    each_point(plan.count, [=](std::size_t i) {
      const float aside = 1.4F * plan.r[i] * std::abs(bearing[i] - mouth.course[i]);
      nearest[i] = lesser(nearest[i], aside - mouth.half_width[i]);
    });
  });
  return nearest;
}

void build(const Delta& delta, const Canvas& canvas, const Sheet& sheet) {
  Scratch scratch;
  const Plan plan(scratch, delta, sheet);
  const float* footprint_m = sheet[Sheet::footprint];
  const float* nearest = nearest_channels(scratch, delta, plan, footprint_m);
  float* ragged = scratch.array(plan.count);
  waves(plan.u, plan.v, plan.count, 4, math::mix(delta.id, 0), ragged);
  float* built = scratch.array(plan.count);
  float* heights = sheet[Sheet::height];
  each_point(plan.count, [=, radius_m = delta.radius_m, channel_m = delta.channel_m,
                          tide = canvas.landform.tide()](std::size_t i) {
    const float height = heights[i];
    const float u = plan.u[i];
    const float v = plan.v[i];
    // The shore bulges where a channel brings its mud.
    const float lobe = 0.7F - 0.6F * between(nearest[i], 0, 0.3F) + 0.04F * ragged[i];
    const float inside = lobe - std::sqrt((u - 0.2F) * (u - 0.2F) + 0.6F * v * v);
    const float top_m = 1.5F + 1e-4F * radius_m;
    const float ashore_m = top_m * inside / (std::abs(inside) + 0.12F);
    const float offshore_m = inside * (8 * top_m - 0.04F * radius_m * inside);
    const float land_m = inside > 0 ? ashore_m : offshore_m;
    const float bank =
        saturate(nearest[i] * radius_m / greater(0.3F * channel_m + 3, footprint_m[i]) + 0.5F);
    const float mud = tide + lesser(land_m, -3 + (3 + top_m) * smoothstep(bank));
    const float whole = smoothstep(saturate(5 * (1 - plan.reach[i])));
    // Channels also cut through the low ground that was there before.
    const float cut = (1 - bank) * smoothstep(saturate(2 - (height - tide) / top_m)) *
                      saturate(20 * inside + 2) * saturate((tide + highest_m - height) / 10);
    const float changed = height + whole * (mud - height) * (mud > height ? 1 : cut);
    built[i] = ((plan.reach[i] >= 1) | (height > tide + highest_m)) ? height : changed;
  });
  // A buried slope is no hillside, and waves must not cut a cliff into the mud over it.
  if (canvas.with_waters) {
    each_point(plan.count, [=, slope = sheet[Sheet::slope]](std::size_t i) {
      slope[i] *= 1 - saturate(2 * (built[i] - heights[i]));
    });
  }
  std::copy_n(built, plan.count, heights);
}

/// The land on and behind a delta is taken to drain to water a metre above the sea. That tells a
/// `shore` layer that no waves reach it.
void shelter(const Delta& delta, const Landform& landform, const Sheet& sheet) {
  each_point(
      padded(sheet.count), [=, at = sheet.at, outfall = sheet[Sheet::outfall]](std::size_t i) {
        const double distance_m = length(Vec{at[0][i], at[1][i], at[2][i]} - delta.apex);
        const float whole = saturate(5 * (1 - static_cast<float>(distance_m / delta.reach_m())));
        outfall[i] += whole * greater(landform.tide() + 1 - outfall[i], 0);
      });
}

}  // namespace

void Delta::build_on(const Canvas& canvas, const Cluster& cluster) const {
  if (canvas.with_waters) shelter(*this, canvas.landform, cluster.sheet);
  const auto is_touched = [&](std::size_t k) {
    const Vec centre =
        cluster.origin + Vec{cluster.centres[0][k], cluster.centres[1][k], cluster.centres[2][k]};
    return length(apex - centre) <= reach_m() + 1.01 * cluster.radii_m[k] + 1 &&
           extent(cluster.brush(k)[Sheet::height], lane_group).first <=
               canvas.landform.tide() + highest_m;
  };
  for (std::size_t first = 0; first < cluster.brush_count();) {
    std::size_t end = first;
    while (end < cluster.brush_count() && is_touched(end)) ++end;
    if (end > first) {
      build(*this, canvas, cluster.sheet.part(first * lane_group, (end - first) * lane_group));
    }
    first = end + 1;
  }
}

void find_deltas(std::span<const Reach> reaches, const Window& window, float cell_m,
                 const Landform& landform, std::vector<Delta>& deltas) {
  const float tide = landform.tide();
  for (const Reach& reach : reaches) {
    if (reach.head.level <= tide || reach.foot.level > tide) continue;
    const Delta delta{reach.from,
                      reach.along,
                      reach.side,
                      radius_for_flow * std::sqrt(landform.width * reach.head.flow),
                      landform.half_width_m(reach.head.flow),
                      math::mix(reach.id, 8)};
    const bool fits = delta.radius_m > widest_delta / 2 * cell_m &&
                      delta.radius_m <= widest_delta * cell_m && cell_m > 1.5F * landform.finest_m;
    const bool is_gentle = reach.head.level - tide < steepest_river * reach.length_m;
    if (fits && is_gentle && landform.is_wet(reach.head.flow) &&
        chance(delta.id, 0) < landform.deltas && window.holds(delta.apex, delta.reach_m())) {
      deltas.push_back(delta);
    }
  }
}

}  // namespace knoll::terrain
