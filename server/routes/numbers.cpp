// Numbers with no world behind them: the engines' noises, BeamNG's signal and random numbers.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <random>

#include "features/sequences.hpp"
#include "formats/graph.hpp"
#include "math/hash.hpp"
#include "params/text.hpp"
#include "server/routes/json.hpp"
#include "server/routes/list.hpp"
#include "server/routes/points.hpp"
#include "terrain/noise/engine_noise.hpp"

namespace knoll::server {
namespace {

using namespace params;

constexpr double cost_of_an_octave = 15;
/// Far beyond where the engines lose their fractions, and within float32.
constexpr double noise_reach = 1e30;
constexpr double signal_reach = 1e15;

using Point = std::array<double, 3>;

double engine_noise(std::string_view engine, const Point& point) {
  const auto [x, y, z] = point;
  if (engine == "roblox") return terrain::roblox_noise(x, y, z);
  if (engine == "roblox-wrapped") return terrain::roblox_wrapped_noise(x, y, z);
  return engine == "unity" ? terrain::unity_noise(x, y) : terrain::improved_noise(x, y, z);
}

Plan plan_noise(const Request& request) {
  const Value& query = request.query;
  const Point point{query["x"].number(), query["y"].number(), query["z"].number()};
  return json_plan({cost_of_an_octave},
                   [point, engine = request.path["engine"].text](const terrain::Call&) {
                     return json_text({{"value", engine_noise(engine, point)}});
                   });
}

std::vector<Param> body_keys() {
  return {
      point_list("points", 1, 3, noise_reach, "Each is x, y, z; a missing one is 0.").required()};
}

Plan plan_noises(const Request& request) {
  PointList list = read_points(request, body_keys());
  const double cost =
      (cost_of_reading_a_point + cost_of_an_octave + cost_of_printing) * list.axes[0].size();
  return json_plan({cost}, [axes = std::move(list.axes),
                            engine = request.path["engine"].text](const terrain::Call& call) {
    std::vector<double> values(axes[0].size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      call.check();
      values[i] = engine_noise(engine, {axes[0][i], axes[1][i], axes[2][i]});
    }
    return JsonObject().add_text("values", json_array(values)).finish();
  });
}

double start_of(const std::string& text) {
  if (same_name(text, "random")) return std::random_device()() % 10'000'000;
  double start = NAN;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, start).ptr != end || !(std::abs(start) <= signal_reach)) {
    throw InputError("start", quote(text) + " is neither random nor a number within 1e15 of 0" +
                                  dash_advice(text));
  }
  return start;
}

features::Signal signal_of(const Value& query) {
  const std::string& preset = query["preset"].text;
  features::Signal signal = preset == "smooth"    ? features::smooth_signal
                            : preset == "natural" ? features::natural_signal
                                                  : features::Signal{};
  if (query["octaves"].present) signal.octaves = query["octaves"].number();
  if (query["amplitude"].present) signal.amplitude = query["amplitude"].number();
  if (query["frequency"].present) signal.frequency = query["frequency"].number();
  signal.normalize = query["normalize"].flag();
  signal.start = start_of(query["start"].text);
  return signal;
}

std::string signal_csv(std::span<const double> inputs, std::span<const double> values) {
  std::string csv = "value,result\n";
  for (std::size_t i = 0; i < values.size(); ++i)
    csv += fmt::format("{},{}\n", inputs[i], values[i]);
  return csv;
}

Plan plan_signal(const Request& request, const std::string& format) {
  const Value& query = request.query;
  const features::Signal signal = signal_of(query);
  const std::int64_t usual_count = format == "svg" ? 1000 : 1;
  const std::size_t count = query["count"].present ? query["count"].integer() : usual_count;
  check_point_count(request, "count", count);
  const double first = query["value"].number();
  const double step = query["step"].number();
  const double cost =
      (cost_of_an_octave * (signal.octaves + 1) + (format == "json" ? 1 : 2) * cost_of_printing) *
      count;
  Plan plan = json_plan({cost}, [=](const terrain::Call& call) {
    std::vector<double> inputs(count);
    std::vector<double> values(count);
    for (std::size_t i = 0; i < count; ++i) {
      call.check();
      inputs[i] = first + static_cast<double>(i) * step;
      values[i] = signal.at(inputs[i]);
    }
    if (format == "csv") return signal_csv(inputs, values);
    if (format == "svg") {
      const std::string title =
          fmt::format("octaves {}, amplitude {}, frequency {}, start {}", signal.octaves,
                      signal.amplitude, signal.frequency, signal.start);
      return formats::svg_graph(title, {inputs.front(), inputs.back()}, values);
    }
    return JsonObject()
        .add({{"start", signal.start},
              {"octaves", signal.octaves},
              {"amplitude", signal.amplitude},
              {"frequency", signal.frequency}})
        .add_text("values", json_array(values))
        .finish();
  });
  if (format != "json") plan.content_type = format == "csv" ? "text/csv" : "image/svg+xml";
  plan.headers = {{"Knoll-Start", json_number(signal.start)}};
  return plan;
}

