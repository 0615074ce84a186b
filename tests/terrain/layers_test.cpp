// What each key of a layer, mask and material means, against its formula.
#include <gmock/gmock.h>

#include <algorithm>
#include <functional>

#include "tests/terrain/sampling.hpp"

namespace knoll::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

std::string perlin(const std::string& more = "", int amplitude = 100) {
  return R"({"type": "perlin", "amplitude": )" + std::to_string(amplitude) +
         (more.empty() ? "" : ", " + more) + "}";
}

const std::string rough = perlin(R"("fractal": {"type": "fbm", "octaves": 8})");
/// Rises by one metre in two toward the origin, from 1000 m out.
const std::string cone =
    R"({"type": "mountain", "profile": "cone", "radius": 1000, "height": 500})";

std::string fault_of(const std::string& layers, const std::string& rest = "") {
  try {
    const Sampled world(layers, rest);
  } catch (const params::InputError& error) {
    return error.what();
  }
  return "accepted";
}

float filtered(double height, const std::string& filter) {
  return Sampled(R"({"type": "constant", "value": )" + std::to_string(height) + "}," + filter)
      .at(0, 0);
}

/// The masks' weight at a point on the cone.
double weight(const std::string& masks, double x, double z) {
  return (Sampled(cone + R"(, {"type": "constant", "value": 1000, "mask": [)" + masks + "]}")
              .at(x, z) -
          Sampled(cone).at(x, z)) /
         1000;
}

