// White noise: one hashed value for each cell.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "terrain/noise/types/white.cpp"
#include <hwy/foreach_target.h>

#include "terrain/noise/kernels/lattice-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::terrain::HWY_NAMESPACE {
namespace {

template <int D>
struct White {
  HWY_INLINE Sample<D> prepare(const Cell<D>& cell) const {
    return {signed_unit(rehash(cell.corner_hash(0))), Vector<D>::zero()};
  }
  HWY_INLINE Sample<D> at(const Sample<D>& of_cell, const Spot<D>&) const { return of_cell; }
};

void sample_white(Octave octave, const Points& points, const Field& out) {
  // Cell k covers [k, k + 1), as a brick or a voxel does. The nudge keeps a sample that lies on a
  // border, give or take rounding, in the cell that starts there.
  octave.offset.fill(-0.5 + 0x1p-20);
  sample_kernel<White>(octave, points, out);
}

}  // namespace
}  // namespace knoll::terrain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll::terrain {

HWY_EXPORT(sample_white);

NoiseType white_type() {
  const auto make = [](const params::Value&, int) -> Noise {
    return {.sample = KNOLL_DISPATCHED(sample_white), .cost = 0.6, .is_smooth = false};
  };
  return {"white",
          "An unrelated value for each square cell of 1 / `frequency` metres, with a corner at the "
          "origin.",
          {},
          make};
}

}  // namespace knoll::terrain
#endif
