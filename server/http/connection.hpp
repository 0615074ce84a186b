// One client's connection: it reads a request, waits for its reply, writes it, and starts again.
#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <chrono>
#include <memory>
#include <string>

#include "server/http/request_reader.hpp"
#include "server/http/responder.hpp"

namespace knoll::server {

using Socket =
    boost::asio::basic_stream_socket<boost::asio::ip::tcp, boost::asio::io_context::executor_type>;

/// Everything but deliver() runs on the thread of the socket's io_context.
class Connection final : public Waiter, public std::enable_shared_from_this<Connection> {
 public:
  using Clock = std::chrono::steady_clock;

  Connection(Responder& responder, Socket socket, Peer peer);

  void start();
  void deliver(ContentPtr content) override;
  /// Enforces the current deadline. One sweep of all connections is cheaper than a timer for each.
  void check_deadline(Clock::time_point now);
  void close();

  bool is_closed() const { return stage_ == Stage::closed; }
  /// Whether shutting down now would cut a request short.
  bool is_busy(Clock::time_point now) const;

 private:
  enum class Stage : std::uint8_t { fresh, idle, head, body, waiting, writing, lingering, closed };

  void enter(Stage stage);
  Clock::duration time_allowed() const;
  void await_request();
  void receive();
  void on_received(const boost::system::error_code& error, std::size_t size);
  void advance();
  bool read_request();
  void watch_for_leaving();
  void refuse(ContentPtr problem);
  void reply();
  void send();
  boost::system::error_code write_some();
  void on_sent();
  bool hold(std::size_t bytes);

  Responder& responder_;
  const boost::asio::io_context::executor_type executor_;
  Socket socket_;
  const Peer peer_;
  Stage stage_ = Stage::fresh;
  Clock::time_point since_ = Clock::now();  ///< the stage's start, or the last progress in writing
  Clock::time_point last_input_ = since_;

  std::string input_;
  std::size_t input_begin_ = 0;
  std::size_t input_end_ = 0;
  bool is_receiving_ = false;
  bool input_has_ended_ = false;
  RequestReader reader_;

  Exchange exchange_;
  std::string head_;
  std::size_t sent_ = 0;
  bool keeps_alive_ = false;
  std::size_t held_bytes_ = 0;
};

}  // namespace knoll::server
