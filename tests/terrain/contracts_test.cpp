// What a step may rely on, and what happens when it does not keep to what it declared.
#include <numeric>

#include "terrain/eval/arithmetic.hpp"
#include "terrain/eval/patches.hpp"
#include "terrain/eval/stack.hpp"
#include "terrain/layer_list.hpp"
#include "tests/terrain/sampling.hpp"

namespace knoll::test {
namespace {

using namespace terrain;

const std::string hills = R"({"type": "perlin", "amplitude": 100, "fractal": {"type": "fbm"}})";

/// Runs one step over a ground that has fine detail.
void run_step(const Node& step, const Call& call = {}) {
  Stack stack;
  stack.push({[](const Ground&, const Field& out) { fill(out, 1); }, {.whole_at_m = 1}});
  stack.push(step);
  const std::vector<double> positions = axis(0, 1, 64);
  each_patch(Places::grid(positions, positions, 0), Surface::plane, false,
             [&](const Block& block, const Patch&) {
               Scratch scratch;
               stack.sample(Visit(call, {}), 2, block, scratch.field(block.count(), 0));
             });
}

TEST(Scratch, HoldsArraysLargerThanAPage) {
  Scratch scratch;
  constexpr std::size_t count = 512 * 512;
  const std::array arrays = {scratch.array(count), scratch.array(count)};
  for (float* values : arrays) std::fill_n(values, count, values == arrays[0] ? 1 : 2);
  EXPECT_EQ(std::accumulate(arrays[0], arrays[0] + count, 0.0), count);
  EXPECT_EQ(std::accumulate(arrays[1], arrays[1] + count, 0.0), 2 * count);
}

TEST(Ground, RefusesReadsThatWereNotDeclared) {
  const auto reading = [](double scale_m, const std::vector<Read>& declared) {
    run_step({[=](const Ground& ground, const Field&) { ground.with_gradient(scale_m); },
              {.reads = declared}});
  };
  EXPECT_NO_THROW(reading(50, {{50, true}}));
  EXPECT_THROW(reading(50, {{0, true}}), std::logic_error);
  EXPECT_THROW(reading(0, {{50, true}}), std::logic_error);
  EXPECT_THROW(reading(50, {{50, false}}), std::logic_error);
}

TEST(Call, StopsSamplingAtTheNextStep) {
  std::stop_source source;
  int runs = 0;
  const Node step{[&](const Ground&, const Field&) { runs += source.request_stop() ? 1 : 100; },
                  {}};
  EXPECT_THROW(run_step(step, {source.get_token()}), cache::Stopped);
  EXPECT_EQ(runs, 1);
}

TEST(Regions, SurviveEditsAboveTheirLayerButNotBelow) {
  RegionCache regions(1 << 20);
  const auto sample = [&](const std::string& layers, const std::string& seed = "0") {
    const std::vector<double> here = {0};
    Sampled(layers, "", seed).terrain().heights(Places::grid(here, here, 0), {{}, &regions});
    return regions.usage().entries;
  };
  const std::string flooded = hills + R"(, {"type": "flood"})";
  EXPECT_EQ(sample(flooded), 1U);
  EXPECT_EQ(sample(flooded + R"(, {"type": "terrace"})"), 1U);
  EXPECT_EQ(sample(flooded, "1"), 2U);
  EXPECT_EQ(sample(R"({"type": "constant", "value": 1},)" + flooded), 3U);
}

TEST(Cost, CountsASurveyOnceHoweverFewTheSamples) {
  const Extent point = Extent::grid(1, 1, 1, 0);
  const Cost plain = Sampled(hills).terrain().cost(point);
  EXPECT_EQ(plain.setup, 0);
  for (const std::string& layers :
       {hills + R"(, {"type": "flood"})",
        R"({"type": "group", "layers": [)" + hills + R"(, {"type": "flood"}]})"}) {
    const Cost flooded = Sampled(layers).terrain().cost(point);
    EXPECT_GT(flooded.setup, 1000 * plain.sampling);
    EXPECT_EQ(Sampled(layers).terrain().cost(Extent::grid(500, 500, 1, 0)).setup, flooded.setup);
  }
}

TEST(Extent, SeesThatClustersLeaveTheGroundBetweenThemEmpty) {
  std::vector<double> x = scattered(1000, 2000, 1);
  const std::vector<double> z = scattered(1000, 2000, 2);
  for (std::size_t i = 0; i < x.size(); i += 2) x[i] += 5e6;
  // Two squares of 1 km touch about 2 x 11 x 11 squares of 100 m.
  const double squares = Extent::of(Places::points(x, z, 0), Surface::plane).squares(100, 0);
  EXPECT_GT(squares, 200);
  EXPECT_LT(squares, 600);
  EXPECT_EQ(Extent::grid(11, 21, 100, 0).squares(100, 0), 11 * 21);
}

/// Erosion picks its algorithm by this, so a change would move the heights of stored worlds.
TEST(Smoothness, OfEachReleasedKindOfLayerIsPinned) {
  const std::vector<std::pair<std::string, bool>> pinned = {
      {R"("type": "perlin")", true},
      {R"("type": "simplex")", true},
      {R"("type": "value")", true},
      {R"("type": "gabor")", false},
      {R"("type": "wave")", true},
      {R"("type": "phasor")", false},
      {R"("type": "ridged")", false},
      {R"("type": "billow")", false},
      {R"("type": "worley")", false},
      {R"("type": "voronoi")", false},
      {R"("type": "white")", false},
      {R"("type": "roblox")", false},
      {R"("type": "unity")", false},
      {R"("type": "constant")", true},
      {R"("type": "mountain")", true},
      {R"("type": "lake", "profile": "cone")", false},
      {R"("type": "remap")", true},
      {R"("type": "remap", "clamp": true)", false},
      {R"("type": "clamp")", false},
      {R"("type": "terrace")", true},
      {R"("type": "quantize")", false},
      {R"("type": "flood")", true},
      {R"("type": "erosion")", true},
      {R"("type": "perlin", "blend": "max")", false},
      {R"("type": "perlin", "blend": "distort")", true},
      {R"("type": "perlin", "fractal": {"type": "ridged"})", false},
      {R"("type": "perlin", "fractal": {"type": "damped"})", false},
      {R"("type": "curve", "points": [[0, 0], [1, 2]])", false},
      {R"("type": "curve", "points": [[0, 0], [1, 2]], "smooth": true)", true},
      {R"("type": "constant", "mask": [{"type": "height", "min": 0}])", false},
      {R"("type": "constant", "mask": [{"type": "height", "min": 0, "falloff": 1}])", true},
      {R"("type": "constant", "mask": [{"type": "slope", "min": 0, "falloff": 1}])", false},
      {R"("type": "constant", "mask": [{"type": "latitude", "min": 0, "falloff": 1}])", true}};
  for (const auto& [layer, is_smooth] : pinned) {
    const world::Definition file(R"({"layers": [{)" + layer + "}]}");
    EXPECT_EQ(compile_layers(file.values()["layers"], {}).traits().is_smooth, is_smooth) << layer;
  }
}

}  // namespace
}  // namespace knoll::test