Delivery signal_delivery(const Input& input) {
  return {.is_volatile = same_name(input.query["start"].text, "random")};
}

Plan plan_random(const Request& request) {
  const Value& query = request.query;
  const auto count = static_cast<std::size_t>(query["count"].integer());
  check_point_count(request, "count", count);
  const bool is_whole = query["integer"].flag();
  const double min = is_whole ? std::ceil(query["min"].number()) : query["min"].number();
  const double max = is_whole ? std::floor(query["max"].number()) : query["max"].number();
  if (max < min) {
    throw InputError("max", is_whole ? "must leave a whole number between min and itself"
                                     : fmt::format("must be at least min, which is {}", min));
  }
  const std::uint64_t seed = math::mix(math::hash_text(query["seed"].text), "random");
  const std::int64_t first = query["index"].integer();
  const double step = query["smooth"].flag() ? query["step"].number() : 0;
  return json_plan({cost_of_printing * count}, [=](const terrain::Call&) {
    std::vector<double> values(count);
    std::int64_t index = first;
    for (double& value : values) {
      const double share =
          step == 0 ? features::random_at(seed, index)
                    : features::smooth_random_at(seed, static_cast<double>(index) * step);
      value = std::min(
          max, min + (is_whole ? std::floor(share * (max - min + 1)) : share * (max - min)));
      ++index;
    }
    return JsonObject().add_text("values", json_array(values)).finish();
  });
}

void add_noise_routes(Routes& routes) {
  const Param engine = choice("engine", {"roblox", "roblox-wrapped", "unity", "improved"},
                              "Whose noise. Unity's ignores z.");
  const auto coordinate = [](const char* name, const char* help) {
    return number(name, -noise_reach, noise_reach, help).otherwise("0");
  };
  routes.push_back({
      .pattern = "/noise/{engine}",
      .summary = "An engine's own Perlin noise at one point.",
      .path = {engine},
      .query = {coordinate("x", "The first argument."), coordinate("y", "The second."),
                coordinate("z", "The third.")},
      .content_types = {json_type},
      .plan = plan_noise,
  });
  routes.push_back({
      .method = Method::post,
      .pattern = "/noise/{engine}",
      .summary = "An engine's own Perlin noise at many points.",
      .path = {engine},
      .body = body_keys(),
      .content_types = {json_type},
      .plan = plan_noises,
  });
}

void add_signal_routes(Routes& routes) {
  const std::vector<Param> pins{
      choice("preset", {"default", "smooth", "natural"},
             "Octaves, amplitude and frequency: 6, 128, 4; 1, 64, 0.15; or 6, 128, 0.5.")
          .otherwise("default"),
      number("octaves", 0, 32, "Octaves after the first, in place of the preset's."),
      number("amplitude", -signal_reach, signal_reach, "In place of the preset's."),
      number("frequency", -1e9, 1e9, "In place of the preset's."),
      flag("normalize", "Divide by the sum of the octaves' amplitudes."),
      text("start", 32, "A number added to every input, or `random` to draw one.").otherwise("0"),
      number("value", -signal_reach, signal_reach, "The first input.").otherwise("0"),
      number("step", -1e9, 1e9, "From one input to the next.").otherwise("0.01"),
      integer(
          "count", 1, most_points,
          "How many values, up to the `max_points` setting: 1 unless given, or 1000 in a graph.")};
  routes.push_back({
      .pattern = "/signal",
      .summary = "BeamNG's Perlin Noise node, over a run of inputs.",
      .query = pins,
      .content_types = {json_type},
      .delivery_for = signal_delivery,
      .plan = [](const Request& request) { return plan_signal(request, "json"); },
  });
  routes.push_back({
      .pattern = "/signal.{ext}",
      .summary = "The same signal as a table or a graph.",
      .path = {choice("ext", {"json", "csv", "svg"}, "The format.")},
      .query = pins,
      .content_types = {json_type, "text/csv", "image/svg+xml"},
      .delivery_for = signal_delivery,
      .plan = [](const Request& request) { return plan_signal(request, request.path["ext"].text); },
  });
}

}  // namespace

void add_number_routes(Routes& routes) {
  add_noise_routes(routes);
  add_signal_routes(routes);
  routes.push_back({
      .pattern = "/random",
      .summary = "Repeatable random numbers, from any index.",
      .query = {seed("seed", "Picks the sequence.").otherwise("0"),
                number("min", -1e15, 1e15, "The least.").otherwise("0"),
                number("max", -1e15, 1e15, "The most.").otherwise("1"),
                integer("index", -9e15, 9e15, "Of the first number.").otherwise("0"),
                integer("count", 1, most_points, "How many, up to the `max_points` setting.")
                    .otherwise("1"),
                flag("integer", "Whole numbers, with both ends included."),
                flag("smooth", "Drive them by noise, so that each is near the last."),
                number("step", 1e-9, 1, "For `smooth`: cells of noise from one index to the next.")
                    .otherwise("0.05")},
      .content_types = {json_type},
      .plan = plan_random,
  });
}

}  // namespace knoll::server
