// A noise as a layer or a mask: placed, then warped, then summed in octaves.
#include "terrain/noise/noise_source.hpp"

#include <memory>

#include "terrain/eval/arithmetic.hpp"
#include "terrain/eval/stack.hpp"
#include "terrain/noise/fractal.hpp"
#include "terrain/noise/placement.hpp"
#include "terrain/noise/warp.hpp"

namespace knoll::terrain {
namespace {

std::optional<std::uint64_t> seed_of(const NoiseType& type, const params::Value& settings,
                                     const Context& context, const std::string& role) {
  const bool is_as_in_engine = type.reach == NoiseType::Reach::plane && context.channel == 0 &&
                               context.world_seed_is_zero && settings["seed"].text == "0";
  if (is_as_in_engine) return std::nullopt;
  return context.seed_for(settings, type.name, role);
}

class PlacedNoise {
 public:
  PlacedNoise(const NoiseType& type, const params::Value& settings, const Context& context,
              const std::string& role)
      : placement_(settings, context.dims),
        warp_(settings["warp"], context.dims, context.seed_for(settings, "perlin", "warp"),
              settings["scale"].number()),
        fractal_(type, settings, context.dims, seed_of(type, settings, context, role),
                 settings["scale"].number()) {}

  Traits traits() const {
    Traits traits{.cost = 0.3, .suits_grids = placement_.keeps_grids()};
    traits.include(warp_.traits());
    traits.include(fractal_.traits());
    traits.effort.replace(0.3, Pace{placement_.is_identity() ? 0.1 : 0.3});
    if (!placement_.keeps_grids() || !warp_.is_none()) traits.effort.leave_grid();
    return traits;
  }

  void sample(const Block& block, const Field& out) const {
    // Once it has faded to its mean, it is the same wherever it is read.
    if (block.detail.hides(fractal_.traits().widest_m)) return fractal_.sample(block, out);
    if (placement_.is_identity()) return sample_warped(block, out);
    Scratch scratch;
    const Points placed = placement_.apply(scratch, block.points);
    sample_warped({placed, block.detail}, out);
    placement_.pull_back(out);
  }

 private:
  void sample_warped(const Block& block, const Field& out) const {
    if (warp_.is_none()) return fractal_.sample(block, out);
    Scratch scratch;
    const Shift shift = warp_.shift(scratch, block, out.axes);
    const Points warped(scratch, block.points, shift);
    fractal_.sample({warped, block.detail}, out);
    pull_back(out, shift);
  }

  Placement placement_;
  Warp warp_;
  Fractal fractal_;
};

}  // namespace

std::vector<SourceType> noise_sources(const std::string& role) {
  std::vector<params::Param> keys = fractal_keys();
  keys.push_back(warp_key());
  keys = params::joined(keys, placement_keys());
  std::vector<SourceType> sources;
  for (const NoiseType& type : noise_types()) {
    const auto compile = [&type, role](const params::Value& settings, const Context& context) {
      const auto noise = std::make_shared<const PlacedNoise>(type, settings, context, role);
      return Node{
          [noise](const Ground& ground, const Field& out) { noise->sample(ground.block(), out); },
          noise->traits()};
    };
    sources.push_back({type.name, type.help, params::joined(type.keys, keys), compile});
  }
  return sources;
}

}  // namespace knoll::terrain
