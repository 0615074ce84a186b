#include "terrain/terrain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstring>

#include "math/hash.hpp"
#include "math/mercator.hpp"
#include "params/fault.hpp"
#include "params/text.hpp"
#include "terrain/climate/climate.hpp"
#include "terrain/eval/crew.hpp"
#include "terrain/eval/patches.hpp"
#include "terrain/layer_list.hpp"
#include "terrain/layers/height_map.hpp"
#include "terrain/masks/field_measures.hpp"
#include "terrain/noise/noise.hpp"

namespace knoll::terrain {
namespace {

using namespace params;

/// Each slope mask, level or distortion may read the layers below it again, so nesting them
/// multiplies the work. This is about 0.1 ms a sample.
constexpr double greatest_cost = 50000;

/// Work of about a third of a millisecond. Any less is over before another thread has woken.
constexpr double least_shared_cost = 2e5;

Context context_of(const Value& file, const assets::Assets& assets, std::string_view seed) {
  return {.dims = file["surface"].text == "sphere" ? 3 : 2,
          .world_seed = math::hash_text(seed),
          .world_seed_is_zero = seed == "0",
          .sea_level = file["sea_level"].number(),
          .assets = &assets};
}

bool needs_climate(const Value& part) {
  if (part.kind == Kind::variant && part.text == "drainage") return true;
  if (part.kind == Kind::variant && part.text == "field") {
    return same_name(part["name"].text, "rain") || same_name(part["name"].text, "temperature");
  }
  return std::ranges::any_of(part.items, needs_climate);
}

/// The wind blows over the layers below the first one that needs it. Sets the context's climate.
std::unique_ptr<const Climate> add_climate(const Value& file, Context& context) {
  if (!file["climate"].given) return nullptr;
  Value layers = file["layers"];
  const auto is_user = [](const Value& layer) {
    return !layer["mute"].flag() && needs_climate(layer);
  };
  layers.items.erase(std::ranges::find_if(layers.items, is_user), layers.items.end());
  Context over = context;
  over.layers_below = layers.items;
  auto climate =
      std::make_unique<const Climate>(file["climate"], compile_layers(layers, context), over);
  context.climate = climate.get();
  context.climate_json = complete_json(file["climate"]);
  return climate;
}

Context above(const Stack& stack, Context context) {
  context.below_has_gullies = stack.traits().has_gullies;
  context.below_has_rivers = stack.has_rivers(stack.size());
  return context;
}

/// Copies a block's values to their places.
void store(const Patch& patch, const float* values, std::span<float> out) {
  patch.each_row([&](std::size_t from, std::size_t to, std::size_t count) {
    // The usual width is copied inline, as its size is known.
    if (count == lane_group) {
      std::memcpy(&out[to], values + from, lane_group * sizeof(float));
    } else {
      std::copy_n(values + from, count, &out[to]);
    }
  });
}

void store(const Patch& patch, const Painter::Paint& paint, const Samples& out) {
  const auto whole = [](float value) { return static_cast<std::int32_t>(value); };
  if (!out.materials.empty()) {
    patch.each_row([&](std::size_t from, std::size_t to, std::size_t count) {
      std::transform(paint.index + from, paint.index + from + count, &out.materials[to], whole);
    });
  }
  if (out.colors.empty()) return;
  Scratch scratch;
  const std::size_t points = padded(patch.width * patch.rows);
  auto* packed = scratch.array<std::int32_t>(points);
  each_point(points, [=, color = paint.color](std::size_t i) {
    const auto channel = [&](int k) { return whole(color[k][i] + 0.5F) << 8 * k; };
    packed[i] = channel(0) | channel(1) | channel(2);
  });
  static_assert(std::endian::native == std::endian::little);
  patch.each_row([=, colors = out.colors](std::size_t from, std::size_t to, std::size_t count) {
    // Whole words are quicker to copy, and each one's spare byte is overwritten by the next.
    auto* bytes = reinterpret_cast<std::byte*>(&colors[to]);
    for (const std::int32_t word : std::span(packed + from, count - 1)) {
      std::memcpy(bytes, &word, sizeof word);
      bytes += sizeof(Color);
    }
    std::memcpy(bytes, &packed[from + count - 1], sizeof(Color));
  });
}

void store(const Patch& patch, const std::uint8_t* bytes, std::size_t each,
           std::span<std::uint8_t> out) {
  patch.each_row([&](std::size_t from, std::size_t to, std::size_t count) {
    std::copy_n(bytes + from * each, count * each, &out[to * each]);
  });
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
      height_key("sea_level", "Water covers what lies below it.").otherwise("0"),
      layer_list(),
      climate_key(),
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
  Compiled(const Value& file, const assets::Assets& assets, std::string_view seed)
      : context(context_of(file, assets, seed)),
        range{file["range"].numbers[0], file["range"].numbers[1]},
        climate(add_climate(file, context)),
        stack(compile_layers(file["layers"], context)),
        painter(file["materials"], above(stack, context)) {
    context = above(stack, context);
    context.painter = &painter;
    stack.push(clamp_heights(static_cast<float>(range[0]), static_cast<float>(range[1])));
    painting.include(painter.traits());
    check_cost(stack.traits().cost, file["layers"]);
    check_cost(stack.cost_with(painting), file["materials"]);
  }

  /// Calls use(scratch, ground, patch) for each block, with the first `depth` steps read as
  /// `reader` asks. The calls may come from several threads at once, and may be repeated.
  template <class Use>
  void read(std::size_t depth, const Places& places, const Traits& reader, const Call& call,
            const Use& use) const {
    const Surface surface = context.dims == 3 ? Surface::sphere : Surface::plane;
    const Extent extent = context.below_has_rivers ? Extent::of(places, surface) : Extent{};
    using Cut = Patches::Cut;
    const bool suits_grids = stack.traits().suits_grids && reader.suits_grids;
    const Patches patches(places, surface,
                          context.below_has_rivers && !places.is_grid ? Cut::neighbourly
                          : suits_grids                               ? Cut::large
                                                                      : Cut::small);
    const double cost = (stack.traits().cost + reader.cost) * static_cast<double>(places.size());
    const auto worker = [&](const Call& own, const NextPart& next) {
      const Visit visit(own, extent);
      const PatchVisitor each = [&](const Block& block, const Patch& patch) {
        Scratch scratch;
        use(scratch,
            Ground(scratch, {stack, depth, visit}, block, reader, scratch.field(block.count(), 0)),
            patch);
      };
      while (const auto index = next()) patches.visit(*index, each);
    };
    share_parts({call.stop, call.regions, cost < least_shared_cost ? nullptr : call.crew},
                patches.count(), worker);
  }

  Context context;
  std::array<double, 2> range;
  std::unique_ptr<const Climate> climate;
  Stack stack;
  Painter painter;
  Traits heights_alone{.reads = {{}}};
  Traits painting = heights_alone;
};

Terrain::Terrain(const Value& file, const assets::Assets& assets, std::string_view seed)
    : compiled_(std::make_unique<const Compiled>(file, assets, seed)) {}

Terrain::~Terrain() = default;

Surface Terrain::surface() const {
  return compiled_->context.dims == 3 ? Surface::sphere : Surface::plane;
}

std::array<double, 2> Terrain::range() const { return compiled_->range; }

double Terrain::sea_level() const { return compiled_->context.sea_level; }

std::uint64_t Terrain::seed_hash() const { return compiled_->context.world_seed; }

const std::vector<Material>& Terrain::materials() const { return compiled_->painter.materials(); }

double Terrain::ground_scale(double z) const {
  return surface() == Surface::sphere ? math::sincos_latitude(z).cos : 1;
}

double Terrain::widest_scale(double north, double south) const {
  return ground_scale(std::min(std::max(north, 0.0), south));
}

Extent Terrain::extent(const std::array<double, 4>& bounds, double count, double footprint,
                       bool is_grid) const {
  const auto [west, north, east, south] = bounds;
  const double widest = widest_scale(north, south);
  return {count, footprint * ground_scale((north + south) / 2), (east - west) * widest,
          (south - north) * widest, is_grid};
}

Cost Terrain::cost(const Extent& extent, const Wanted& wanted) const {
  Traits reader = wanted.materials ? compiled_->painting : compiled_->heights_alone;
  for (const NamedField& field : wanted.fields) {
    reader.include(field_measure(field, compiled_->context).traits);
  }
  if (wanted.masks != nullptr) reader.include(wanted.masks->traits());
  const Stack& stack = compiled_->stack;
  const double placing = surface() == Surface::plane ? 0.3 : extent.is_grid ? 1.5 : 30;
  const double charts = compiled_->climate != nullptr ? compiled_->climate->cost(extent) : 0;
  return {stack.sampling_cost(stack.size(), reader, extent) + placing * extent.count,
          stack.setup_cost(stack.size(), extent) + stack.traits().effort.once + reader.effort.once +
              charts};
}

NamedField Terrain::field(std::string_view name, const std::string& pointer) const {
  try {
    NamedField field = field_named(name);
    field_measure(field, compiled_->context);
    if (field.is_height()) field.usual_range = range();
    return field;
  } catch (const InputError& error) {
    throw InputError(pointer, error.faults().front().cause);
  }
}

const Stack& Terrain::stack() const { return compiled_->stack; }

bool Terrain::has_rivers() const { return compiled_->context.below_has_rivers; }

void Terrain::sample(const Places& places, const Samples& out, const Call& call) const {
  const Compiled& compiled = *compiled_;
  std::vector<std::pair<Node, std::span<float>>> measures;
  for (const auto& [field, values] : out.fields) {
    measures.emplace_back(field_measure(field, compiled.context), values);
  }
  if (!out.river_cover.empty()) {
    measures.emplace_back(river_cover_measure(compiled.context), out.river_cover);
  }
  const bool paints = !out.materials.empty() || !out.colors.empty();
  Traits reader = paints || !out.weights.empty() ? compiled.painting : compiled.heights_alone;
  for (const auto& [measure, values] : measures) reader.include(measure.traits);
  const auto use = [&](Scratch& scratch, const Ground& ground, const Patch& patch) {
    if (!out.heights.empty()) store(patch, ground.at().value, out.heights);
    if (paints) store(patch, compiled.painter.paint(scratch, ground), out);
    if (!out.weights.empty()) {
      store(patch, compiled.painter.weights(scratch, ground), materials().size(), out.weights);
    }
    for (const auto& [measure, values] : measures) {
      const Field measured = scratch.field(ground.block().count(), 0);
      measure.run(ground, measured);
      store(patch, measured.value, values);
    }
  };
  compiled.read(compiled.stack.size(), places, reader, call, use);
}

std::vector<float> Terrain::heights(const Places& places, const Call& call) const {
  std::vector<float> heights(places.size());
  sample(places, {.heights = heights}, call);
  return heights;
}

std::vector<float> Terrain::values(const NamedField& field, const Places& places,
                                   const Call& call) const {
  std::vector<float> values(places.size());
  const FieldSamples wanted{field, values};
  sample(places, {.fields = {&wanted, 1}}, call);
  return values;
}

std::vector<float> Terrain::unclamped_heights(const Places& places, const Call& call) const {
  std::vector<float> heights(places.size());
  compiled_->read(compiled_->stack.size() - 1, places, compiled_->heights_alone, call,
                  [&](Scratch&, const Ground& ground, const Patch& patch) {
                    store(patch, ground.at().value, heights);
                  });
  return heights;
}

std::shared_ptr<const MaskList> Terrain::compile_masks(const Value& list) const {
  if (surface() == Surface::sphere) {
    refuse_engine_noises(list, [](const Value& part, std::string cause) {
      throw InputError({{part.line, part.pointer, std::move(cause)}});
    });
  }
  auto masks = std::make_shared<const MaskList>(list, compiled_->context);
  check_cost(compiled_->stack.cost_with(masks->traits()), list);
  return masks;
}

void Terrain::weigh(const MaskList& masks, const Places& places, std::span<float> weights,
                    const Call& call) const {
  compiled_->read(compiled_->stack.size(), places, masks.traits(), call,
                  [&](Scratch& scratch, const Ground& ground, const Patch& patch) {
                    const Field weight = scratch.field(ground.block().count(), 0);
                    masks.weigh(ground, weight);
                    store(patch, weight.value, weights);
                  });
}

}  // namespace knoll::terrain
