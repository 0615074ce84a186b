// Runs the benchmarks in shuffled order, and prints the best time of each against the baseline's.
#include <fmt/format.h>
#include <malloc.h>

#include <limits>
#include <map>
#include <string>
#include <vector>

#include "math/simd.hpp"
#include "tests/bench/bench.hpp"

namespace knoll::bench {
namespace {

class RatioReporter final : public benchmark::BenchmarkReporter {
 public:
  explicit RatioReporter(bool counts_cpu) : counts_cpu_(counts_cpu) {}

  bool ReportContext(const Context& context) override {
    fmt::print("{} CPUs, {}; the best of the repetitions, by {}\n\n", context.cpu_info.num_cpus,
               math::simd_name(), counts_cpu_ ? "the calling thread's CPU time" : "the wall clock");
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      if (run.run_type != Run::RT_Iteration) continue;
      const auto [best, is_new] =
          best_.try_emplace({run.family_index, run.per_family_instance_index}, run);
      if (seconds(run) < seconds(best->second)) best->second = run;
    }
  }

  void Finalize() override {
    fmt::print("{:<36}{:>12}{:>16}\n", "", "time", "baseline / time");
    for (const auto& [index, run] : best_) {
      fmt::print("{:<36}{:>9.3f} ms{:>16.3g}{}\n", name(run), seconds(run) * 1e3,
                 seconds_of("baseline") / seconds(run), notes(run));
    }
  }

 private:
  double seconds(const Run& run) const {
    return (counts_cpu_ ? run.cpu_accumulated_time : run.real_accumulated_time) / run.iterations;
  }

  static std::string name(const Run& run) {
    const benchmark::BenchmarkName& parts = run.run_name;
    return parts.args.empty() ? parts.function_name : parts.function_name + '/' + parts.args;
  }

  double seconds_of(const std::string& wanted) const {
    for (const auto& [index, run] : best_) {
      if (name(run) == wanted) return seconds(run);
    }
    return std::numeric_limits<double>::quiet_NaN();
  }

  std::string notes(const Run& run) const {
    constexpr std::string_view against = "against ";
    std::string text;
    if (run.report_label.starts_with(against)) {
      const std::string other = run.report_label.substr(against.size());
      text += fmt::format("  {:.3g} x the time of {}", seconds(run) / seconds_of(other), other);
    } else if (!run.report_label.empty()) {
      text += "  " + run.report_label;
    }
    for (const auto& [counter, count] : run.counters) {
      text += fmt::format("  {} {:.4g}", counter, count.value);
    }
    return text;
  }

  bool counts_cpu_;
  std::map<std::pair<std::int64_t, std::int64_t>, Run> best_;
};

}  // namespace
}  // namespace knoll::bench

int main(int argc, char** argv) {
  knoll::math::cap_simd_from_environment();
  // As in `knoll serve`. Otherwise a tile's page faults would depend on which benchmarks ran first.
  mallopt(M_MMAP_THRESHOLD, 4 << 20);
  mallopt(M_TRIM_THRESHOLD, 8 << 20);
  std::vector<std::string> flags{"--benchmark_repetitions=7", "--benchmark_min_time=0.05",
                                 "--benchmark_enable_random_interleaving=true"};
  std::vector<char*> arguments{argv[0]};
  for (std::string& flag : flags) arguments.push_back(flag.data());
  arguments.insert(arguments.end(), argv + 1, argv + argc);
  const bool counts_cpu = std::erase(arguments, std::string_view("--cpu")) > 0;
  int count = static_cast<int>(arguments.size());
  benchmark::Initialize(&count, arguments.data());
  if (count > 2 || (count == 2 && arguments[1][0] == '-')) {
    fmt::print(stderr, "usage: knoll_bench [REGEX | cost | cost/all] [--cpu] [--benchmark_...]\n");
    return 2;
  }
  const std::string_view wanted = count == 2 ? arguments[1] : "";
  if (wanted == "cost" || wanted == "cost/all") {
    knoll::bench::report_costs(wanted == "cost/all");
    return 0;
  }
  knoll::bench::RatioReporter reporter(counts_cpu);
  const std::string filter = count == 2 ? fmt::format("^baseline|{}", arguments[1]) : ".";
  benchmark::RunSpecifiedBenchmarks(&reporter, filter);
  if (wanted.empty()) knoll::bench::report_costs(false);
}
