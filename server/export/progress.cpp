#include "server/export/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <utility>

namespace knoll::server {
namespace {

constexpr const char* erase_line = "\r\x1b[K";

std::string duration_text(double seconds) {
  const auto whole = static_cast<std::uint64_t>(seconds);
  if (seconds < 10) return fmt::format("{:.1f} s", seconds);
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
}

}  // namespace

Progress::Progress(std::uint64_t total, std::string unit)
    : total_(total), unit_(std::move(unit)), is_shown_(isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() { erase(); }

void Progress::erase() const {
  if (is_shown_) std::fputs(erase_line, stderr);
}

void Progress::add_done(std::uint64_t count) {
  const std::lock_guard lock(mutex_);
  done_ += count;
  if (is_shown_ && Clock::now() - drawn_ > std::chrono::milliseconds(100)) draw();
}

void Progress::add_skipped() {
  const std::lock_guard lock(mutex_);
  ++skipped_;
}

std::string Progress::elapsed_text() const {
  return duration_text(std::chrono::duration<double>(Clock::now() - start_).count());
}

void Progress::draw() {
  constexpr int width = 24;
  drawn_ = Clock::now();
  const std::uint64_t finished = std::min(done_ + skipped_, total_);
  const double share = static_cast<double>(finished) / total_;
  const double seconds_each = std::chrono::duration<double>(drawn_ - start_).count() / done_;
  fmt::print(stderr, "{}[{:<{}}] {:3}%  {} of {} {}, {} left", erase_line,
             std::string(static_cast<std::size_t>(share * width), '#'), width,
             static_cast<int>(share * 100), finished, total_, unit_,
             duration_text(seconds_each * (total_ - finished)));
}

void warn(const std::string& text) { fmt::print(stderr, "knoll: warning: {}\n", text); }

std::string size_text(double bytes) {
  if (bytes < 1000) return fmt::format("{:.0f} bytes", bytes);
  const char* prefix = "kMGTPE";
  for (bytes /= 1000; bytes >= 1000 && prefix[1] != '\0'; bytes /= 1000) ++prefix;
  return fmt::format("{:.1f} {}B", bytes, *prefix);
}

}  // namespace knoll::server
