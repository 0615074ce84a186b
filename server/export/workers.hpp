// Numbered tasks spread over threads, stopped by the first failure or by SIGINT or SIGTERM.
#pragma once

#include <condition_variable>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <stdexcept>

#include "terrain/eval/call.hpp"

namespace knoll::server {

struct Interrupted : std::runtime_error {
  Interrupted() : std::runtime_error("interrupted") {}
};

class Workers {
 public:
  explicit Workers(int threads) : threads_(threads) {}

  using Task = std::function<void(std::uint64_t index, const terrain::Call& call)>;

  /// Starts tasks 0 to count - 1 in order, and returns once all have ended. A failure or a signal
  /// stops the tasks' call; it then rethrows the first failure, or throws Interrupted.
  void run(std::uint64_t count, const Task& task);

  /// For a task to call once: runs `step` after the steps of all earlier tasks, unless one failed.
  void in_turn(std::uint64_t task, const std::function<void()>& step);

 private:
  void fail(std::exception_ptr failure);

  int threads_;
  std::mutex mutex_;
  std::condition_variable turn_changed_;
  std::uint64_t next_task_ = 0;
  std::uint64_t turn_ = 0;
  std::exception_ptr failure_;
  std::stop_source stop_;
};

}  // namespace knoll::server
