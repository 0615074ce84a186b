#include "terrain/terrain.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "math/hash.hpp"
#include "math/mercator.hpp"
#include "params/fault.hpp"
#include "terrain/eval/patches.hpp"
#include "terrain/layer_list.hpp"
#include "terrain/layers/height_map.hpp"
#include "terrain/masks/materials.hpp"
#include "terrain/noise/noise.hpp"

namespace knoll::terrain {
namespace {

using namespace params;

/// Each slope mask, level or distortion may read the layers below it again, so nesting them
/// multiplies the work. This is about 0.1 ms a sample.
constexpr double greatest_cost = 50000;

Context context_of(const Value& file, std::string_view seed) {
  return {.dims = file["surface"].text == "sphere" ? 3 : 2,
          .world_seed = math::hash_text(seed),
          .world_seed_is_zero = seed == "0"};
}

void check_cost(double cost, const Value& part) {
  if (cost <= greatest_cost) return;
  throw InputError(
      {{part.line, part.pointer,
        fmt::format("would cost {:.3g} octaves of noise a sample, over the limit of {}; "
                    "each level, erosion or slope, aspect or curvature mask reads the "
                    "layers below it again",
                    cost, greatest_cost)}});
}

void refuse_engine_noises(const Value& part, const Fail& fail) {
  const NoiseType* noise = part.kind == Kind::variant ? find_noise_type(part.text) : nullptr;
  if (noise != nullptr && noise->reach == NoiseType::Reach::plane) {
    fail(part, fmt::format(R"({} noise is flat: use "surface": "plane", or perlin)", part.text));
  }
  for (const Value& item : part.items) refuse_engine_noises(item, fail);
}

}  // namespace

std::vector<Param> terrain_keys() {
  return {
      choice("surface", {"plane", "sphere"}, "An endless plane, or a globe the size of the Earth.")
          .otherwise("plane"),
      numbers("range", 2, -1e7, 1e7, "Heights are clamped to it, and grey formats span it.")
          .ascending()
          .otherwise("-10000,10000")
          .in("m")
          .usually(-10000, 10000),
      height_key("sea_level", "Water covers what lies below it.").otherwise("0"), layer_list(),
      material_list()};
}

void check_terrain(const Value& file, const Fail& fail) {
  if (file["surface"].text == "sphere") refuse_engine_noises(file, fail);
  std::size_t layers = 0;
  for (const Value& layer : file["layers"].items) {
    layers += 1 + (layer.text == "group" ? layer["layers"].items.size() : 0);
  }
  if (layers > most_layers) {
    fail(file["layers"], fmt::format("holds {} layers with those in groups, over the limit of {}",
                                     layers, most_layers));
  }
}

struct Terrain::Compiled {
  Compiled(const Value& file, std::string_view seed)
      : context(context_of(file, seed)),
        range{file["range"].numbers[0], file["range"].numbers[1]},
        sea_level(file["sea_level"].number()),
        stack(compile_layers(file["layers"], context)),
        painter(file["materials"], context) {
    stack.push(clamp_heights(static_cast<float>(range[0]), static_cast<float>(range[1])));
    painting.include(painter.traits());
    check_cost(stack.traits().cost, file["layers"]);
    check_cost(stack.cost_with(painting), file["materials"]);
  }

  /// Calls use(scratch, ground, patch) for each block, with the ground read as `reader` asks.
  template <class Use>
  void read(const Places& places, const Traits& reader, const Use& use) const {
    const Surface surface = context.dims == 3 ? Surface::sphere : Surface::plane;
    const bool large = stack.traits().suits_grids && reader.suits_grids;
    each_patch(places, surface, large, [&](const Block& block, const Patch& patch) {
      Scratch scratch;
      const Ground ground(scratch, stack, stack.size(), block, reader.reads,
                          scratch.field(block.count(), 0));
      use(scratch, ground, patch);
    });
  }

  Context context;
  std::array<double, 2> range;
  double sea_level;
  Stack stack;
  Painter painter;
  Traits heights_alone{.reads = {{}}};
  Traits painting = heights_alone;
};

Terrain::Terrain(const Value& file, std::string_view seed)
    : compiled_(std::make_unique<const Compiled>(file, seed)) {}

Terrain::~Terrain() = default;

Surface Terrain::surface() const {
  return compiled_->context.dims == 3 ? Surface::sphere : Surface::plane;
}

std::array<double, 2> Terrain::range() const { return compiled_->range; }

double Terrain::sea_level() const { return compiled_->sea_level; }

std::uint64_t Terrain::seed_hash() const { return compiled_->context.world_seed; }

const std::vector<Material>& Terrain::materials() const { return compiled_->painter.materials(); }

double Terrain::ground_scale(double z) const {
  return surface() == Surface::sphere ? math::sincos_latitude(z).cos : 1;
}

double Terrain::cost(bool with_materials) const {
  return compiled_->stack.cost_with(with_materials ? compiled_->painting
                                                   : compiled_->heights_alone);
}

void Terrain::sample(const Places& places, const Samples& out) const {
  const bool paints = !out.materials.empty() || !out.colors.empty();
  const Traits& reader = paints ? compiled_->painting : compiled_->heights_alone;
  compiled_->read(places, reader, [&](Scratch& scratch, const Ground& ground, const Patch& patch) {
    const float* heights = ground.at().value;
    const Painter::Paint paint =
        paints ? compiled_->painter.paint(scratch, ground) : Painter::Paint{};
    const auto byte = [](float value) { return static_cast<std::uint8_t>(value); };
    patch.each_row([&](std::size_t from, std::size_t to, std::size_t count) {
      if (!out.heights.empty()) std::copy_n(heights + from, count, &out.heights[to]);
      if (!out.materials.empty()) {
        std::transform(paint.index + from, paint.index + from + count, &out.materials[to], byte);
      }
      if (out.colors.empty()) return;
      for (std::size_t i = 0; i < count; ++i) {
        const auto channel = [&](int k) { return byte(paint.color[k][from + i] + 0.5F); };
        out.colors[to + i] = {channel(0), channel(1), channel(2)};
      }
    });
  });
}

std::vector<float> Terrain::heights(const Places& places) const {
  std::vector<float> heights(places.size());
  sample(places, {.heights = heights});
  return heights;
}

std::shared_ptr<const MaskList> Terrain::compile_masks(const Value& list) const {
  auto masks = std::make_shared<const MaskList>(list, compiled_->context);
  check_cost(cost(*masks), list);
  return masks;
}

double Terrain::cost(const MaskList& masks) const {
  return compiled_->stack.cost_with(masks.traits());
}

void Terrain::weigh(const MaskList& masks, const Places& places, std::span<float> weights) const {
  compiled_->read(places, masks.traits(),
                  [&](Scratch& scratch, const Ground& ground, const Patch& patch) {
                    const Field weight = scratch.field(ground.block().count(), 0);
                    masks.weigh(ground, weight);
                    patch.each_row([&](std::size_t from, std::size_t to, std::size_t count) {
                      std::copy_n(weight.value + from, count, &weights[to]);
                    });
                  });
}

}  // namespace knoll::terrain
