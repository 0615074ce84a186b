#include "server/render/idle_help.hpp"

#include <exception>

namespace knoll::server {

struct IdleHelp::Request {
  const Help& help;
  std::size_t most;
  std::size_t helpers = 0;
  bool is_closed = false;
  std::stop_source abandoned = {};
  std::condition_variable alone = {};
};

void IdleHelp::together(const std::function<void()>& own, const Help& help, std::size_t most,
                        const std::stop_token& stop) {
  Request request{help, most};
  const std::stop_callback on_stop(stop, [&] { request.abandoned.request_stop(); });
  std::unique_lock lock(mutex_);
  open_.push_back(&request);
  lock.unlock();
  wake_.notify_one();
  std::exception_ptr failure;
  try {
    own();
  } catch (...) {
    failure = std::current_exception();
    request.abandoned.request_stop();
  }
  lock.lock();
  request.is_closed = true;
  std::erase(open_, &request);
  request.alone.wait(lock, [&] { return request.helpers == 0; });
  if (failure) std::rethrow_exception(failure);
}

void IdleHelp::give(std::unique_lock<std::mutex>& lock) {
  Request& request = *open_.front();
  std::stop_source recall = helpers_.emplace_back();
  if (++request.helpers == request.most) std::erase(open_, &request);
  // Each helper wakes the next, so that a short render disturbs few threads.
  if (is_wanted()) wake_.notify_one();
  lock.unlock();
  {
    const std::stop_callback on_abandoned(request.abandoned.get_token(),
                                          [&] { recall.request_stop(); });
    request.help(recall.get_token());
  }
  lock.lock();
  const bool was_recalled = std::erase(helpers_, recall) == 0;
  request.is_closed = request.is_closed || !was_recalled;
  if (request.is_closed) {
    std::erase(open_, &request);
  } else if (request.helpers == request.most) {
    open_.push_back(&request);
  }
  if (--request.helpers == 0) request.alone.notify_one();
}

void IdleHelp::keep_at_most(std::size_t most) {
  for (; helpers_.size() > most; helpers_.pop_back()) helpers_.back().request_stop();
}

}  // namespace knoll::server