TEST(Layers, BlendsFollowTheFormula) {
  const std::vector<std::pair<std::string, std::function<double(double, double)>>> blends = {
      {"add", std::plus{}},
      {"subtract", std::minus{}},
      {"multiply", std::multiplies{}},
      {"min", [](double a, double b) { return std::min(a, b); }},
      {"max", [](double a, double b) { return std::max(a, b); }},
      {"replace", [](double, double b) { return b; }}};
  const Heights below = Sampled(perlin()).scatter(1e5, 200);
  const Heights layer = Sampled(perlin(R"("seed": 1)")).scatter(1e5, 200);
  for (const auto& [name, blend] : blends) {
    const Heights result =
        Sampled(perlin() + "," + perlin(R"("seed": 1, "opacity": 0.25, "blend": ")" + name + '"'))
            .scatter(1e5, 200);
    for (std::size_t i = 0; i < result.size(); ++i) {
      ASSERT_NEAR(result[i], below[i] + 0.25 * (blend(below[i], layer[i]) - below[i]), 1e-3)
          << name;
    }
  }
}

TEST(Layers, ADistortionReadsTheGroundElsewhere) {
  const Sampled ground(rough);
  const Sampled pushed(
      rough +
      R"(, {"type": "constant", "value": 80, "opacity": 0.5, "blend": "directional_distort", "direction": 90})");
  EXPECT_EQ(pushed.at(10, 20), ground.at(10, 60));
  // On a cone, a change of height measures the displacement toward its centre.
  const Sampled shaken(cone + "," + perlin(R"("blend": "distort", "frequency": 0.05)", 20));
  for (const auto& [x, z] : {std::pair{500, 0}, {0, 500}}) {
    const Heights change =
        difference(shaken.scatter(100, 500, 0, x, z), Sampled(cone).scatter(100, 500, 0, x, z));
    EXPECT_NEAR(std::sqrt(moment(change, 2)), 0.5 * 20 * 0.3, 0.8);
  }
}

TEST(Layers, PlacementFollowsTheFormula) {
  const std::string warp = R"("warp": {"mode": "recursive"})";
  const Sampled placed(
      perlin(warp + R"(, "offset": [100, -50], "anchor": [700, 300], "rotation": 30, "scale": 2)"));
  const double x = (1234 - 100 - 700) / 2.0;
  const double z = (-987 + 50 - 300) / 2.0;
  const double cos = std::sqrt(0.75);
  EXPECT_NEAR(placed.at(1234, -987),
              Sampled(perlin(warp)).at(700 + cos * x + 0.5 * z, 300 - 0.5 * x + cos * z), 1e-3);
}

TEST(Layers, AddingALayerOrAnOctaveMovesNothingElse) {
  const std::string other = R"({"type": "value", "amplitude": 9})";
  EXPECT_NEAR(Sampled(other + "," + perlin()).at(5, 6),
              Sampled(other).at(5, 6) + Sampled(perlin()).at(5, 6), 1e-4);
  const auto octaves = [](const std::string& keys) {
    return Sampled(perlin(R"("fractal": {"type": "fbm", )" + keys + "}")).scatter(1e5, 500);
  };
  EXPECT_LE(largest(difference(octaves(R"("octaves": 4)"), octaves(R"("octaves": 3)"))), 12.5);
  EXPECT_NEAR(octaves(R"("octaves": 3, "normalize": true)")[0] * 1.75,
              octaves(R"("octaves": 3)")[0], 1e-4);
}

TEST(Layers, AnOctaveFadesBetweenTwoFootprintsAndOne) {
  const Sampled cells(perlin());
  EXPECT_EQ(cells.at(5, 6, 499), cells.at(5, 6));
  EXPECT_NEAR(cells.at(5, 6, 1000 / 1.5), cells.at(5, 6) / 2, 1e-3);
  EXPECT_EQ(cells.at(5, 6, 1001), 0);
  const Sampled waves(R"({"type": "wave"})");
  EXPECT_EQ(waves.at(5, 6, 249), waves.at(5, 6));
  EXPECT_EQ(waves.at(5, 6, 501), 0);
}

TEST(Layers, ALevelActsOnCoarseGroundAndPutsTheDetailBack) {
  const Sampled ground(rough);
  const Sampled flattened(
      rough + R"(, {"type": "constant", "blend": "replace", "value": 7, "level": 200})");
  EXPECT_NEAR(flattened.at(5, 6), 7 + ground.at(5, 6) - ground.at(5, 6, 200), 1e-4);
  EXPECT_NEAR(flattened.at(5, 6, 300), 7, 1e-4);
}

TEST(Layers, AGroupHasAGroundOfItsOwnAndAMutedLayerIsLeftOut) {
  EXPECT_EQ(filtered(100, R"({"type": "group", "layers": [{"type": "constant", "value": 9},
      {"type": "clamp", "max": 5}, {"type": "constant", "value": 1, "mute": true}]})"),
            105);
}

TEST(Filters, MapHeightsAsDescribed) {
  EXPECT_EQ(filtered(30, R"({"type": "remap", "from": [10, 20], "to": [100, 0]})"), -100);
  EXPECT_EQ(filtered(30, R"({"type": "remap", "from": [10, 20], "to": [100, 0], "clamp": true})"),
            0);
  EXPECT_EQ(filtered(30, R"({"type": "clamp", "min": 40})"), 40);
  EXPECT_EQ(filtered(30, R"({"type": "curve", "points": [[0, 0], [20, 10], [60, 90]]})"), 30);
  EXPECT_EQ(filtered(70, R"({"type": "curve", "points": [[0, 0], [20, 10], [60, 90]]})"), 90);
  EXPECT_EQ(filtered(16, R"({"type": "curve", "smooth": true, "points": [[0, 0], [64, 32]]})"), 5);
  EXPECT_EQ(filtered(-26, R"({"type": "quantize", "step": 10})"), -30);
  EXPECT_EQ(filtered(-21, R"({"type": "quantize", "step": 10, "mode": "floor"})"), -30);
  EXPECT_EQ(filtered(21, R"({"type": "quantize", "step": 10, "mode": "ceil", "base": 2})"), 22);
  EXPECT_NEAR(filtered(130, R"({"type": "terrace", "sharpness": 0.9})"), 100, 1e-3);
  EXPECT_NEAR(filtered(130, R"({"type": "terrace", "sharpness": 0})"), 130, 1e-3);
}

