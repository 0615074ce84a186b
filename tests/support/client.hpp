// A plain HTTP/1.1 client on loopback. It shares no code with the server, and can misbehave.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace knoll::test {

/// Whole lines, as in "Range: bytes=0-9".
using HeaderLines = std::vector<std::string>;

struct Reply {
  int status = 0;                              ///< 0 if the connection ended first
  std::map<std::string, std::string> headers;  ///< names in lower case; repeats joined by commas
  std::string body;

  /// Empty if absent.
  std::string header(const std::string& name) const;
};

class Client {
 public:
  /// A small receive buffer makes a client that does not read stall the server sooner.
  explicit Client(int port, int receive_buffer_bytes = 0);
  Client(Client&& other) noexcept;
  ~Client();

  /// False if the server has closed the connection.
  bool send(std::string_view bytes) const;
  void send_request(const std::string& method, const std::string& target,
                    const HeaderLines& headers = {}, const std::string& body = {}) const;
  /// Throws if nothing comes for two minutes.
  Reply receive(bool is_for_head = false);
  Reply request(const std::string& method, const std::string& target,
                const HeaderLines& headers = {}, const std::string& body = {});
  Reply get(const std::string& target, const HeaderLines& headers = {}) {
    return request("GET", target, headers);
  }

  void end_input() const;
  /// Whether there is something to read, or the end, right now.
  bool is_readable() const;
  /// Reads to the end of the connection, and returns what came.
  std::string drain();

 private:
  bool fill();

  int port_;
  int socket_;
  std::string input_;
};

}  // namespace knoll::test
