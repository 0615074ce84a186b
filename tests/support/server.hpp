// `knoll serve` on a free port, for the length of a test.
#pragma once

#include <string>

#include "tests/support/client.hpp"
#include "tests/support/process.hpp"

namespace knoll::test {

class Server : public Process {
 public:
  explicit Server(const Arguments& flags = {}, const Launch& launch = {});
  /// Fails the test unless a server that still runs exits with 0 on SIGTERM, which is how a
  /// sanitizer's findings are noticed.
  ~Server();

  int port() const { return port_; }
  std::string url() const { return "http://127.0.0.1:" + std::to_string(port_); }
  Client connect() const { return Client(port_); }
  Reply get(const std::string& target, const HeaderLines& headers = {}) const {
    return connect().get(target, headers);
  }
  Reply post(const std::string& target, const std::string& body) const {
    return connect().request("POST", target, {}, body);
  }
  /// The value of one series, named with its labels; 0 if it is absent.
  double metric(const std::string& series) const;
  /// Ends it without waiting for its renders.
  void abandon();

 private:
  int port_ = 0;
  bool was_abandoned_ = false;
};

/// The port in the server's start-up line, or 0 if the line is not yet whole.
int announced_port(const std::string& output);

}  // namespace knoll::test
