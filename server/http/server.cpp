#include "server/http/server.hpp"

#include <fmt/format.h>

#include <boost/asio/post.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <deque>
#include <thread>

#include "params/text.hpp"
#include "server/http/connection.hpp"

namespace knoll::server {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;
using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

/// How often deadlines are checked.
constexpr auto tick = 50ms;
constexpr auto never = Clock::time_point::min();

std::string authority(const tcp::endpoint& endpoint) {
  const std::string address = endpoint.address().to_string();
  return fmt::format("{}:{}", endpoint.address().is_v6() ? '[' + address + ']' : address,
                     endpoint.port());
}

/// A thread with an io_context of its own, so that its connections need no locks.
class NetworkThread {
 public:
  NetworkThread(Responder& responder, Log& log) : responder_(responder), log_(log) {
    sweep();
    thread_ = std::thread([this] { run(); });
  }

  ~NetworkThread() { stop(); }

  asio::io_context& context() { return context_; }
  /// True if a sweep after `time` found no accepted request. A thread that is held up has not
  /// swept.
  bool was_idle_after(Clock::time_point time) const {
    return arriving_ == 0 && idle_at_.load() > time;
  }

  void adopt(Socket socket, Peer peer) {
    const bool is_in_time = !peer.is_late;
    auto connection = std::make_shared<Connection>(responder_, std::move(socket), std::move(peer));
    if (is_in_time) ++arriving_;
    asio::post(context_, [this, is_in_time, connection = std::move(connection)] {
      if (is_in_time) {
        idle_at_ = never;
        --arriving_;
      }
      connections_.push_back(connection);
      connection->start();
    });
  }

  void stop() {
    if (!thread_.joinable()) return;
    context_.stop();
    thread_.join();
    for (const auto& connection : connections_) connection->close();
  }

 private:
  void run() {
    pthread_setname_np(pthread_self(), "knoll-io");
    while (!context_.stopped()) {
      try {
        context_.run();
      } catch (const std::exception& error) {
        // The connection that threw is closed at its deadline.
        log_.event(fmt::format("a connection failed: {}", error.what()));
      }
    }
  }

  void sweep() {
    timer_.expires_after(tick);
    timer_.async_wait([this](const error_code& /*error*/) { sweep(); });
    const Clock::time_point now = Clock::now();
    bool is_busy = false;
    for (const auto& connection : connections_) {
      connection->check_deadline(now);
      is_busy = is_busy || connection->is_busy(now);
    }
    std::erase_if(connections_, [](const auto& connection) { return connection->is_closed(); });
    idle_at_ = is_busy ? never : now;
  }

  Responder& responder_;
  Log& log_;
  asio::io_context context_{1};
  asio::steady_timer timer_{context_};
  std::vector<std::shared_ptr<Connection>> connections_;
  std::atomic<int> arriving_ = 0;  ///< adopted before closing time, and not yet in connections_
  std::atomic<Clock::time_point> idle_at_ = never;
  std::thread thread_;
};

}  // namespace

class HttpServer::Listener {
 public:
  Listener(Responder& responder, Log& log) : responder_(responder), log_(log) {
    const Config& config = responder.config();
    try {
      listen(config.host, config.port);
    } catch (const boost::system::system_error& error) {
      const bool is_taken = error.code() == asio::error::address_in_use;
      throw std::runtime_error(
          fmt::format("cannot listen on {} port {}: {}{}", params::quote(config.host), config.port,
                      error.code().message(), is_taken ? "; choose another with --port" : ""));
    }
    for (int i = 0; i < config.io_threads; ++i) threads_.emplace_back(responder, log);
  }

  ~Listener() {
    for (NetworkThread& thread : threads_) thread.stop();
    responder_.pool().stop();  // a running render still posts to its connection's io_context
  }

  tcp::endpoint endpoint() const { return doors_.front().acceptor.local_endpoint(); }

  bool run(std::function<void()> on_hangup) {
    on_hangup_ = std::move(on_hangup);
    await_signal();
    on_tick();
    context_.run();
    for (Door& door : doors_) door.acceptor.close();
    return is_drained_;
  }

 private:
  struct Door {
    tcp::acceptor acceptor;
    bool is_accepting = false;
  };

  void open(const tcp::endpoint& endpoint) {
    doors_.push_back({tcp::acceptor(context_, endpoint)});
    doors_.back().acceptor.non_blocking(true);
  }

