// Render threads, the queue before them and the cache behind them.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

#include "cache/lru.hpp"
#include "server/render/content.hpp"

namespace knoll::server {

class Waiter {
 public:
  virtual ~Waiter() = default;
  /// Called once for each submission that was not withdrawn, on any thread.
  virtual void deliver(ContentPtr content) = 0;
};

/// Safe to share between threads.
class RenderPool {
 public:
  using Clock = std::chrono::steady_clock;

  struct Limits {
    int threads;
    std::size_t cache_bytes;
    std::size_t queue_length;
    Clock::duration queue_time;
  };

  struct Job;

  struct Ticket {
    std::shared_ptr<Job> job;
    ContentPtr cached;       ///< set, in place of a job, if another render has just made it
    bool is_shared = false;  ///< the job was already under way for someone else
  };

  struct Usage {
    std::size_t queued;
    std::size_t running;
    std::size_t cancelled;
    std::size_t shed;
  };

  explicit RenderPool(const Limits& limits);
  ~RenderPool() { stop(); }

  /// Waits for the running renders, and drops the rest unanswered.
  void stop();

  cache::Lru<Content>& cache() { return cache_; }

  /// Submissions with one key share one run of `work`, whose result is cached if it is a 200. With
  /// an empty key it is neither shared nor cached. What `work` throws is delivered as a problem,
  /// and so is a 503 when the queue is too long or too slow.
  Ticket submit(std::string key, double cost, std::function<ContentPtr()> work,
                std::shared_ptr<Waiter> waiter);
  /// True if the job had not started, in which case the waiter will hear nothing more. A job that
  /// loses its last waiter is dropped.
  bool withdraw(const Ticket& ticket, const Waiter& waiter);
  /// Sheds the jobs that have waited too long. Call it several times a second.
  void expire();
  Usage usage() const;

 private:
  using JobPtr = std::shared_ptr<Job>;
  using Turn = std::pair<double, std::uint64_t>;

  void work_until_stopped();
  void start(JobPtr job);
  void retire(Job& job);

  const Limits limits_;
  cache::Lru<Content> cache_;
  mutable std::mutex mutex_;
  std::condition_variable wake_;
  std::unordered_map<std::string_view, JobPtr> by_key_;
  std::map<Turn, JobPtr> queue_;
  std::deque<JobPtr> starting_;  ///< each has a thread set aside for it
  std::size_t running_ = 0;
  double progress_ = 0;
  std::uint64_t submissions_ = 0;
  std::size_t cancelled_ = 0;
  std::size_t shed_ = 0;
  bool is_stopping_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace knoll::server
