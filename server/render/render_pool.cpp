#include "server/render/render_pool.hpp"

#include <fmt/core.h>
#include <pthread.h>

#include <utility>

namespace knoll::server {

struct RenderPool::Job {
  std::string key;
  double cost;
  std::function<ContentPtr()> work;
  std::vector<std::shared_ptr<Waiter>> waiters;
  Clock::time_point arrival;
  Turn turn = {};
  bool is_queued = false;
};

namespace {

/// Cheap jobs go first, but none is overtaken by more than this many times its own cost.
constexpr double patience = 32;
/// What any job costs beside its samples. Jobs far below it are served in order of arrival.
constexpr double overhead_cost = 1e5;

/// The job must be retired, so that nobody else can reach its waiters.
void deliver(RenderPool::Job& job, const ContentPtr& content) {
  job.work = nullptr;
  for (const auto& waiter : std::exchange(job.waiters, {})) waiter->deliver(content);
}

}  // namespace

RenderPool::RenderPool(const Limits& limits) : limits_(limits), cache_(limits.cache_bytes) {
  for (int i = 0; i < limits.threads; ++i) threads_.emplace_back([this] { work_until_stopped(); });
}

void RenderPool::stop() {
  {
    const std::lock_guard lock(mutex_);
    is_stopping_ = true;
  }
  wake_.notify_all();
  for (std::thread& thread : std::exchange(threads_, {})) thread.join();
  // A waiter holds its ticket, so each must be let go of by hand.
  for (const auto& [turn, job] : queue_) job->waiters.clear();
  for (const JobPtr& job : starting_) job->waiters.clear();
}

RenderPool::Ticket RenderPool::submit(std::string key, double cost,
                                      std::function<ContentPtr()> work,
                                      std::shared_ptr<Waiter> waiter) {
  std::unique_lock lock(mutex_);
  if (const auto found = by_key_.find(key); found != by_key_.end()) {
    found->second->waiters.push_back(std::move(waiter));
    return {found->second, nullptr, true};
  }
  if (ContentPtr cached = cache_.find(key)) return {nullptr, std::move(cached)};
  const auto job = std::make_shared<Job>(Job{
      std::move(key), cost + overhead_cost, std::move(work), {std::move(waiter)}, Clock::now()});
  if (!job->key.empty()) by_key_.emplace(job->key, job);
  if (running_ < static_cast<std::size_t>(limits_.threads)) {
    start(job);
    lock.unlock();
    wake_.notify_one();
    return {job, nullptr};
  }
  job->turn = {progress_ + job->cost * patience, submissions_++};
  job->is_queued = true;
  queue_.emplace(job->turn, job);
  if (queue_.size() > limits_.queue_length) {
    const JobPtr last = queue_.rbegin()->second;
    retire(*last);
    ++shed_;
    lock.unlock();
    deliver(*last,
            problem_content(503, fmt::format("the render queue is full, at {} (queue_length)",
                                             limits_.queue_length)));
  }
  return {job, nullptr};
}

bool RenderPool::withdraw(const Ticket& ticket, const Waiter& waiter) {
  const std::lock_guard lock(mutex_);
  Job& job = *ticket.job;
  if (!job.is_queued) return false;
  std::erase_if(job.waiters, [&](const auto& other) { return other.get() == &waiter; });
  if (job.waiters.empty()) {
    retire(job);
    ++cancelled_;
  }
  return true;
}

void RenderPool::expire() {
  std::vector<JobPtr> late;
  {
    const std::lock_guard lock(mutex_);
    const Clock::time_point cutoff = Clock::now() - limits_.queue_time;
    for (const auto& [turn, job] : queue_) {
      if (job->arrival < cutoff) late.push_back(job);
    }
    for (const JobPtr& job : late) retire(*job);
    shed_ += late.size();
  }
  for (const JobPtr& job : late) {
    deliver(*job, problem_content(503, "no render thread came free in time (queue_seconds)"));
  }
}

RenderPool::Usage RenderPool::usage() const {
  const std::lock_guard lock(mutex_);
  return {queue_.size(), running_, cancelled_, shed_};
}

void RenderPool::start(JobPtr job) {
  ++running_;
  progress_ = queue_.empty() ? 0 : progress_ + job->cost;
  starting_.push_back(std::move(job));
}

void RenderPool::retire(Job& job) {
  by_key_.erase(job.key);
  if (std::exchange(job.is_queued, false)) queue_.erase(job.turn);
}

void RenderPool::work_until_stopped() {
  pthread_setname_np(pthread_self(), "knoll-render");
  std::unique_lock lock(mutex_);
  while (true) {
    wake_.wait(lock, [this] { return is_stopping_ || !starting_.empty(); });
    if (is_stopping_) return;
    const JobPtr job = std::move(starting_.front());
    starting_.pop_front();
    lock.unlock();

    ContentPtr content;
    try {
      content = job->work();
    } catch (const std::exception&) {
      content = current_problem();
    }
    if (content->status == 200 && !job->key.empty()) {
      cache_.insert(job->key, content, content->body.capacity() + content->headers.capacity());
    }

    // The thread counts as free before anyone hears, so that their next request starts at once.
    lock.lock();
    retire(*job);
    --running_;
    if (!queue_.empty()) {
      JobPtr next = std::move(queue_.extract(queue_.begin()).mapped());
      next->is_queued = false;
      start(std::move(next));
    }
    lock.unlock();
    deliver(*job, content);
    lock.lock();
  }
}

}  // namespace knoll::server
