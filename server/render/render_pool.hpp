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
#include <stop_token>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

#include "cache/lru.hpp"
#include "server/render/content.hpp"
#include "server/render/idle_help.hpp"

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

  /// Its functions end by throwing cache::Stopped once the token fires.
  struct Task {
    double cost;
    std::function<ContentPtr(const std::stop_token&)> work;
    /// Set where `cost` is only that of finding the true cost. If others are waiting when its turn
    /// comes, the task runs this and queues again at the result.
    std::function<double(const std::stop_token&)> appraise = nullptr;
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
    std::size_t stopped;
  };

  explicit RenderPool(const Limits& limits);
  ~RenderPool() { stop(); }

  /// Stops the running renders, and drops the rest unanswered.
  void stop();

  cache::Lru<Content>& cache() { return cache_; }
  /// For a task's terrain::Call. Threads help only while no job needs them. Null with one thread.
  terrain::Crew* crew() { return limits_.threads > 1 ? &help_ : nullptr; }

  /// Submissions with one key share one run of the task, whose result is cached if it is a 200.
  /// With an empty key it is neither shared nor cached. What it throws is delivered as a problem,
  /// and so is a 503 when the queue is too long or too slow.
  Ticket submit(std::string key, Task task, std::shared_ptr<Waiter> waiter);
  /// A job that loses its last waiter is dropped, or stopped if it has started. The waiter hears
  /// nothing more, unless the job was already over.
  void withdraw(const Ticket& ticket, const Waiter& waiter);
  /// The same, but only if the job has yet to start. Returns whether it did.
  bool withdraw_if_queued(const Ticket& ticket, const Waiter& waiter);
  /// Sheds the jobs that have waited too long. Call it several times a second.
  void expire();
  Usage usage() const;

 private:
  using JobPtr = std::shared_ptr<Job>;
  using Turn = std::pair<double, std::uint64_t>;

  void work_until_stopped();
  void run(const JobPtr& job, std::unique_lock<std::mutex>& lock);
  void enqueue(const JobPtr& job);
  void start(JobPtr job);
  void start_next();
  void leave(Job& job, const Waiter& waiter);
  void retire(Job& job);

  const Limits limits_;
  cache::Lru<Content> cache_;
  mutable std::mutex mutex_;
  std::condition_variable wake_;
  IdleHelp help_{mutex_, wake_};
  std::unordered_map<std::string_view, JobPtr> by_key_;
  std::map<Turn, JobPtr> queue_;
  std::deque<JobPtr> starting_;  ///< each has a thread set aside for it
  std::size_t running_ = 0;
  double progress_ = 0;
  std::uint64_t submissions_ = 0;
  std::size_t cancelled_ = 0;
  std::size_t shed_ = 0;
  std::size_t stopped_ = 0;
  std::stop_source stopping_;
  std::vector<std::thread> threads_;
};

}  // namespace knoll::server
