// The properties that tell each noise from something that only resembles it.
#include <algorithm>
#include <complex>
#include <numeric>

#include "terrain/noise/engine_noise.hpp"
#include "tests/terrain/sampling.hpp"

namespace knoll::test {
namespace {

constexpr int side = 128;
using Line = std::vector<std::complex<double>>;

Line fourier(const Line& values) {
  const std::size_t half = values.size() / 2;
  if (half == 0) return values;
  std::array<Line, 2> parts;
  for (std::size_t i = 0; i < values.size(); ++i) parts[i % 2].push_back(values[i]);
  const Line even = fourier(parts[0]);
  const Line odd = fourier(parts[1]);
  Line out(values.size());
  for (std::size_t k = 0; k < half; ++k) {
    const auto turned =
        odd[k] * std::polar(1.0, -M_PI * static_cast<double>(k) / static_cast<double>(half));
    out[k] = even[k] + turned;
    out[k + half] = even[k] - turned;
  }
  return out;
}

/// The share of power at frequencies, in waves a metre, where is_inside(east, south).
template <class IsInside>
double power_share(const std::string& layer, const IsInside& is_inside) {
  constexpr double step = 0.25;
  const Heights heights = Sampled(layer).square(0, 0, step, side);
  const auto window = [](int i) { return std::sin(M_PI * (i + 0.5) / side); };
  const auto frequency = [](int k) { return (k < side / 2 ? k : k - side) / (side * step); };
  std::vector<Line> columns(side);
  for (int row = 0; row < side; ++row) {
    Line line;
    for (int i = 0; i < side; ++i)
      line.emplace_back(heights[row * side + i] * window(i) * window(row));
    line = fourier(line);
    for (int k = 0; k < side; ++k) columns[k].push_back(line[k]);
  }
  double inside = 0;
  double total = 0;
  for (int k = 0; k < side; ++k) {
    const Line spectrum = fourier(columns[k]);
    for (int j = 0; j < side; ++j) {
      total += std::norm(spectrum[j]);
      inside += is_inside(frequency(k), frequency(j)) ? std::norm(spectrum[j]) : 0;
    }
  }
  return inside / total;
}

TEST(Signature, GaborPowerLiesInTwoGaussianLobes) {
  const auto in_lobes = [](double east, double south) {
    return std::hypot(std::abs(east) - 1, south) < 0.5 / std::sqrt(M_PI);
  };
  EXPECT_NEAR(power_share(R"({"type": "gabor", "frequency": 1, "spread": 0})", in_lobes), 0.86,
              0.04);
  EXPECT_LT(power_share(R"({"type": "gabor", "frequency": 1, "spread": 1})", in_lobes), 0.25);
  EXPECT_LT(power_share(R"({"type": "perlin", "frequency": 1.3})", in_lobes), 0.25);
}

TEST(Signature, PhasorHasASinesMomentsAndEvenContrast) {
  const Sampled world(R"({"type": "phasor", "frequency": 1, "spread": 0.2})");
  const Heights values = world.scatter(1e4, 30000);
  EXPECT_NEAR(moment(values, 2), 0.5, 0.01);
  EXPECT_NEAR(moment(values, 4) / std::pow(moment(values, 2), 2), 1.5, 0.03);
  for (int patch = 0; patch < 50; ++patch)
    EXPECT_GT(largest(world.square(patch * 9.0, 0, 0.1, 16)), 0.98);
}

TEST(Signature, WavePowerLiesInARing) {
  const std::string wave = R"({"type": "wave", "frequency": 1})";
  EXPECT_NEAR(moment(Sampled(wave).scatter(1e4, 30000), 2), 0.28, 0.01);
  EXPECT_GT(
      power_share(wave, [](double east,
                           double south) { return std::abs(std::hypot(east, south) - 1) < 0.5; }),
      0.97);
}

TEST(Signature, RidgedFractalKeepsItsDetailOnTheRidges) {
  const auto ratio = [](const std::string& keys) {
    const auto octaves = [&](const std::string& count) {
      return Sampled(R"({"type": "perlin", "fractal": {"type": "ridged", )" + keys +
                     R"("octaves": )" + count + "}}")
          .scatter(1e6, 20000);
    };
    const Heights first = octaves("1");
    const Heights detail = difference(octaves("6"), first);
    Heights sorted = first;
    std::ranges::sort(sorted);
    Heights ridges;
    Heights valleys;
    for (std::size_t i = 0; i < first.size(); ++i) {
      if (first[i] > sorted[16000]) ridges.push_back(detail[i]);
      if (first[i] < sorted[4000]) valleys.push_back(detail[i]);
    }
    return std::sqrt(moment(ridges, 2) / moment(valleys, 2));
  };
  EXPECT_GT(ratio(""), 3);
  EXPECT_NEAR(ratio(R"("fine_detail": 1,)"), 1, 0.06);
}

TEST(Signature, DampedFractalIsSmoothWhereItIsSteep) {
  const Sampled first(R"({"type": "perlin"})");
  const Heights base = first.scatter(1e6, 8000);
  const Heights east = difference(first.scatter(1e6, 8000, 0, 1, 0), base);
  const Heights south = difference(first.scatter(1e6, 8000, 0, 0, 1), base);
  const auto second = [&](const std::string& kind) {
    return difference(
        Sampled(R"({"type": "perlin", "fractal": {"octaves": 2, "type": ")" + kind + "\"}}")
            .scatter(1e6, 8000),
        base);
  };
  const Heights plain = second("fbm");
  const Heights damped = second("damped");
  for (std::size_t i = 0; i < base.size(); ++i) {
    ASSERT_NEAR(damped[i], plain[i] / (1 + 1e6 * (east[i] * east[i] + south[i] * south[i])), 0.004);
  }
}

TEST(Signature, VoronoiDistancesHaveAGradientOfOne) {
  for (const std::string output : {"f1", "edge"}) {
    const Sampled world(R"({"type": "voronoi", "amplitude": 1000, "output": ")" + output + "\"}");
    const Heights here = world.scatter(1e6, 20000);
    const Heights east = difference(world.scatter(1e6, 20000, 0, 0.2, 0), here);
    const Heights south = difference(world.scatter(1e6, 20000, 0, 0, 0.2), here);
    int unit = 0;
    for (std::size_t i = 0; i < here.size(); ++i)
      unit += std::abs(std::hypot(east[i], south[i]) / 0.2 - 1) < 0.01 ? 1 : 0;
    EXPECT_GT(unit, 19850) << output;
  }
}

