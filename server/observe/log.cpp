#include "server/observe/log.hpp"

#include <spdlog/async.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <atomic>

#include "params/text.hpp"

namespace knoll::server {
namespace {

constexpr std::size_t backlog_lines = 8192;
constexpr std::size_t longest_field = 1024;

/// A client's text as a JSON string that stays on one line, whatever its bytes.
std::string quoted_field(std::string_view text) {
  std::string ascii;
  for (const unsigned char c : text.substr(0, longest_field)) {
    ascii +=
        c >= ' ' && c <= '~' ? std::string(1, static_cast<char>(c)) : fmt::format("%{:02X}", c);
  }
  return params::json_string(ascii);
}

}  // namespace

/// A file with a thread and a backlog of its own.
class Log::Stream {
 public:
  Stream(std::FILE* file, const std::string& pattern)
      : sink_(std::make_shared<Sink>(file)),
        logger_(std::make_shared<spdlog::async_logger>(
            "", sink_, pool_, spdlog::async_overflow_policy::overrun_oldest)) {
    logger_->set_pattern(pattern, spdlog::pattern_time_type::utc);
  }

  void write(std::string_view line) {
    ++given_;
    logger_->log(spdlog::level::info, spdlog::string_view_t(line));
  }

  std::size_t dropped() const { return pool_->overrun_counter(); }
  bool is_flushed() const { return sink_->written + dropped() >= given_; }

 private:
  struct Sink : spdlog::sinks::stdout_sink_base<spdlog::details::console_nullmutex> {
    using stdout_sink_base::stdout_sink_base;
    void log(const spdlog::details::log_msg& message) override {
      stdout_sink_base::log(message);
      ++written;
    }
    std::atomic<std::size_t> written = 0;
  };

  std::shared_ptr<spdlog::details::thread_pool> pool_ =
      std::make_shared<spdlog::details::thread_pool>(backlog_lines, 1);
  std::shared_ptr<Sink> sink_;
  std::shared_ptr<spdlog::async_logger> logger_;
  std::atomic<std::size_t> given_ = 0;
};

Log::Log(const std::string& access_format) : is_json_(access_format == "json") {
  const std::string time = "%Y-%m-%dT%H:%M:%S.%eZ";
  events_ = std::make_unique<Stream>(stderr, time + " %v");
  if (access_format == "off") return;
  access_ = std::make_unique<Stream>(stdout,
                                     is_json_ ? R"({"time":")" + time + R"(",%v})" : time + " %v");
}

Log::~Log() = default;

void Log::event(std::string_view line) { events_->write(line); }

void Log::request(const Visit& visit, std::string_view client) {
  const char* cache = visit.source == Source::none  ? "none"
                      : visit.source == Source::hit ? "hit"
                                                    : "miss";
  if (is_json_) {
    access_->write(fmt::format(R"("client":"{}","method":{},"target":{},"status":{},"bytes":{},)"
                               R"("seconds":{:.6f},"cache":"{}","user_agent":{})",
                               client, quoted_field(visit.method), quoted_field(visit.target),
                               visit.status, visit.body_bytes, visit.seconds, cache,
                               quoted_field(visit.user_agent)));
  } else {
    access_->write(fmt::format("{} {} {} {} {:.6f} {} {}", client,
                               quoted_field(fmt::format("{} {}", visit.method, visit.target)),
                               visit.status, visit.body_bytes, visit.seconds, cache,
                               quoted_field(visit.user_agent)));
  }
}

std::size_t Log::dropped_lines() const {
  return events_->dropped() + (access_ ? access_->dropped() : 0);
}

bool Log::flush() {
  for (int attempt = 0; attempt < 100; ++attempt) {
    if (events_->is_flushed() && (!access_ || access_->is_flushed())) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
  return false;
}

}  // namespace knoll::server
