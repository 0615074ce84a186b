// One site at a hashed place anywhere in each lattice cell, and an exact search among them.

#if defined(KNOLL_SITES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNOLL_SITES_INL
#undef KNOLL_SITES_INL
#else
#define KNOLL_SITES_INL
#endif

#include <algorithm>
#include <cstdlib>

#include "terrain/noise/kernels/lattice-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::terrain::HWY_NAMESPACE {

/// From a site to the point, which lies `from_centre` away from the centre of the site's cell.
template <int D>
HWY_INLINE Vector<D> from_site(U hash, const Vector<D>& from_centre) {
  return Vector<D>::of([&](int axis) KNOLL_LAMBDA {
    return from_centre[axis] - signed_number(part_of(hash, axis)) * 0x1p-32F;
  });
}

/// Calls visit(hash, from_centre) for the cell that lies x, y (and z) cells away.
template <int D, class Visit>
HWY_INLINE void visit_cell(const Cell<D>& cell, const Spot<D>& spot, std::array<int, 3> steps,
                           const Visit& visit) {
  visit(cell.hash_at([&](int axis) { return steps[axis]; }),
        Vector<D>::of([&](int axis) KNOLL_LAMBDA {
          return spot.fraction[axis] - (static_cast<float>(steps[axis]) + 0.5F);
        }));
}

/// Visits the point's cell and those that touch it. `Unrolled` suits a short visit.
template <bool Unrolled, int D, class Visit>
HWY_INLINE void visit_neighbours(const Cell<D>& cell, const Spot<D>& spot, const Visit& visit) {
  const int depth = D == 3 ? 1 : 0;
  for (int z = -depth; z <= depth; ++z) {
    if constexpr (Unrolled) {
      _Pragma("GCC unroll 9") for (int k = 0; k < 9; ++k) {
        visit_cell(cell, spot, {k % 3 - 1, k / 3 - 1, z}, visit);
      }
    } else {
      _Pragma("GCC unroll 1") for (int k = 0; k < 9; ++k) {
        visit_cell(cell, spot, {k % 3 - 1, k / 3 - 1, z}, visit);
      }
    }
  }
}

/// Calls visit(hash, from_site) for at least every site within reach() of any lane's point; the
/// reach may shrink as sites are found. Sites beyond it must not change the result, since which of
/// them are visited depends on the other lanes.
template <bool Unrolled, int D, class Visit, class Reach>
HWY_INLINE void search_sites(const Cell<D>& cell, const Spot<D>& spot, const Visit& visit,
                             const Reach& reach) {
  const auto visit_site = [&](U hash, const Vector<D>& from_centre)
                              KNOLL_LAMBDA { visit(hash, from_site(hash, from_centre)); };
  visit_neighbours<Unrolled>(cell, spot, visit_site);
  F off_centre = Max(Abs(spot.fraction[0] - 0.5F), Abs(spot.fraction[1] - 0.5F));
  off_centre = Max(off_centre, Abs(spot.fraction[D - 1] - 0.5F));
  constexpr float rounding_margin = 0.01F;
  constexpr int last_ring = 6;
  for (int ring = 2; ring <= last_ring; ++ring) {
    const F nearest_possible = (static_cast<float>(ring) - 0.5F - rounding_margin) - off_centre;
    if (AllTrue(floats, reach() < nearest_possible)) return;
    const int depth = D == 3 ? ring : 0;
    for (int z = -depth; z <= depth; ++z) {
      for (int y = -ring; y <= ring; ++y) {
        const bool is_face = std::max(std::abs(y), std::abs(z)) == ring;
        for (int x = -ring; x <= ring; x += is_face ? 1 : 2 * ring) {
          visit_cell(cell, spot, {x, y, z}, visit_site);
        }
      }
    }
  }
}

template <int D>
struct Site {
  F square;  ///< of its distance
  Vector<D> away;
  U hash;

  static HWY_INLINE Site none() { return {splat(100), Vector<D>::zero(), splat_word(0)}; }

  /// The distance, and its gradient.
  HWY_INLINE Sample<D> distance() const { return {Sqrt(square), unit(away)}; }

  /// Whichever is nearer; on a tie, this one.
  HWY_INLINE Site or_nearer(const Site& other) const {
    const auto is_nearer = other.square < square;
    return {Min(other.square, square), choose(is_nearer, other.away, away),
            IfThenElse(RebindMask(words, is_nearer), other.hash, hash)};
  }
};

template <bool Unrolled, int D>
HWY_INLINE Site<D> nearest_site(const Cell<D>& cell, const Spot<D>& spot) {
  Site<D> nearest = Site<D>::none();
  search_sites<Unrolled>(
      cell, spot,
      [&](U hash, const Vector<D>& away) KNOLL_LAMBDA {
        nearest = nearest.or_nearer({dot(away, away), away, hash});
      },
      [&]() KNOLL_LAMBDA { return Sqrt(nearest.square); });
  return nearest;
}

/// For kernels that have nothing to prepare.
template <int D>
struct KeepsCell {
  HWY_INLINE Cell<D> prepare(const Cell<D>& cell) const { return cell; }
};

}  // namespace knoll::terrain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
