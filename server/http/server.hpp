// The listening socket, the network threads, and the way down on a signal.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "server/http/responder.hpp"

namespace knoll::server {

class HttpServer {
 public:
  /// Starts to listen. Throws std::runtime_error if the address cannot be had.
  HttpServer(Responder& responder, Log& log);
  ~HttpServer();

  /// One that a browser on this machine can open.
  std::string url() const;

  /// Serves until SIGTERM or SIGINT and then drains. False if it had to cut requests short.
  /// `on_hangup` is called for SIGHUP.
  bool run(std::function<void()> on_hangup);

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace knoll::server
