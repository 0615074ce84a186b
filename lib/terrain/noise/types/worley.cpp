// Cellular noise, after Steven Worley, "A Cellular Texture Basis Function" (1996).
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "terrain/noise/types/worley.cpp"
#include <hwy/foreach_target.h>

#include "terrain/noise/kernels/sites-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::terrain::HWY_NAMESPACE {
namespace {

/// A weighted sum of the distances to the nearest two sites.
template <int D>
struct Worley {
  float first_weight;
  float second_weight;

  HWY_INLINE Cell<D> prepare(const Cell<D>& cell) const { return cell; }

  HWY_INLINE Sample<D> at(const Cell<D>& cell, const Spot<D>& spot) const {
    Site<D> first = Site<D>::none();
    Site<D> second = first;
    const auto rank = [&](U hash, const Vector<D>& away) KNOLL_LAMBDA {
      const Site<D> site{dot(away, away), away, hash};
      const auto wins = site.square < first.square;
      second =
          second.or_nearer({Max(site.square, first.square), choose(wins, first.away, away), hash});
      first = first.or_nearer(site);
    };
    search_sites<false>(cell, spot, rank, [&]() KNOLL_LAMBDA { return Sqrt(second.square); });
    const Sample<D> f1 = first.distance();
    const Sample<D> f2 = second.distance();
    return {f1.value * first_weight + f2.value * second_weight,
            f1.gradient * splat(first_weight) + f2.gradient * splat(second_weight)};
  }
};

void sample_worley(float first_weight, float second_weight, const Octave& octave,
                   const Points& points, const Field& out) {
  sample_kernel<Worley>(octave, points, out, first_weight, second_weight);
}

}  // namespace
}  // namespace knoll::terrain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll::terrain {

HWY_EXPORT(sample_worley);

NoiseType worley_type() {
  return {"worley",
          "Distances to scattered sites, in cells.",
          {params::choice("output", {"f1", "f2", "f2-f1"},
                          "To the nearest site, to the second nearest, or their difference.")
               .otherwise("f1")},
          [](const params::Value& settings, int dims) {
            const std::string& output = settings["output"].text;
            const float first = output == "f1" ? 1 : output == "f2" ? 0 : -1;
            const float second = output == "f1" ? 0 : 1;
            // Measured over 16 million points.
            const float f1_mean = dims == 2 ? 0.4296F : 0.5204F;
            const float f2_mean = dims == 2 ? 0.699F : 0.7169F;
            return Noise{.sample =
                             [first, second](auto&... request) {
                               HWY_DYNAMIC_DISPATCH(sample_worley)(first, second, request...);
                             },
                         .mean = first * f1_mean + second * f2_mean,
                         .bound = 2.07F,
                         .cost = dims == 2 ? 3.5 : 11,
                         .is_smooth = false};
          }};
}

}  // namespace knoll::terrain
#endif
