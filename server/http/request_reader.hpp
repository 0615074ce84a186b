// Turns the bytes of a connection into requests, strictly and within limits.
#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "server/http/exchange.hpp"

namespace knoll::server {

class RequestReader {
 public:
  RequestReader(std::size_t max_head_bytes, std::size_t max_body_bytes);
  ~RequestReader();

  /// Starts on a new request, to be stored in `request`.
  void reset(HttpRequest& request);
  /// Returns how many bytes it used; offer the rest again with more. It stops at the end of a
  /// request, and never leaves more than max_head_bytes of one unused. Throws Problem.
  std::size_t read(std::string_view bytes);

  bool has_head() const;
  bool is_done() const;
  /// These need the head.
  bool expects_continue() const;
  bool keeps_alive() const;
  bool is_http_1_0() const;

 private:
  class Parser;
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace knoll::server
