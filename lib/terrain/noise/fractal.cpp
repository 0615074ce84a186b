// The ridged fractal is F. Kenton Musgrave's, from "Texturing and Modeling"; the slope-damped one
// is Inigo Quilez's, from "Value noise derivatives" (2008).
#include "terrain/noise/fractal.hpp"

#include <cmath>

#include "math/hash.hpp"
#include "terrain/eval/arithmetic.hpp"

namespace knoll::terrain {
namespace {

using namespace params;

constexpr std::size_t mean_samples = 8192;

void check_fractal(const Value& fractal, const Fail& fail) {
  const Value& octaves = fractal["octaves"];
  if (!fractal["type"].given && octaves.given && octaves.present && octaves.integer() > 1) {
    fail(octaves, R"(has no effect on a single octave; add "type": "fbm", "ridged" or "damped")");
  }
}

/// The mean of measure(n) over points that are the same on every machine.
template <class Measure>
float measured_mean(const Noise& noise, int dims, const Measure& measure) {
  constexpr std::size_t count = mean_samples;
  Scratch scratch;
  const Points points(scratch, dims, count);
  for (int axis = 0; axis < dims; ++axis) {
    for (std::size_t i = 0; i < count; ++i) {
      points.coordinates()[axis][i] = 4096 * math::unit_interval(math::mix(axis, i));
    }
  }
  const Field field = scratch.field(count, 0);
  noise.sample(Octave::seeded(1, 0), points, field);
  double sum = 0;
  for (std::size_t i = 0; i < count; ++i) sum += measure(field.value[i]);
  return static_cast<float>(sum / count);
}

std::optional<Points> skew(Scratch& scratch, const Points& points, double amount) {
  if (amount == 0) return std::nullopt;
  Points skewed(scratch, points.dims(), points.count());
  const Coordinates from = points.coordinates();
  const double* third = from[points.dims() - 1];
  const double third_share = points.dims() == 3 ? 1 : 0;
  for (int axis = 0; axis < points.dims(); ++axis) {
    each_point(points.count(),
               [=, to = skewed.coordinates()[axis], own = from[axis]](std::size_t i) {
                 to[i] = own[i] + (from[0][i] + from[1][i] + third[i] * third_share) * amount;
               });
  }
  return skewed;
}

float crest_of(float n) { return greater(1 - std::abs(n), 0); }

}  // namespace

std::vector<Param> fractal_keys() {
  static const Param fractal =
      object("fractal",
             {choice("type", {"single", "fbm", "ridged", "damped"},
                     "`fbm` adds the octaves. `ridged` folds each into crests and keeps detail "
                     "near the crests before it. `damped` weakens each where those before it are "
                     "steep.")
                  .otherwise("single"),
              integer("octaves", 1, 32, "How many. Give a `type` with it: `single` uses one.")
                  .otherwise("6")
                  .usually(1, 20),
              number("lacunarity", 1, 8, "Each octave's frequency over the last one's.")
                  .otherwise("2")
                  .usually(1.5, 3),
              number("gain", 0, 2, "Each octave's amplitude over the last one's.")
                  .otherwise("0.5")
                  .usually(0.2, 0.8),
              flag("normalize", "Divide by the sum of the octaves' amplitudes."),
              number("fine_detail", 0, 1, "For `ridged`: how much detail the valleys keep.")
                  .otherwise("0"),
              number("damping", 0, 100, "For `damped`: how strongly slope weakens an octave.")
                  .otherwise("1")
                  .usually(0, 4)},
             "Repeats the noise in octaves, each finer and weaker than the last.")
          .checked_by(check_fractal)
          .shared_as("fractal");
  return {
      seed("seed", "Picks another pattern. It is mixed with the world's seed.").otherwise("0"),
      number("frequency", 0, 1e4,
             "Cells, or waves, per metre. At 0 it has one value everywhere, which the seed picks.")
          .otherwise("0.001")
          .in("1/m")
          .logarithmic()
          .usually(1e-7, 1),
      number("amplitude", -1e7, 1e7, "Multiplies the first octave, which spans -1..1.")
          .otherwise("1")
          .usually(0, 3000),
      fractal};
}

Fractal::Fractal(const NoiseType& type, const Value& settings, int dims,
                 std::optional<std::uint64_t> seed, double scale)
    : noise_(type.make(settings, dims)),
      dims_(dims),
      is_level_(settings["frequency"].number() == 0),
      amplitude_(settings["amplitude"].real()),
      fine_detail_(settings["fractal"]["fine_detail"].real()),
      damping_(settings["fractal"]["damping"].real()) {
  const Value& fractal = settings["fractal"];
  const std::string& name = fractal["type"].text;
  kind_ = name == "ridged" ? Kind::ridged : name == "damped" ? Kind::damped : Kind::fbm;
  const bool is_wave = noise_.waves_per_cell > 0;
  double frequency = settings["frequency"].number();
  float amount = 1;
  float total = 0;
  // A costly noise spends most of its time finding its sites, which a gradient does not add to.
  Pace pace = noise_.pace.value_or(Pace{noise_.cost, noise_.cost + std::min(noise_.cost / 2, 3.0)});
  if (!noise_.mean || kind_ == Kind::ridged) traits_.effort.once = mean_samples * pace.scattered;
  if (kind_ == Kind::damped) pace = Pace{pace.with_gradient + 0.3, pace.with_gradient + 0.5};
  for (std::int64_t i = 0; i < (name == "single" ? 1 : fractal["octaves"].integer()); ++i) {
    const double cells = is_wave ? frequency / noise_.waves_per_cell : frequency;
    const bool is_resolved = frequency / std::min(scale, 1.0) <= finest_frequency;
    const double size_m = is_resolved ? scale / std::max(frequency, 1e-15) / (is_wave ? 2 : 1) : 0;
    const Octave octave = seed ? Octave::seeded(cells, math::mix(*seed, i)) : Octave{cells};
    levels_.push_back({octave, amount, static_cast<float>(size_m)});
    if (is_resolved) traits_.whole_at_m = size_m / 2;
    if (!is_level_) traits_.widest_m = std::max(traits_.widest_m, size_m);
    const double cost =
        noise_.cost * (kind_ == Kind::damped ? 2 : 1) + (kind_ == Kind::fbm ? 0 : 0.3);
    traits_.cost += cost;
    traits_.effort.replace(cost, is_level_ ? Pace{0.1} : pace, size_m);
    // An octave that has faded still adds its mean.
    if (kind_ == Kind::ridged || noise_.mean != 0) traits_.effort.replace(0, Pace{0.08, 0.2});
    total += amount;
    amount *= fractal["gain"].real();
    frequency *= fractal["lacunarity"].number();
  }
  if (fractal["normalize"].flag()) divisor_ = total;
  traits_.amplitude_m = bound();
  traits_.is_smooth = noise_.is_smooth && kind_ == Kind::fbm;
  traits_.suits_grids = noise_.has_grid_shortcut && kind_ != Kind::damped;
}

double Fractal::bound() const {
  double total = 0;
  for (const Level& level : levels_) total += level.amount;
  return total / divisor_ * std::abs(amplitude_) * noise_.bound * 1.0001;
}

float Fractal::mean() const {
  if (noise_.mean && kind_ != Kind::ridged) return *noise_.mean;
  std::call_once(measured_, [&] {
    mean_ = measured_mean(noise_, dims_, [&](float n) {
      return kind_ == Kind::ridged ? crest_of(n) * crest_of(n) : n;
    });
  });
  return mean_;
}

void Fractal::sample(const Block& block, const Field& out) const {
  if (!is_level_) return sum_octaves(block, out);
  Scratch scratch;
  const Points origin(scratch, dims_, lane_group);
  for (int axis = 0; axis < dims_; ++axis) std::fill_n(origin.coordinates()[axis], lane_group, 0.0);
  const Field one = scratch.field(lane_group, 0);
  sum_octaves({origin, {}}, one);
  fill(out, one.value[0]);
}

void Fractal::sum_octaves(const Block& block, const Field& out) const {
  Scratch scratch;
  const Field octave = scratch.field(out.count, kind_ == Kind::damped ? dims_ : out.axes);
  // What each octave passes to the next: a weight if ridged, the slope so far if damped.
  const Field carried = kind_ == Kind::fbm ? Field{} : scratch.field_like(octave);
  if (kind_ != Kind::fbm) fill(carried, 1);
  const std::optional<Points> skewed = skew(scratch, block.points, noise_.skew);
  const Points& points = skewed ? *skewed : block.points;
  fill(out, 0);
  for (const Level& level : levels_) {
    Scratch per_octave;
    const Weights fade = block.detail.fade(per_octave, level.size_m, out.count);
    if (!fade.is_zero()) {
      if (kind_ == Kind::fbm && noise_.add && fade.each == nullptr) {
        noise_.add(level.octave, points, level.amount * fade.all, out);
        continue;
      }
      noise_.sample(level.octave, points, octave);
    } else if (kind_ == Kind::ridged || mean() != 0) {
      fill(octave, 0);
    } else {
      break;
    }
    if (kind_ == Kind::fbm) add_plain(level, fade, octave, out);
    if (kind_ == Kind::ridged) add_ridged(level, fade, octave, carried, out);
    if (kind_ == Kind::damped) add_damped(level, fade, octave, carried, out);
  }
  const float amplitude = amplitude_;
  const float divisor = divisor_;
  if (divisor != 1) each_point(out.count, [=](std::size_t i) { out.value[i] /= divisor; });
  each_point(out.count,
             [=](std::size_t i) { out.value[i] = limit_value(out.value[i] * amplitude); });
  for (int axis = 0; axis < out.axes; ++axis) {
    each_point(out.count, [gradient = out.gradient[axis], by = amplitude / divisor](std::size_t i) {
      gradient[i] = limit_gradient(gradient[i] * by);
    });
  }
}

void Fractal::add_plain(const Level& level, const Weights& fade, const Field& octave,
                        const Field& out) const {
  const float amount = level.amount;
  const float middle = mean();
  const auto frequency = static_cast<float>(level.octave.frequency);
  fade.apply([&](auto weight) {
    each_point(out.count, [=](std::size_t i) {
      const float shown = amount * weight(i);
      out.value[i] = (out.value[i] + shown * octave.value[i]) + (amount - shown) * middle;
    });
    for (int axis = 0; axis < out.axes; ++axis) {
      each_point(out.count,
                 [=, sum = out.gradient[axis], more = octave.gradient[axis]](std::size_t i) {
                   sum[i] += amount * weight(i) * frequency * more[i];
                 });
    }
  });
}

void Fractal::add_ridged(const Level& level, const Weights& fade, const Field& octave,
                         const Field& feedback, const Field& out) const {
  const float amount = level.amount;
  const float middle = mean();
  const float kept = fine_detail_;
  const auto frequency = static_cast<float>(level.octave.frequency);
  fade.apply([&](auto weight) {
    const auto signal = [=](std::size_t i) {
      const float crest = crest_of(octave.value[i]);
      return weight(i) * (crest * crest) + (1 - weight(i)) * middle;
    };
    for (int axis = 0; axis < out.axes; ++axis) {
      each_point(out.count, [=](std::size_t i) {
        const float n = octave.value[i];
        const float rate = weight(i) * crest_of(n) * (n < 0 ? 2 * frequency : -2 * frequency);
        const float before = feedback.gradient[axis][i];
        const float after =
            before * signal(i) + feedback.value[i] * rate * octave.gradient[axis][i];
        out.gradient[axis][i] += amount * (2 * after - before);
        feedback.gradient[axis][i] = (1 - kept) * after;
      });
    }
    each_point(out.count, [=](std::size_t i) {
      const float before = feedback.value[i];
      const float after = before * signal(i);
      out.value[i] += amount * (2 * after - before);
      feedback.value[i] = kept + (1 - kept) * after;
    });
  });
}

// `slope.value` is the factor for this octave. The gradient leaves out how that factor varies.
void Fractal::add_damped(const Level& level, const Weights& fade, const Field& octave,
                         const Field& slope, const Field& out) const {
  const float amount = level.amount;
  const float middle = mean();
  const float damping = damping_;
  const auto frequency = static_cast<float>(level.octave.frequency);
  fade.apply([&](auto weight) {
    for (int axis = 0; axis < out.axes; ++axis) {
      each_point(out.count, [=](std::size_t i) {
        const float shown = amount * slope.value[i] * weight(i);
        out.gradient[axis][i] += shown * frequency * octave.gradient[axis][i];
      });
    }
    each_point(out.count, [=](std::size_t i) {
      const float n = weight(i) * octave.value[i] + (1 - weight(i)) * middle;
      out.value[i] += amount * slope.value[i] * n;
      slope.value[i] = 1;
    });
    for (int axis = 0; axis < slope.axes; ++axis) {
      each_point(out.count, [=](std::size_t i) {
        const float sum = slope.gradient[axis][i] += weight(i) * octave.gradient[axis][i];
        slope.value[i] += damping * sum * sum;
      });
    }
  });
  each_point(out.count, [=](std::size_t i) { slope.value[i] = 1 / slope.value[i]; });
}

}  // namespace knoll::terrain
