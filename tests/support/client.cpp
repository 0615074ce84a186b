#include "tests/support/client.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <sstream>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace knoll::test {

std::string Reply::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

Client::Client(int port, int receive_buffer_bytes)
    : port_(port), socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const timeval patience{120, 0};
  const int on = 1;
  setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
  setsockopt(socket_, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  if (receive_buffer_bytes > 0) {
    setsockopt(socket_, SOL_SOCKET, SO_RCVBUF, &receive_buffer_bytes, sizeof receive_buffer_bytes);
  }
  const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
  if (connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
    const int error = errno;
    close(socket_);
    throw std::system_error(error, std::generic_category(), "cannot connect");
  }
}

Client::Client(Client&& other) noexcept
    : port_(other.port_),
      socket_(std::exchange(other.socket_, -1)),
      input_(std::move(other.input_)) {}

Client::~Client() {
  if (socket_ >= 0) close(socket_);
}

bool Client::send(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t sent = ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent < 0) return false;
    bytes.remove_prefix(sent);
  }
  return true;
}

void Client::send_request(const std::string& method, const std::string& target,
                          const HeaderLines& headers, const std::string& body) const {
  std::string text = method + ' ' + target + " HTTP/1.1\r\n";
  text += "Host: 127.0.0.1:" + std::to_string(port_) + "\r\n";
  for (const std::string& line : headers) text += line + "\r\n";
  if (method == "POST") text += "Content-Length: " + std::to_string(body.size()) + "\r\n";
  send(text + "\r\n" + body);
}

bool Client::fill() {
  std::array<char, 65536> bytes;
  // With a timeout, recv is interrupted whenever the process is suspended and resumed.
  const ssize_t size = TEMP_FAILURE_RETRY(recv(socket_, bytes.data(), bytes.size(), 0));
  if (size < 0 && errno == EAGAIN) throw std::runtime_error("the server sent nothing");
  if (size > 0) input_.append(bytes.data(), size);
  return size > 0;
}

Reply Client::receive(bool is_for_head) {
  while (input_.find("\r\n\r\n") == std::string::npos) {
    if (!fill()) return {};
  }
  const std::size_t head_size = input_.find("\r\n\r\n") + 4;
  std::istringstream head(input_.substr(0, head_size));
  std::string line;
  std::getline(head, line);
  if (!line.starts_with("HTTP/1.1 ")) throw std::runtime_error("not a status line: " + line);
  Reply reply;
  reply.status = std::stoi(line.substr(9));
  while (std::getline(head, line) && line != "\r") {
    std::string name = line.substr(0, line.find(':'));
    for (char& c : name) c = static_cast<char>(std::tolower(c));
    std::string& value = reply.headers[name];
    value += (value.empty() ? "" : ", ") + line.substr(name.size() + 2);
    value.pop_back();
  }
  const std::string length = reply.header("content-length");
  const std::size_t body_size = is_for_head || length.empty() ? 0 : std::stoul(length);
  while (input_.size() < head_size + body_size) {
    if (!fill()) return {};
  }
  reply.body = input_.substr(head_size, body_size);
  input_.erase(0, head_size + body_size);
  return reply;
}

Reply Client::request(const std::string& method, const std::string& target,
                      const HeaderLines& headers, const std::string& body) {
  send_request(method, target, headers, body);
  return receive(method == "HEAD");
}

void Client::end_input() const { shutdown(socket_, SHUT_WR); }

bool Client::is_readable() const {
  pollfd wanted{socket_, POLLIN, 0};
  return !input_.empty() || poll(&wanted, 1, 0) > 0;
}

std::string Client::drain() {
  while (fill()) continue;
  return std::exchange(input_, {});
}

}  // namespace knoll::test
