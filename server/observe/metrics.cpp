#include "server/observe/metrics.hpp"

#include <prometheus/counter.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>
#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <fstream>

#include "math/simd.hpp"
#include "server/config/build.hpp"

namespace knoll::server {
namespace {

using prometheus::Counter;
using prometheus::Histogram;
using prometheus::MetricType;

constexpr int status_count = 600;

Histogram::BucketBoundaries second_buckets() {
  return {0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025,
          0.05,   0.1,     0.25,   0.5,   1,      2.5,   5,    10};
}

prometheus::MetricFamily reading(const char* name, MetricType type, double value,
                                 const char* help) {
  prometheus::ClientMetric metric;
  metric.counter.value = metric.gauge.value = value;
  return {name, help, type, {metric}};
}

double resident_bytes() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

double cpu_seconds() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

}  // namespace

struct Metrics::Handles {
  prometheus::Family<Counter>& counters(const char* name, const char* help) {
    return prometheus::BuildCounter().Name(name).Help(help).Register(registry);
  }
  prometheus::Family<Histogram>& histograms(const char* name, const char* help) {
    return prometheus::BuildHistogram().Name(name).Help(help).Register(registry);
  }
  Histogram& latency_of(const char* cache) {
    return latency.Add({{"cache", cache}}, second_buckets());
  }

  prometheus::Registry registry;
  prometheus::Family<Counter>& requests =
      counters("knoll_requests_total", "Requests by route and status; 499 is a client that left.");
  Counter& sent = counters("knoll_response_bytes_total", "Bytes in reply bodies.").Add({});
  Counter& hits = counters("knoll_cache_hits_total", "Requests answered by the cache.").Add({});
  Counter& misses = counters("knoll_cache_misses_total", "Requests that needed a render.").Add({});
  Counter& renders = counters("knoll_renders_total", "Renders started.").Add({});
  Counter& failures =
      counters("knoll_render_failures_total", "Requests whose render ended in a 500.").Add({});
  prometheus::Family<Histogram>& latency = histograms(
      "knoll_request_duration_seconds", "From a request's first byte to its reply's last.");
  Histogram& hit_latency = latency_of("hit");
  Histogram& miss_latency = latency_of("miss");
  Histogram& other_latency = latency_of("none");
  Histogram& render_time = histograms("knoll_render_duration_seconds", "Time on a render thread.")
                               .Add({}, second_buckets());

  std::vector<std::string> routes;
  /// By route and status. Each is looked up on first use, so that only series in use are reported.
  std::vector<std::atomic<Counter*>> request_counters;
};

Metrics::Metrics(const Router& router) : handles_(std::make_unique<Handles>()) {
  for (const Endpoint& endpoint : router.endpoints()) {
    const std::string& pattern = endpoint.route.pattern;
    handles_->routes.push_back(pattern.empty() ? "/worlds/{id}" : pattern);
  }
  handles_->routes.emplace_back("none");
  handles_->request_counters =
      std::vector<std::atomic<Counter*>>(handles_->routes.size() * status_count);
}

Metrics::~Metrics() = default;

void Metrics::count_request(const Visit& visit) {
  Handles& handles = *handles_;
  const std::size_t route = visit.endpoint.value_or(handles.routes.size() - 1);
  std::atomic<Counter*>& counter = handles.request_counters[route * status_count + visit.status];
  if (counter == nullptr) {
    counter = &handles.requests.Add(
        {{"route", handles.routes[route]}, {"status", std::to_string(visit.status)}});
  }
  counter.load()->Increment();
  handles.sent.Increment(static_cast<double>(visit.body_bytes));
  Histogram& latency = visit.source == Source::none  ? handles.other_latency
                       : visit.source == Source::hit ? handles.hit_latency
                                                     : handles.miss_latency;
  latency.Observe(visit.seconds);
}

void Metrics::count_lookup(Source source) {
  (source == Source::hit ? handles_->hits : handles_->misses).Increment();
}

void Metrics::count_render_start() { handles_->renders.Increment(); }

void Metrics::count_render_failure() { handles_->failures.Increment(); }

void Metrics::count_render_time(double seconds) { handles_->render_time.Observe(seconds); }

std::string Metrics::scrape(const Readings& readings) const {
  std::vector<prometheus::MetricFamily> families = handles_->registry.Collect();
  const auto gauge = [&](const char* name, auto value, const char* help) {
    families.push_back(reading(name, MetricType::Gauge, static_cast<double>(value), help));
  };
  const auto counter = [&](const char* name, auto value, const char* help) {
    families.push_back(reading(name, MetricType::Counter, static_cast<double>(value), help));
  };
  gauge("knoll_cache_bytes", readings.cache.bytes, "Memory held by the cache.");
  gauge("knoll_cache_budget_bytes", readings.cache_budget_bytes, "The most the cache may hold.");
  gauge("knoll_cache_entries", readings.cache.entries, "Replies in the cache.");
  counter("knoll_cache_evictions_total", readings.cache.evictions, "Replies evicted.");
  gauge("knoll_queue_length", readings.pool.queued, "Renders waiting for a thread.");
  gauge("knoll_renders_running", readings.pool.running, "Renders on a thread.");
  counter("knoll_renders_cancelled_total", readings.pool.cancelled,
          "Queued renders dropped because all their clients left.");
  counter("knoll_renders_stopped_total", readings.pool.stopped,
          "Running renders stopped because all their clients left.");
  counter("knoll_renders_shed_total", readings.pool.shed,
          "Renders refused because the queue was too long or too slow.");
  gauge("knoll_render_threads", readings.render_threads, "Render threads.");
  gauge("knoll_io_threads", readings.io_threads, "Network threads.");
  gauge("knoll_connections", readings.connections, "Open connections.");
  gauge("knoll_buffered_bytes", readings.buffered_bytes, "Request bodies and unsent replies.");
  gauge("knoll_compiled_worlds_bytes", readings.compiled_bytes, "Inline and compiled worlds.");
  gauge("knoll_region_cache_bytes", readings.region_bytes,
        "What is kept between requests for rivers.");
  gauge("knoll_broken_world_files", readings.broken_world_files, "World files with faults.");
  counter("knoll_log_lines_dropped_total", readings.dropped_log_lines,
          "Log lines lost because their reader was too slow.");
  gauge("process_resident_memory_bytes", resident_bytes(), "Resident memory.");
  counter("process_cpu_seconds_total", cpu_seconds(), "User and system CPU time.");
  gauge("knoll_build_info", 1, "The version, build and instruction set.");
  families.back().metric.front().label = {{"version", std::string(version())},
                                          {"build", std::string(build_id())},
                                          {"simd", math::simd_name()}};
  return prometheus::TextSerializer().Serialize(families);
}

}  // namespace knoll::server
