#include "terrain/eval/crew.hpp"

#include <exception>
#include <mutex>
#include <utility>
#include <vector>

namespace knoll::terrain {
namespace {

/// The parts that nobody has. Safe to share between threads.
class Remaining {
 public:
  explicit Remaining(std::size_t count) : end_(count) {}

  std::optional<std::size_t> take(bool from_end) {
    const std::lock_guard lock(mutex_);
    if (!dropped_.empty()) {
      const std::size_t part = dropped_.back();
      dropped_.pop_back();
      return part;
    }
    if (first_ == end_) return std::nullopt;
    return from_end ? --end_ : first_++;
  }

  void drop(std::size_t part) {
    const std::lock_guard lock(mutex_);
    dropped_.push_back(part);
  }

 private:
  std::mutex mutex_;
  std::size_t first_ = 0;
  std::size_t end_;
  std::vector<std::size_t> dropped_;
};

}  // namespace

void share_parts(const Call& call, std::size_t count,
                 const std::function<void(const Call&, const NextPart&)>& worker) {
  Remaining remaining(count);
  std::optional<std::size_t> reserved = remaining.take(false);
  const auto own = [&] {
    worker(call, [&] { return reserved ? std::exchange(reserved, {}) : remaining.take(false); });
  };
  if (call.crew == nullptr || count < 2) return own();

  const auto help = [&](const std::stop_token& stop) {
    std::optional<std::size_t> part;
    try {
      worker({stop, call.regions},
             [&] { return part = stop.stop_requested() ? std::nullopt : remaining.take(true); });
    } catch (...) {
      // If the fault lies in the part, the caller meets it too.
      if (part) remaining.drop(*part);
    }
  };
  call.crew->together(own, help, count - 1, call.stop);
  reserved = remaining.take(false);
  if (reserved) own();
}

void side_by_side(const Call& call, const std::function<void()>& own,
                  const std::function<void()>& other) {
  std::exception_ptr failure;
  share_parts(call, 2, [&](const Call&, const NextPart& next) {
    while (const auto part = next()) {
      if (*part == 0) {
        own();
        continue;
      }
      try {
        other();
      } catch (...) {
        failure = std::current_exception();
      }
    }
  });
  if (failure) std::rethrow_exception(failure);
}

}  // namespace knoll::terrain
