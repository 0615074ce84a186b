// Which idle render threads are helping with which render.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <mutex>
#include <stop_token>
#include <vector>

#include "terrain/eval/crew.hpp"

namespace knoll::server {

/// It shares the render pool's lock, so that a thread is never both set aside for a job and free
/// to help. All but together() need that lock held.
class IdleHelp final : public terrain::Crew {
 public:
  /// The pool's idle threads wait on `wake`.
  IdleHelp(std::mutex& mutex, std::condition_variable& wake) : mutex_(mutex), wake_(wake) {}

  void together(const std::function<void()>& own, const Help& help, std::size_t most,
                const std::stop_token& stop) override;

  bool is_wanted() const { return !open_.empty(); }
  /// Helps the oldest render that wants it. Releases the lock while it works.
  void give(std::unique_lock<std::mutex>& lock);
  /// Calls helpers back until no more than `most` are left.
  void keep_at_most(std::size_t most);

 private:
  struct Request;

  std::mutex& mutex_;
  std::condition_variable& wake_;
  std::vector<Request*> open_;
  std::vector<std::stop_source> helpers_;  ///< those that have not been called back
};

}  // namespace knoll::server
