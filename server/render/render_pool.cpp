#include "server/render/render_pool.hpp"

#include <fmt/format.h>
#include <pthread.h>

#include <utility>

namespace knoll::server {

struct RenderPool::Job {
  enum class Stage : std::uint8_t { queued, running, over };

  std::string key;
  Task task;
  std::vector<std::shared_ptr<Waiter>> waiters;
  Clock::time_point arrival;
  Turn turn = {};
  Stage stage = Stage::running;
  std::stop_source stop = {};
};

namespace {

using Stage = RenderPool::Job::Stage;

/// Cheap jobs go first, but none is overtaken by more than this many times its own cost.
constexpr double patience = 32;
/// What any job costs beside its samples. Jobs far below it are served in order of arrival.
constexpr double overhead_cost = 1e5;

/// The job must be retired, so that nobody else can reach its waiters.
void deliver(RenderPool::Job& job, const ContentPtr& content) {
  job.task = {};
  for (const auto& waiter : std::exchange(job.waiters, {})) waiter->deliver(content);
}

}  // namespace

RenderPool::RenderPool(const Limits& limits) : limits_(limits), cache_(limits.cache_bytes) {
  for (int i = 0; i < limits.threads; ++i) threads_.emplace_back([this] { work_until_stopped(); });
}

void RenderPool::stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_.request_stop();
  }
  wake_.notify_all();
  for (std::thread& thread : std::exchange(threads_, {})) thread.join();
  // A waiter holds its ticket, so each must be let go of by hand.
  for (const auto& [turn, job] : queue_) job->waiters.clear();
  for (const JobPtr& job : starting_) job->waiters.clear();
}

RenderPool::Ticket RenderPool::submit(std::string key, Task task, std::shared_ptr<Waiter> waiter) {
  std::unique_lock lock(mutex_);
  if (const auto found = by_key_.find(key); found != by_key_.end()) {
    found->second->waiters.push_back(std::move(waiter));
    return {found->second, nullptr, true};
  }
  if (ContentPtr cached = cache_.find(key)) return {nullptr, std::move(cached)};
  const auto job = std::make_shared<Job>(
      Job{std::move(key), std::move(task), {std::move(waiter)}, Clock::now()});
  if (!job->key.empty()) by_key_.emplace(job->key, job);
  if (running_ < static_cast<std::size_t>(limits_.threads)) {
    start(job);
    lock.unlock();
    wake_.notify_one();
    return {job, nullptr};
  }
  enqueue(job);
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

void RenderPool::withdraw(const Ticket& ticket, const Waiter& waiter) {
  const std::lock_guard lock(mutex_);
  if (ticket.job->stage != Stage::over) leave(*ticket.job, waiter);
}

bool RenderPool::withdraw_if_queued(const Ticket& ticket, const Waiter& waiter) {
  const std::lock_guard lock(mutex_);
  if (ticket.job->stage != Stage::queued) return false;
  leave(*ticket.job, waiter);
  return true;
}

void RenderPool::leave(Job& job, const Waiter& waiter) {
  std::erase_if(job.waiters, [&](const auto& other) { return other.get() == &waiter; });
  if (!job.waiters.empty()) return;
  if (job.stage == Stage::queued) ++cancelled_;
  // Retiring it first makes a later request for the same key start afresh.
  retire(job);
  job.stop.request_stop();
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
  return {queue_.size(), running_, cancelled_, shed_, stopped_};
}

void RenderPool::enqueue(const JobPtr& job) {
  job->turn = {progress_ + (job->task.cost + overhead_cost) * patience, submissions_++};
  job->stage = Stage::queued;
  queue_.emplace(job->turn, job);
}

void RenderPool::start(JobPtr job) {
  ++running_;
  job->stage = Stage::running;
  progress_ = queue_.empty() ? 0 : progress_ + job->task.cost + overhead_cost;
  starting_.push_back(std::move(job));
  help_.keep_at_most(limits_.threads - running_);
}

/// For a thread that has finished its job.
void RenderPool::start_next() {
  --running_;
  if (!queue_.empty()) start(std::move(queue_.extract(queue_.begin()).mapped()));
}

void RenderPool::retire(Job& job) {
  const Stage stage = std::exchange(job.stage, Stage::over);
  if (stage != Stage::over) by_key_.erase(job.key);
  if (stage == Stage::queued) queue_.erase(job.turn);
}

/// Releases the lock while it works.
void RenderPool::run(const JobPtr& job, std::unique_lock<std::mutex>& lock) {
  const auto appraise = std::exchange(job->task.appraise, nullptr);
  bool is_appraised = appraise && !queue_.empty();
  lock.unlock();
  ContentPtr content;
  try {
    const std::stop_callback on_stopping(stopping_.get_token(), [&] { job->stop.request_stop(); });
    if (is_appraised) {
      job->task.cost = appraise(job->stop.get_token());
    } else {
      content = job->task.work(job->stop.get_token());
    }
  } catch (const cache::Stopped&) {
    is_appraised = false;
  } catch (const std::exception&) {
    content = current_problem();
  }
  if (content && content->status == 200 && !job->key.empty()) {
    cache_.insert(job->key, content, content->body.capacity() + content->headers.capacity());
  }

  // The thread counts as free before anyone hears, so that their next request starts at once.
  lock.lock();
  if (!content && is_appraised && job->stage == Stage::running) {
    enqueue(job);
    return start_next();
  }
  if (!content) ++stopped_;
  retire(*job);
  start_next();
  lock.unlock();
  deliver(*job, content ? content : problem_content(503, "the server is shutting down"));
  lock.lock();
}

void RenderPool::work_until_stopped() {
  pthread_setname_np(pthread_self(), "knoll-render");
  std::unique_lock lock(mutex_);
  while (true) {
    wake_.wait(lock, [this] {
      return stopping_.stop_requested() || !starting_.empty() || help_.is_wanted();
    });
    if (stopping_.stop_requested()) return;
    if (starting_.empty()) {
      help_.give(lock);
      continue;
    }
    const JobPtr job = std::move(starting_.front());
    starting_.pop_front();
    run(job, lock);
  }
}

}  // namespace knoll::server
