#include "server/worlds/housekeeper.hpp"

#include <malloc.h>

namespace knoll::server {
namespace {

/// Polling, unlike inotify, also sees network file systems and swapped symbolic links.
constexpr std::chrono::milliseconds interval(250);

}  // namespace

Housekeeper::Housekeeper(WorldFolder& folder, Report report)
    : folder_(folder), report_(std::move(report)), thread_([this] { run(); }) {}

Housekeeper::~Housekeeper() {
  {
    const std::lock_guard lock(mutex_);
    is_stopping_ = true;
  }
  wake_.notify_one();
  thread_.join();
}

void Housekeeper::run() {
  std::unique_lock lock(mutex_);
  while (!is_stopping_) {
    wake_.wait_for(lock, interval);
    try {
      for (const std::string& line : folder_.reload()) report_(line);
    } catch (const std::exception& error) {
      report_(std::string("cannot reload the worlds: ") + error.what());
    }
    // Each thread's arena would otherwise keep the most it ever held of the cache.
    malloc_trim(0);
  }
}

}  // namespace knoll::server
