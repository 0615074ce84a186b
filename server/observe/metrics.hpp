// What the server reports to Prometheus.
#pragma once

#include <memory>
#include <string>

#include "server/observe/visit.hpp"
#include "server/render/render_pool.hpp"
#include "server/routing/router.hpp"

namespace knoll::server {

/// The state of other parts, read at each scrape.
struct Readings {
  cache::Lru<Content>::Usage cache;
  std::size_t cache_budget_bytes;
  RenderPool::Usage pool;
  std::size_t render_threads;
  std::size_t io_threads;
  std::size_t connections;
  std::size_t buffered_bytes;
  std::size_t compiled_bytes;
  std::size_t region_bytes;
  std::size_t broken_world_files;
  std::size_t dropped_log_lines;
};

/// Safe to share between threads.
class Metrics {
 public:
  explicit Metrics(const Router& router);
  ~Metrics();

  void count_request(const Visit& visit);
  void count_lookup(Source source);
  void count_render_start();
  void count_render_failure();
  void count_render_time(double seconds);
  /// In the text exposition format.
  std::string scrape(const Readings& readings) const;

 private:
  struct Handles;
  std::unique_ptr<Handles> handles_;
};

}  // namespace knoll::server