TEST(Filters, AFloodLeavesTheAskedShareDry) {
  for (const std::string& surface : {std::string(), on_sphere}) {
    const Heights heights =
        Sampled(perlin() + R"(, {"type": "flood", "land": 0.2})", surface).scatter(1e6, 10000);
    EXPECT_NEAR(std::ranges::count_if(heights, [](float height) { return height > 0; }), 2000, 250);
  }
}

TEST(Erosion, TheSlopeFieldFollowsTheHeightsOfItsGullies) {
  for (const std::string& surface : {std::string(), on_sphere}) {
    const Sampled world(R"({"type": "perlin", "frequency": 3e-4, "amplitude": 1500},
                           {"type": "erosion", "strength": 0.4})",
                        surface);
    const Heights slopes = world.terrain().values(
        world.terrain().field("slope"), Places::grid(axis(0, 70, 30), axis(0, 70, 30), 0));
    const auto rise = [&](double east, double south) {
      return difference(world.square(east, south, 70, 30), world.square(-east, -south, 70, 30));
    };
    const Heights east = rise(0.25, 0);
    const Heights south = rise(0, 0.25);
    double error = 0;
    for (std::size_t i = 0; i < slopes.size(); ++i) {
      error += std::abs(std::atan(2 * std::hypot(east[i], south[i])) * 180 / M_PI - slopes[i]);
    }
    EXPECT_LT(error / static_cast<double>(slopes.size()), 1) << surface;
  }
}

TEST(Erosion, CutsGulliesDownhillAndLeavesFlatsAlone) {
  const std::string peak =
      R"({"type": "mountain", "profile": "cone", "radius": 20000, "height": 9000})";
  for (const std::string& surface : {std::string(), on_sphere}) {
    const Sampled bare(peak, surface);
    const Sampled eroded(peak + R"(, {"type": "erosion", "scale": 500, "octaves": 1})", surface);
    const auto cut = [&](double x, double z) {
      return difference(eroded.scatter(3000, 2000, 0, 12000 + x, z),
                        bare.scatter(3000, 2000, 0, 12000 + x, z));
    };
    EXPECT_NEAR(largest(cut(0, 0)), 0.22 * 500 / 4, 1);
    EXPECT_GT(moment(difference(cut(0, 20), cut(0, 0)), 2),
              4 * moment(difference(cut(20, 0), cut(0, 0)), 2));
    EXPECT_EQ(eroded.at(25000, 0), 0);
  }
}

TEST(Masks, MeasureTheGround) {
  EXPECT_NEAR(weight(R"({"type": "height", "min": 300, "max": 400, "falloff": 100})", 500, 0), 0.5,
              1e-5);
  EXPECT_NEAR(weight(R"({"type": "height", "min": 300, "max": 400})", 400, 0), 1, 1e-5);
  EXPECT_NEAR(weight(R"({"type": "height", "min": 300, "invert": true, "strength": 0.3})", 401, 0),
              0.3, 1e-5);
  EXPECT_NEAR(weight(R"({"type": "slope", "min": 26.56, "max": 26.57})", 300, 400), 1, 1e-5);
  EXPECT_NEAR(weight(R"({"type": "slope", "min": 27})", 300, 400), 0, 1e-5);
  EXPECT_NEAR(weight(R"({"type": "aspect", "min": 89, "max": 91})", 500, 0), 1, 1e-5);
  EXPECT_NEAR(weight(R"({"type": "aspect", "min": 315, "max": 45})", -100, -500), 1, 1e-5);
  EXPECT_NEAR(weight(R"({"type": "aspect", "min": 315, "max": 45})", 0, 500), 0, 1e-5);
  EXPECT_EQ(weight(R"({"type": "aspect", "min": 315, "max": 45})", 0, 5000), 0);
  EXPECT_NEAR(weight(R"({"type": "curvature", "min": 4.99, "max": 5.01})", 0, 0), 1, 1e-5);
  EXPECT_NEAR(weight(R"({"type": "curvature", "max": -1})", 1000, 0), 1, 1e-5);
}

