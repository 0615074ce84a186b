#include "server/http/connection.hpp"

#include <fmt/format.h>
#include <sys/sendfile.h>

#include <array>
#include <boost/asio/post.hpp>
#include <cstring>
#include <ctime>
#include <utility>

namespace knoll::server {
namespace {

namespace asio = boost::asio;
using boost::system::error_code;
using namespace std::chrono_literals;

constexpr std::size_t first_input_bytes = 2048;
/// A body or reply this small is not charged to the budget, so probes and errors always pass.
constexpr std::size_t free_bytes = std::size_t{32} * 1024;
/// Closing with unread input resets the connection, which can lose the reply.
constexpr auto linger_time = 2s;
/// How long a stalled client may keep its bytes once the budget is nearly spent.
constexpr auto pressed_time = 1s;
/// How long a shutdown waits for the first request on a new connection.
constexpr auto first_request_grace = 500ms;
/// nginx's status for a client that left before its reply.
constexpr int client_left = 499;

std::string_view date_line() {
  thread_local std::time_t cached = 0;
  thread_local std::array<char, 64> line;
  thread_local std::size_t size = 0;
  if (const std::time_t now = std::time(nullptr); now != cached) {
    cached = now;
    std::tm parts{};
    size = std::strftime(line.data(), line.size(), "Date: %a, %d %b %Y %H:%M:%S GMT\r\n",
                         gmtime_r(&now, &parts));
  }
  return {line.data(), size};
}

ContentPtr out_of_buffers() {
  return problem_content(503, "the server holds too much for slow clients (max_buffered_mb)");
}

}  // namespace

Connection::Connection(Responder& responder, Socket socket, Peer peer)
    : responder_(responder),
      executor_(socket.get_executor()),
      socket_(std::move(socket)),
      peer_(std::move(peer)),
      input_(first_input_bytes, '\0'),
      reader_(responder.config().max_head_bytes, responder.config().max_body_bytes) {}

void Connection::start() {
  error_code ignored;
  socket_.non_blocking(true, ignored);
  socket_.set_option(asio::ip::tcp::no_delay(true), ignored);
  reader_.reset(exchange_.request);
  receive();
}

void Connection::enter(Stage stage) {
  stage_ = stage;
  since_ = Clock::now();
}

Connection::Clock::duration Connection::time_allowed() const {
  const Config& config = responder_.config();
  if (stage_ == Stage::fresh || stage_ == Stage::head) return config.head_time;
  if (stage_ == Stage::idle) return config.idle_time;
  if (stage_ == Stage::body) return config.body_time;
  if (stage_ == Stage::writing) return config.write_time;
  if (stage_ == Stage::lingering) return linger_time;
  return Clock::duration::max();
}

void Connection::check_deadline(Clock::time_point now) {
  const bool is_pressed =
      held_bytes_ > 0 && stage_ != Stage::waiting &&
      responder_.buffered_bytes > responder_.config().max_buffered_bytes / 4 * 3;
  const Clock::time_point progress = stage_ == Stage::body ? last_input_ : since_;
  if (now - since_ <= time_allowed() && !(is_pressed && now - progress > pressed_time)) return;
  if (stage_ == Stage::head) {
    return refuse(problem_content(408, "the request's head came too slowly (head_seconds)"));
  }
  if (stage_ == Stage::body) {
    return refuse(problem_content(408, "the request's body came too slowly (body_seconds)"));
  }
  if (stage_ == Stage::writing) {
    error_code ignored;  // a reset also frees what the kernel holds for this client
    socket_.set_option(asio::socket_base::linger(true, 0), ignored);
  }
  close();
}

bool Connection::is_busy(Clock::time_point now) const {
  if (peer_.is_late) return false;
  if (stage_ == Stage::fresh) return now - since_ < first_request_grace;
  return stage_ >= Stage::head && stage_ <= Stage::writing;
}

void Connection::close() {
  if (is_closed()) return;
  if (stage_ == Stage::waiting) responder_.pool().withdraw(exchange_.ticket, *this);
  if (stage_ == Stage::waiting || stage_ == Stage::writing) {
    exchange_.status = client_left;
    exchange_.body = {};
    responder_.record(exchange_, peer_);
  }
  stage_ = Stage::closed;
  exchange_ = {};
  hold(0);
  error_code ignored;
  socket_.close(ignored);
  --responder_.connections;
}

/// Changes this connection's share of the budget. One holder may pass it when there is no other.
bool Connection::hold(std::size_t bytes) {
  if (bytes <= free_bytes) bytes = 0;
  if (bytes == held_bytes_) return true;
  const std::size_t growth = bytes - held_bytes_;  // wraps around when the share shrinks
  const std::size_t others = responder_.buffered_bytes.fetch_add(growth) - held_bytes_;
  if (bytes > held_bytes_ && others > 0 &&
      others + bytes > responder_.config().max_buffered_bytes) {
    responder_.buffered_bytes -= growth;
    return false;
  }
  held_bytes_ = bytes;
  return true;
}

void Connection::receive() {
  if (is_receiving_ || input_has_ended_ || is_closed()) return;
  const bool was_filled = input_end_ == input_.size();
  std::memmove(input_.data(), input_.data() + input_begin_, input_end_ - input_begin_);
  input_end_ -= std::exchange(input_begin_, 0);
  if (was_filled)
    input_.resize(std::min(2 * input_.size(), 2 * responder_.config().max_head_bytes));
  if (input_end_ == input_.size()) return;  // pipelined requests must be answered first
  is_receiving_ = true;
  socket_.async_read_some(asio::buffer(input_) + input_end_,
                          [self = shared_from_this()](const error_code& error, std::size_t size) {
                            self->on_received(error, size);
                          });
}

void Connection::on_received(const error_code& error, std::size_t size) {
  is_receiving_ = false;
  if (error && error != asio::error::eof) return close();
  input_has_ended_ = error.failed();
  input_end_ += size;
  if (stage_ == Stage::body) last_input_ = Clock::now();
  advance();
}

/// Does whatever the input so far allows.
void Connection::advance() {
  if (stage_ == Stage::waiting) return watch_for_leaving();
  if (stage_ == Stage::writing || is_closed()) return;
  if (stage_ == Stage::lingering) {
    input_begin_ = input_end_;
    return input_has_ended_ ? close() : receive();
  }
  try {
    if (!read_request()) return input_has_ended_ ? close() : receive();
  } catch (const std::exception&) {
    return refuse(current_problem());
  }
  keeps_alive_ = reader_.keeps_alive();
  if (responder_.start(exchange_, peer_, shared_from_this())) return reply();
  stage_ = Stage::waiting;
  watch_for_leaving();
}

/// True once a whole request has been read. Throws Problem.
bool Connection::read_request() {
  const std::string_view unread(input_.data() + input_begin_, input_end_ - input_begin_);
  if (stage_ < Stage::head) {
    if (unread.find_first_not_of("\r\n") == std::string_view::npos) {
      input_begin_ = input_end_;
      return false;
    }
    exchange_.started = Clock::now();
    if (stage_ == Stage::idle) since_ = exchange_.started;
    stage_ = Stage::head;
  }
  input_begin_ += reader_.read(unread);
  if (!hold(exchange_.request.body.capacity())) {
    throw Problem(503, "the server holds too many request bodies (max_buffered_mb)");
  }
  if (reader_.is_done()) return true;
  if (input_has_ended_) throw Problem(400, "the request ended before it was complete");
  if (stage_ == Stage::head && reader_.has_head()) {
    enter(Stage::body);
    last_input_ = since_;
    if (reader_.expects_continue()) {
      constexpr std::string_view go_on = "HTTP/1.1 100 Continue\r\n\r\n";
      error_code error;  // with no room for it, the client sends its body after a wait
      const std::size_t sent = socket_.write_some(asio::buffer(go_on), error);
      if (sent != 0 && sent != go_on.size()) close();
    }
  }
  return false;
}

void Connection::watch_for_leaving() {
  if (!input_has_ended_) return receive();
  if (responder_.pool().withdraw_if_queued(exchange_.ticket, *this)) return close();
  if (sent_ > 0) return;
  // A client that has left looks like one that has only finished sending, until it is sent
  // something: then it answers with a reset. Every reply starts with this byte.
  error_code error;
  sent_ = socket_.write_some(asio::buffer("H", 1), error);
  if (error && error != asio::error::would_block) return close();
  socket_.async_wait(Socket::wait_error, [self = shared_from_this()](const error_code& failure) {
    if (!failure && self->stage_ == Stage::waiting) self->close();
  });
}

void Connection::deliver(ContentPtr content) {
  asio::post(executor_, [self = shared_from_this(), content = std::move(content)]() mutable {
    if (self->stage_ != Stage::waiting) return;
    self->responder_.resume(self->exchange_, std::move(content));
    self->reply();
  });
}

/// Answers a request that could not be read, after which the stream cannot be trusted.
void Connection::refuse(ContentPtr problem) {
  keeps_alive_ = false;
  std::string().swap(exchange_.request.body);
  responder_.finish(exchange_, std::move(problem));
  reply();
}

void Connection::reply() {
  const bool is_head = exchange_.request.method == "HEAD";
  std::string().swap(exchange_.request.body);
  if (!hold(is_head || !exchange_.content ? 0 : exchange_.content->body.size())) {
    responder_.finish(exchange_, out_of_buffers());
    hold(0);
  }
  if (responder_.is_draining && input_begin_ == input_end_) keeps_alive_ = false;
  const int status = exchange_.status;
  head_.assign("HTTP/1.1 ").append(fmt::format_int(status).c_str()).append(" ");
  head_.append(reason_phrase(status)).append("\r\n").append(date_line()).append(exchange_.headers);
  if (status != 204 && status != 304) {
    head_.append("Content-Length: ").append(fmt::format_int(exchange_.body.size()).c_str());
    head_.append("\r\n");
  }
  if (!keeps_alive_) head_.append("Connection: close\r\n");
  if (keeps_alive_ && reader_.is_http_1_0()) head_.append("Connection: keep-alive\r\n");
  head_.append("\r\n");
  if (is_head) exchange_.body = {};
  stage_ = Stage::writing;
  send();
}

error_code Connection::write_some() {
  const std::size_t head_sent = std::min(sent_, head_.size());
  const asio::const_buffer head = asio::buffer(head_) + head_sent;
  const std::string_view body = exchange_.body.substr(sent_ - head_sent);
  error_code error;
  if (!exchange_.copy || body.empty()) {
    sent_ += socket_.write_some(std::array{head, asio::const_buffer(asio::buffer(body))}, error);
    return error;
  }
  if (head.size() > 0) sent_ += socket_.send(head, MSG_MORE, error);
  if (sent_ < head_.size()) return error;
  off_t offset = body.data() - exchange_.content->body.data();
  const ssize_t size =
      sendfile(socket_.native_handle(), exchange_.copy->file, &offset, body.size());
  if (size < 0) return {errno, boost::system::system_category()};
  sent_ += size;
  return error;
}

void Connection::send() {
  const error_code error = write_some();
  if (error && error != asio::error::would_block) return close();
  if (sent_ == head_.size() + exchange_.body.size()) return on_sent();
  since_ = Clock::now();
  socket_.async_wait(Socket::wait_write, [self = shared_from_this()](const error_code& failure) {
    if (failure || self->is_closed()) return self->close();
    self->send();
  });
}

void Connection::on_sent() {
  sent_ = 0;
  responder_.record(exchange_, peer_);
  hold(0);
  exchange_.endpoint = std::nullopt;
  exchange_.label = nullptr;
  exchange_.source = Source::none;
  exchange_.ticket = {};
  exchange_.content = nullptr;
  exchange_.copy = nullptr;
  if (keeps_alive_) return await_request();
  error_code ignored;
  socket_.shutdown(Socket::shutdown_send, ignored);
  enter(Stage::lingering);
  advance();
}

void Connection::await_request() {
  enter(Stage::idle);
  reader_.reset(exchange_.request);
  if (input_begin_ == input_end_) return input_has_ended_ ? close() : receive();
  // Other connections take their turn between pipelined requests.
  asio::post(executor_, [self = shared_from_this()] { self->advance(); });
}

}  // namespace knoll::server
