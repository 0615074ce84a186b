// The shortcut for a regular grid, for noises that blend along x first.
//
// What a column takes from a line of the lattice changes only when the rows cross into a new cell,
// so it is kept. The kernel's plain path calls the same three functions, and so gives the same
// bits:
//   Edge edge(U left_hash, U right_hash)
//   Line line(Edge, F x, F x_weight)
//   F across(Line north, Line south, F z, F z_weight)

#if defined(KNOLL_ROWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KNOLL_ROWS_INL
#undef KNOLL_ROWS_INL
#else
#define KNOLL_ROWS_INL
#endif

#include <utility>

#include "terrain/noise/kernels/lattice-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace knoll::terrain::HWY_NAMESPACE {

/// Where each column, or each row, lies in the lattice.
struct GridAxis : SplitAxis {
  float* weight;
};

HWY_INLINE GridAxis grid_axis(Scratch& scratch, std::span<const double> positions,
                              const Octave& octave, int axis) {
  const std::size_t count = positions.size();
  const GridAxis out{split_axis(scratch, positions.data(), count, octave, axis),
                     scratch.array(count)};
  for (std::size_t i = 0; i < count; i += lanes)
    store(quintic(load(out.fraction + i)), out.weight + i);
  return out;
}

template <class Kernel>
void sample_rows(const Octave& octave, const Points& grid, float* out) {
  using Line = typename Kernel::Line;
  Scratch scratch;
  const GridAxis x = grid_axis(scratch, grid.columns(), octave, 0);
  const GridAxis z = grid_axis(scratch, grid.rows(), octave, 1);
  const std::size_t vectors = grid.columns().size() / lanes;
  Line* north = scratch.array<Line>(vectors);
  Line* south = scratch.array<Line>(vectors);
  const auto blend_along_x = [&](std::uint32_t z_key, Line* lines) KNOLL_LAMBDA {
    for (std::size_t v = 0; v < vectors; ++v) {
      const U x_key = Load(words, x.key + v * lanes);
      const auto edge = Kernel::edge(hash_keys(Xor(x_key, splat_word(z_key))),
                                     hash_keys(Xor(stepped(x_key, 0, 1), splat_word(z_key))));
      lines[v] = Kernel::line(edge, load(x.fraction + v * lanes), load(x.weight + v * lanes));
    }
  };
  for (std::size_t row = 0; row < grid.rows().size(); ++row) {
    const std::uint32_t key = z.key[row];
    if (row == 0 || key != z.key[row - 1]) {
      std::swap(north, south);
      if (row == 0 || key != z.key[row - 1] + key_strides[1]) blend_along_x(key, north);
      blend_along_x(key + key_strides[1], south);
    }
    const F fraction = splat(z.fraction[row]);
    const F weight = splat(z.weight[row]);
    for (std::size_t v = 0; v < vectors; ++v, out += lanes) {
      store(Kernel::across(north[v], south[v], fraction, weight), out);
    }
  }
}

/// Samples a 2D kernel that has the shortcut, taking it where it applies.
template <class Kernel>
void sample_plane_by_rows(const Octave& octave, const Points& points, const Field& out) {
  if (out.axes > 0) return store_samples<2, true>(Kernel{}, octave, points, out);
  if (points.is_grid()) return sample_rows<Kernel>(octave, points, out.value);
  store_samples<2, false>(Kernel{}, octave, points, out);
}

}  // namespace knoll::terrain::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
