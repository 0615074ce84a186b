#include "terrain/water/stroke.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "terrain/water/stroke.cpp"
#include <hwy/foreach_target.h>

#include "terrain/water/stroke-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::terrain::HWY_NAMESPACE {

std::size_t find_meeting(std::span<const LineBounds::Group> groups, std::uint32_t first,
                         const Floats& centre, float radius_m, std::uint32_t* found) {
  const Vector<3> point{{splat(centre[0]), splat(centre[1]), splat(centre[2])}};
  std::size_t count = 0;
  for (const LineBounds::Group& group : groups) {
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < lane_group; i += lanes) {
      const auto of = [&](int axis) KNOLL_LAMBDA { return LoadU(floats, &group.centre[axis][i]); };
      const Vector<3> offset = Vector<3>::of(of) - point;
      const F apart_m = LoadU(floats, &group.radius_m[i]) + radius_m;
      bits |= bits_of(dot(offset, offset) < apart_m * apart_m) << i;
    }
    for (; bits != 0; bits &= bits - 1) found[count++] = first + std::countr_zero(bits);
    first += lane_group;
  }
  return count;
}

void mark_touching(std::span<const Stroke> strokes, const Cluster& cluster, std::uint32_t* marks) {
  for (std::size_t i = 0; i < cluster.brush_count(); i += lanes) {
    const Vector<3> centre =
        Vector<3>::of([&](int axis) KNOLL_LAMBDA { return load(cluster.centres[axis] + i); });
    const F radius_m = load(cluster.radii_m + i);
    U bits = splat_word(0);
    U bit = splat_word(1);
    for (const Stroke& stroke : strokes) {
      const F apart_m = radius_m + stroke.reach_m;
      const auto touches = beside(stroke, centre).square_m < apart_m * apart_m;
      bits = Or(bits, IfThenElseZero(RebindMask(words, touches), bit));
      bit = bit + bit;
    }
    Store(bits, words, marks + i);
  }
}

}  // namespace knoll::terrain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll::terrain {

HWY_EXPORT(find_meeting);
HWY_EXPORT(mark_touching);

void LineBounds::add(const Reach& reach, float reach_m) {
  constexpr float far_off_m = 1e15F;
  if (count_ == 0) origin_ = reach.middle();
  const std::size_t lane = count_++ % lane_group;
  if (lane == 0) groups_.emplace_back().centre[0].fill(far_off_m);
  const Floats centre = floats_of(reach.middle() - origin_);
  for (int axis = 0; axis < 3; ++axis) groups_.back().centre[axis][lane] = centre[axis];
  // The margin covers rounding, and the curve of a sphere.
  groups_.back().radius_m[lane] = 1.01F * (reach.length_m / 2 + reach_m);
}

std::span<const std::uint32_t> LineBounds::meeting(Scratch& scratch, const Ball& ball,
                                                   std::size_t first, std::size_t end) const {
  if (first == end) return {};
  const std::size_t start = first / lane_group;
  const auto groups = std::span(groups_).subspan(start, padded(end) / lane_group - start);
  auto* found = scratch.array<std::uint32_t>(groups.size() * lane_group);
  return {found, HWY_DYNAMIC_DISPATCH(find_meeting)(groups, start * lane_group,
                                                    floats_of(ball.centre - origin_),
                                                    static_cast<float>(ball.radius_m), found)};
}

Picks::Picks(Scratch& scratch, std::span<const Stroke> strokes, const Cluster& cluster)
    : strokes_(strokes),
      stride_(padded(cluster.brush_count())),
      words_(scratch.array<std::uint32_t>(stride_ * (strokes.size() / word_bits + 1))),
      chosen_(scratch.array<const Stroke*>(strokes.size())) {
  for (std::uint32_t* marks = words_; !strokes.empty(); marks += stride_) {
    const std::size_t count = std::min(strokes.size(), word_bits);
    HWY_DYNAMIC_DISPATCH(mark_touching)(strokes.first(count), cluster, marks);
    strokes = strokes.subspan(count);
  }
}

}  // namespace knoll::terrain
#endif