TEST(Masks, CombineWithThoseBefore) {
  for (const auto& [name, expected] :
       {std::pair{"multiply", 0.48}, {"add", 1.0}, {"subtract", 0.2}, {"min", 0.6}, {"max", 0.8}}) {
    EXPECT_NEAR(
        weight(
            std::string(
                R"({"type": "height", "strength": 0.8}, {"type": "height", "strength": 0.6, "combine": ")") +
                name + "\"}",
            0, 0),
        expected, 1e-5);
  }
}

TEST(Masks, SlopeStaysPutAtFootprintsFinerThanItsScale) {
  const auto shown = [](double footprint) {
    const Sampled world(
        rough +
        R"(, {"type": "constant", "value": 4096, "mask": [{"type": "slope", "min": 6, "scale": 100}]})");
    Heights marks = world.scatter(1e5, 500, footprint);
    for (float& mark : marks) mark = mark > 2000 ? 1 : 0;
    return marks;
  };
  EXPECT_EQ(shown(0), shown(90));
  EXPECT_NE(shown(0), shown(400));
}

TEST(Materials, LaterOnesPaintOverEarlierOnes) {
  const Sampled world(cone, R"("materials": [
      {"name": "low", "color": "#f00", "mask": [{"type": "height", "min": 100}]},
      {"name": "high", "color": "#00f", "mask": [{"type": "height", "min": 400, "falloff": 100}]}],)");
  const std::vector<double> x = {0, 300, 600, 900};
  std::vector<std::uint8_t> indices(4);
  std::vector<params::Color> colors(4);
  world.terrain().sample(Places::grid(x, axis(0, 1, 1), 0),
                         {.materials = indices, .colors = colors});
  EXPECT_THAT(indices, ::testing::ElementsAre(1, 1, 0, 2));
  EXPECT_EQ(colors[1], (params::Color{128, 0, 128}));
  EXPECT_EQ(world.terrain().materials().at(2).name, "ground");
}

TEST(WorldFiles, FaultsBetweenKeysAreReportedWithTheRest) {
  EXPECT_THAT(fault_of(R"({"type": "clamp", "min": 5, "max": 1},
      {"type": "unity", "fractal": {"octaves": 4}, "warp": {"amplitude": 5}},
      {"type": "curve", "points": [[1, 0], [0, 1]], "opacty": 1},
      {"type": "remap", "from": [1, 1]})",
                       on_sphere),
              AllOf(HasSubstr("line 1: /layers/0/min: must not be above max"),
                    HasSubstr("line 2: /layers/1: unity noise is flat"),
                    HasSubstr("/layers/1/fractal/octaves: has no effect"),
                    HasSubstr("/layers/1/warp/amplitude: has no effect"),
                    HasSubstr("line 3: /layers/2/points/1:"),
                    HasSubstr(R"(did you mean "opacity"?)"), HasSubstr("line 4: /layers/3/from:")));
}

TEST(WorldFiles, WhatIsOverTheLimitsIsRefused) {
  const auto repeated = [](const std::string& layer, int count) {
    std::string layers = rough;
    for (int i = 0; i < count; ++i) layers += "," + layer;
    return layers;
  };
  EXPECT_EQ(fault_of(repeated(perlin(), 63)), "accepted");
  EXPECT_THAT(fault_of(repeated(perlin(), 64)), HasSubstr("at most 64"));
  EXPECT_THAT(fault_of(repeated(R"({"type": "group", "layers": [{"type": "constant"}]})", 40)),
              HasSubstr("limit of 64"));
  EXPECT_THAT(fault_of(repeated(R"({"type": "constant", "mask": [{"type": "curvature"}]})", 40)),
              HasSubstr("/layers: would cost"));
}

}  // namespace
}  // namespace knoll::test
