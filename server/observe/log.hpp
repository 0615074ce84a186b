// Events on stderr and requests on stdout. Neither ever makes a caller wait: when a reader stalls,
// the oldest lines are dropped.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "server/observe/visit.hpp"

namespace knoll::server {

/// Safe to share between threads.
class Log {
 public:
  /// `access_format` is off, text or json.
  explicit Log(const std::string& access_format);
  ~Log();

  void event(std::string_view line);
  bool logs_requests() const { return access_ != nullptr; }
  void request(const Visit& visit, std::string_view client);
  std::size_t dropped_lines() const;

  /// Gives the readers a moment to take what is left. False if they do not, in which case the
  /// destructor would block.
  bool flush();

 private:
  class Stream;

  bool is_json_;
  std::unique_ptr<Stream> events_;
  std::unique_ptr<Stream> access_;
};

}  // namespace knoll::server
