// A world's ground, compiled for one seed. Immutable, so any number of threads may sample it.
// A result depends on the place and footprint alone: not on the batch, the layout or the CPU.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "params/value.hpp"
#include "terrain/eval/call.hpp"
#include "terrain/eval/extent.hpp"
#include "terrain/eval/fields.hpp"
#include "terrain/eval/places.hpp"
#include "terrain/masks/materials.hpp"

namespace knoll::terrain {

/// A field from Terrain::field(), and one element a place to write it to.
struct FieldSamples {
  NamedField field;
  std::span<float> values;
};

/// Where results go. A span is either empty, for "not wanted", or one element a place.
struct Samples {
  std::span<float> heights = {};
  std::span<std::uint8_t> materials = {};  ///< indices into Terrain::materials()
  std::span<params::Color> colors = {};    ///< materials' colours, blended where masks fade
  std::span<const FieldSamples> fields = {};
  /// The share of each footprint that a river covers. A river narrower than the footprint is
  /// widened so that it stays joined up, and this says how faintly to draw it.
  std::span<float> river_cover = {};
  /// Unlike the rest, it has a byte for every material at each place. Those sum to 255.
  std::span<std::uint8_t> weights = {};
};

/// What is sampled beside the heights.
struct Wanted {
  bool materials = false;  ///< indices or colours
  std::vector<NamedField> fields = {};
  const MaskList* masks = nullptr;
};

class Stack;

class Terrain {
 public:
  /// `file` was read against a description that holds terrain_keys(). Throws params::InputError
  /// for what a description cannot express, whatever the seed. `assets` must outlive it.
  Terrain(const params::Value& file, const assets::Assets& assets, std::string_view seed);
  ~Terrain();

  Surface surface() const;
  std::array<double, 2> range() const;
  double sea_level() const;
  std::uint64_t seed_hash() const;
  /// The file's materials in order, then "ground" if they can leave a place unpainted.
  const std::vector<Material>& materials() const;

  /// True metres per unit of x or z at that z: 1 on a plane, cos(latitude) on a sphere.
  double ground_scale(double z) const;
  /// The greatest of those from one z to another, which is at the row nearest the equator.
  double widest_scale(double north, double south) const;
  /// Of `count` samples spread over x0, z0, x1, z1, at a footprint in units of x and z. It is what
  /// Extent::of() would find, for a caller that has no places yet.
  Extent extent(const std::array<double, 4>& bounds, double count, double footprint,
                bool is_grid) const;

  /// It takes every mask to be open, so ground that masks rule out takes less.
  Cost cost(const Extent& extent, const Wanted& wanted = {}) const;

  /// Throws params::InputError, naming `pointer`, if no field has the name or this world lacks it.
  NamedField field(std::string_view name, const std::string& pointer = "field") const;
  bool has_rivers() const;
  /// Its layers, and then the clamp to its range.
  const Stack& stack() const;

  /// Everything that takes a Call throws cache::Stopped if it is stopped.
  void sample(const Places& places, const Samples& out, const Call& call = {}) const;
  std::vector<float> heights(const Places& places, const Call& call = {}) const;
  std::vector<float> values(const NamedField& field, const Places& places,
                            const Call& call = {}) const;
  /// The heights before the world's range holds them in.
  std::vector<float> unclamped_heights(const Places& places, const Call& call = {}) const;

  /// Compiles a list read against mask_list(), over the finished ground.
  std::shared_ptr<const MaskList> compile_masks(const params::Value& list) const;
  /// The masks' joint weight, 0 to 1, at each place. An empty list gives 1.
  void weigh(const MaskList& masks, const Places& places, std::span<float> weights,
             const Call& call = {}) const;

 private:
  struct Compiled;
  std::unique_ptr<const Compiled> compiled_;
};

/// The keys of a world file that Terrain reads.
std::vector<params::Param> terrain_keys();

/// Checks those keys against each other.
void check_terrain(const params::Value& file, const params::Fail& fail);

}  // namespace knoll::terrain
