// Voronoi noise. The distance to the edge follows Inigo Quilez, "Voronoi edges" (2012).
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "terrain/noise/types/voronoi.cpp"
#include <hwy/foreach_target.h>

#include "terrain/noise/kernels/sites-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::terrain::HWY_NAMESPACE {
namespace {

template <int D>
struct Nearest : KeepsCell<D> {
  HWY_INLINE Sample<D> at(const Cell<D>& cell, const Spot<D>& spot) const {
    return nearest_site<D == 2>(cell, spot).distance();
  }
};

template <int D>
struct Cells : KeepsCell<D> {
  HWY_INLINE Sample<D> at(const Cell<D>& cell, const Spot<D>& spot) const {
    return {signed_unit(rehash(nearest_site<false>(cell, spot).hash)), Vector<D>::zero()};
  }
};

/// The least distance to a plane halfway between the nearest site and another.
template <int D>
struct Edge : KeepsCell<D> {
  HWY_INLINE Sample<D> at(const Cell<D>& cell, const Spot<D>& spot) const {
    const Site<D> own = nearest_site<false>(cell, spot);
    Sample<D> edge{splat(10), Vector<D>::zero()};
    const auto try_border = [&](U, const Vector<D>& away) KNOLL_LAMBDA {
      const Vector<D> inward = away - own.away;
      const F square = dot(inward, inward);
      const F inverse = 1 / Sqrt(square + 1e-30F);
      const F distance = (dot(away, away) - own.square) * inverse * 0.5F;
      const auto is_nearer = And(square > splat(1e-10F), distance < edge.value);
      edge = {IfThenElse(is_nearer, distance, edge.value),
              choose(is_nearer, inward * inverse, edge.gradient)};
    };
    // The border with a site at distance d is at least (d - own distance) / 2 away.
    const auto reach = [&]() KNOLL_LAMBDA { return Sqrt(own.square) + edge.value * 2; };
    search_sites<false>(cell, spot, try_border, reach);
    return edge;
  }
};

void sample_voronoi(std::size_t output, const Octave& octave, const Points& points,
                    const Field& out) {
  if (output == 0) return sample_kernel<Nearest>(octave, points, out);
  if (output == 1) return sample_kernel<Cells>(octave, points, out);
  sample_kernel<Edge>(octave, points, out);
}

}  // namespace
}  // namespace knoll::terrain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll::terrain {

HWY_EXPORT(sample_voronoi);

NoiseType voronoi_type() {
  return {"voronoi",
          "Irregular cells around scattered sites.",
          {params::choice("output", {"f1", "cells", "edge"},
                          "`f1` is the distance to the nearest site and `edge` to the nearest "
                          "border, both in cells. `cells` gives each cell one value in -1..1.")
               .otherwise("f1")},
          [](const params::Value& settings, int dims) {
            const std::string& name = settings["output"].text;
            const std::size_t output = name == "f1" ? 0 : name == "cells" ? 1 : 2;
            // For each output, in 2D and 3D. The means are measured over 16 million points.
            constexpr float means[3][2] = {{0.4296F, 0.5204F}, {0, 0}, {0.1662F, 0.1271F}};
            constexpr double costs[3][2] = {{2, 8}, {2.2, 9}, {10, 48}};
            const double work = std::min(costs[output][dims - 2], 32.0);
            return Noise{.sample =
                             [output](auto&... request) {
                               HWY_DYNAMIC_DISPATCH(sample_voronoi)(output, request...);
                             },
                         .mean = means[output][dims - 2],
                         .bound = output == 1 ? 1 : 1.74F,
                         .cost = costs[output][dims - 2],
                         .pace = Pace{work, 1.2 * work},
                         .is_smooth = false};
          }};
}

}  // namespace knoll::terrain
#endif
