// A progress bar on stderr, drawn only when that is a terminal, and warnings.
#pragma once

#include <chrono>
#include <cstdint>
#include <mutex>
#include <string>

namespace knoll::server {

/// Any number of threads may share one. It erases itself when destroyed.
class Progress {
 public:
  Progress(std::uint64_t total, std::string unit);
  ~Progress();

  void add_done(std::uint64_t count);
  /// Work done by an earlier run, which says nothing about the time left.
  void add_skipped();

  /// Clears the line for other output.
  void erase() const;
  std::string elapsed_text() const;

 private:
  using Clock = std::chrono::steady_clock;

  void draw();

  std::uint64_t total_;
  std::string unit_;
  bool is_shown_;
  std::mutex mutex_;
  std::uint64_t done_ = 0;
  std::uint64_t skipped_ = 0;
  Clock::time_point start_ = Clock::now();
  Clock::time_point drawn_;
};

/// Prints one line on stderr.
void warn(const std::string& text);

/// As in "1.4 GB".
std::string size_text(double bytes);

}  // namespace knoll::server
