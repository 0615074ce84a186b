// The slow chores, on a thread of their own: watching world files and handing memory back.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "server/worlds/folder.hpp"

namespace knoll::server {

class Housekeeper {
 public:
  using Report = std::function<void(std::string_view line)>;

  Housekeeper(WorldFolder& folder, Report report);
  ~Housekeeper();

  /// Starts the next round now.
  void hurry() { wake_.notify_one(); }

 private:
  void run();

  WorldFolder& folder_;
  Report report_;
  std::mutex mutex_;
  std::condition_variable wake_;
  bool is_stopping_ = false;
  std::thread thread_;
};

}  // namespace knoll::server
