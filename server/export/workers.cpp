#include "server/export/workers.hpp"

#include <atomic>
#include <csignal>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

namespace knoll::server {
namespace {

std::atomic<bool> is_signalled;

/// The first signal asks for a clean stop, and a second one kills.
void catch_signals() {
  struct sigaction action {};
  action.sa_handler = [](int) { is_signalled = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

}  // namespace

void Workers::run(std::uint64_t count, const Task& task) {
  catch_signals();
  const auto take = [&]() -> std::optional<std::uint64_t> {
    const std::lock_guard lock(mutex_);
    if (failure_ || is_signalled || next_task_ == count) return std::nullopt;
    return next_task_++;
  };
  const auto work = [&] {
    try {
      while (const auto index = take()) task(*index, {stop_.get_token()});
    } catch (...) {
      fail(std::current_exception());
    }
  };
  {
    // A signal's handler may only set a flag, so a thread passes that on.
    const std::jthread watcher([this](const std::stop_token& is_over) {
      std::mutex unshared;
      std::unique_lock lock(unshared);
      while (!is_signalled && !is_over.stop_requested()) {
        std::condition_variable_any().wait_for(lock, is_over, std::chrono::milliseconds(20),
                                               [] { return false; });
      }
      if (!is_over.stop_requested()) fail(std::make_exception_ptr(Interrupted()));
    });
    std::vector<std::jthread> others;
    for (int i = 1; i < threads_; ++i) others.emplace_back(work);
    work();
  }
  if (failure_) std::rethrow_exception(failure_);
  if (next_task_ < count) throw Interrupted();
}

void Workers::in_turn(std::uint64_t task, const std::function<void()>& step) {
  std::unique_lock lock(mutex_);
  turn_changed_.wait(lock, [&] { return turn_ == task || failure_; });
  if (failure_) return;
  lock.unlock();
  step();
  lock.lock();
  ++turn_;
  turn_changed_.notify_all();
}

void Workers::fail(std::exception_ptr failure) {
  const std::lock_guard lock(mutex_);
  if (!failure_) failure_ = std::move(failure);
  stop_.request_stop();
  turn_changed_.notify_all();
}

}  // namespace knoll::server