  /// Browsers and Node.js try `localhost` over IPv6 first, whatever the hosts file says.
  void listen_on_loopbacks(int port) {
    open({asio::ip::address_v4::loopback(), static_cast<std::uint16_t>(port)});
    try {
      open({asio::ip::address_v6::loopback(), endpoint().port()});
    } catch (const boost::system::system_error& error) {
      // Many containers have no IPv6, which is no news.
      if (error.code() == asio::error::address_in_use)
        log_.event("another program has this port on ::1");
    }
  }

  void listen(std::string host, int port) {
    if (params::same_name(host, "localhost")) return listen_on_loopbacks(port);
    if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
    const auto found = tcp::resolver(context_).resolve(
        host, std::to_string(port), tcp::resolver::passive | tcp::resolver::numeric_service);
    tcp::endpoint chosen = found.begin()->endpoint();
    for (const auto& entry : found) {
      if (entry.endpoint().address().is_v4() && !chosen.address().is_v4()) chosen = entry;
    }
    open(chosen);
  }

  /// After a failure, or at the limit of connections, the next tick tries again.
  void accept(Door& door) {
    if (door.is_accepting || is_full()) return;
    door.is_accepting = true;
    door.acceptor.async_wait(tcp::acceptor::wait_read, [this, &door](error_code error) {
      door.is_accepting = false;
      if (!error) error = take_in(door);
      if (error && error != asio::error::would_block) return report(error);
      accept(door);
    });
  }

  /// Takes the connections that the kernel has already accepted.
  error_code take_in(Door& door) {
    error_code error;
    while (!is_full()) {
      NetworkThread& thread = threads_[accepted_ % threads_.size()];
      Socket socket = door.acceptor.accept(thread.context().get_executor(), error);
      if (error) break;
      ++accepted_;
      ++responder_.connections;
      Peer peer = peer_of(socket);
      thread.adopt(std::move(socket), std::move(peer));
    }
    return error;
  }

  bool is_full() const { return responder_.connections >= responder_.config().max_connections; }

  void report(const error_code& error) {
    if (Clock::now() < quiet_until_) return;
    quiet_until_ = Clock::now() + 10s;
    log_.event(fmt::format("cannot accept connections for now: {}", error.message()));
  }

  Peer peer_of(const Socket& socket) const {
    error_code ignored;
    Peer peer{socket.remote_endpoint(ignored).address().to_string(),
              authority(socket.local_endpoint(ignored))};
    peer.is_trusted = responder_.proxies().contains(peer.address);
    peer.is_late = Clock::now() > closing_time_;
    return peer;
  }

  void await_signal() {
    signals_.async_wait([this](const error_code& /*error*/, int signal) {
      if (signal == SIGHUP) {
        on_hangup_();
      } else if (responder_.is_draining.exchange(true)) {
        context_.stop();
      } else {
        for (Door& door : doors_) take_in(door);
        // One tick more lets in those whose handshake is under way.
        closing_time_ = Clock::now() + responder_.config().drain_delay + tick;
        log_.event("shutting down: finishing the accepted requests");
      }
      await_signal();
    });
  }

  void on_tick() {
    timer_.expires_after(tick);
    timer_.async_wait([this](const error_code& /*error*/) { on_tick(); });
    responder_.pool().expire();
    for (Door& door : doors_) accept(door);
    const Clock::time_point now = Clock::now();
    if (now - 2 * tick < closing_time_) return;
    is_drained_ = std::ranges::all_of(threads_, [this](const NetworkThread& thread) {
      return thread.was_idle_after(closing_time_);
    });
    if (is_drained_ || now - closing_time_ > responder_.config().drain_time) context_.stop();
  }

  Responder& responder_;
  Log& log_;
  std::deque<NetworkThread> threads_;
  asio::io_context context_{1};
  std::deque<Door> doors_;
  asio::signal_set signals_{context_, SIGTERM, SIGINT, SIGHUP};
  asio::steady_timer timer_{context_};
  std::function<void()> on_hangup_;
  std::size_t accepted_ = 0;
  Clock::time_point quiet_until_;
  Clock::time_point closing_time_ = Clock::time_point::max();
  bool is_drained_ = false;
};

HttpServer::HttpServer(Responder& responder, Log& log)
    : listener_(std::make_unique<Listener>(responder, log)) {}

HttpServer::~HttpServer() = default;

std::string HttpServer::url() const {
  const tcp::endpoint endpoint = listener_->endpoint();
  if (endpoint.address().is_unspecified())
    return fmt::format("http://localhost:{}", endpoint.port());
  return "http://" + authority(endpoint);
}

bool HttpServer::run(std::function<void()> on_hangup) {
  return listener_->run(std::move(on_hangup));
}

}  // namespace knoll::server