/// A distance changes no faster than the point moves, unless the search missed a site.
TEST(Signature, TheSiteSearchNeverMisses) {
  for (const std::string keys : {R"("type": "voronoi")", R"("type": "voronoi", "output": "edge")",
                                 R"("type": "worley", "output": "f2")"}) {
    for (const std::string& surface : {std::string(), on_sphere}) {
      const Heights line = Sampled("{" + keys + R"(, "frequency": 1})", surface)
                               .terrain()
                               .heights(Places::grid(axis(0, 0.01, 40000), axis(0, 7.3, 8), 0));
      for (std::size_t i = 1; i < line.size(); ++i) {
        if (i % 40000 != 0) ASSERT_LT(std::abs(line[i] - line[i - 1]), 0.0105) << keys << surface;
      }
    }
  }
}

TEST(Signature, OnlyAFixedWarpIsLinearInItsAmplitude) {
  // Noise this broad is a tilted plane, so its value shows the displacement.
  const auto shift = [](const std::string& mode, int octaves, int amplitude) {
    const auto layer = [&](int metres) {
      return Sampled(
                 R"({"type": "perlin", "frequency": 1e-6, "amplitude": 5000, "warp": {"mode": ")" +
                 mode + R"(", "octaves": )" + std::to_string(octaves) + R"(, "amplitude": )" +
                 std::to_string(metres) + "}}")
          .scatter(1e4, 500);
    };
    return difference(layer(amplitude), layer(0));
  };
  const auto curvature = [&](const std::string& mode) {
    const Heights once = shift(mode, 3, 300);
    return largest(difference(difference(shift(mode, 3, 600), once), once)) / largest(once);
  };
  EXPECT_TRUE(same_bits(shift("fixed", 1, 300), shift("recursive", 1, 300)));
  EXPECT_LT(curvature("fixed"), 0.01);
  EXPECT_GT(curvature("recursive"), 0.2);
}

TEST(Signature, WhiteNoiseHasOneValueACell) {
  const Sampled world(R"({"type": "white", "frequency": 0.1})");
  for (int cell = -50; cell < 50; ++cell) {
    EXPECT_EQ(world.at(cell * 10, 0), world.at(cell * 10 + 9.99, 9.99));
    EXPECT_NE(world.at(cell * 10, 0), world.at(cell * 10 - 0.01, 0));
  }
}

TEST(Signature, EngineLayersAreAScriptsNoiseAtSeedZeroOnly) {
  const std::string layer =
      R"({"type": "roblox", "frequency": 0.02, "slice": 0.148, "fractal": {"type": "fbm", "octaves": 2}})";
  const float script =
      terrain::roblox_noise(0.34, -0.62, 0.148) + 0.5F * terrain::roblox_noise(0.68, -1.24, 0.148);
  EXPECT_EQ(Sampled(layer).at(17, -31), script);
  EXPECT_NE(Sampled(layer, "", "1").at(17, -31), script);
}

}  // namespace
}  // namespace knoll::test
