// What HTTP means for this server, apart from sockets: validators, ranges, codings and CORS around
// the path from parse to key to cache to pool.
#pragma once

#include <atomic>
#include <memory>

#include "server/http/exchange.hpp"
#include "server/http/proxies.hpp"
#include "server/observe/log.hpp"
#include "server/observe/metrics.hpp"
#include "server/routing/planner.hpp"

namespace knoll::server {

/// Safe to share between threads; each exchange belongs to one.
class Responder {
 public:
  /// Thread counts of 0 must have been resolved. Throws params::InputError for a bad setting.
  Responder(Planner& planner, Log& log);

  /// True if the reply is ready. Otherwise the waiter will be given the content to resume() with.
  bool start(Exchange& exchange, const Peer& peer, const std::shared_ptr<Waiter>& waiter);
  /// The same, for what the waiter was given.
  bool resume(Exchange& exchange, ContentPtr content, const std::shared_ptr<Waiter>& waiter);
  /// Makes the reply. Any problem may be given, at any stage, in place of a render.
  void finish(Exchange& exchange, ContentPtr content) const;
  /// Counts and logs an exchange that is over.
  void record(const Exchange& exchange, const Peer& peer);

  const Config& config() const { return planner_.config; }
  const TrustedProxies& proxies() const { return proxies_; }
  RenderPool& pool() { return pool_; }

  std::atomic<bool> is_draining = false;
  std::atomic<std::size_t> connections = 0;
  /// Held for request bodies and for replies that their clients have yet to read.
  std::atomic<std::size_t> buffered_bytes = 0;

 private:
  /// What a GET was found to mean, so that asking again needs no parsing.
  struct Shortcut {
    std::size_t endpoint;
    std::shared_ptr<const Label> label;
  };

  bool take_shortcut(Exchange& exchange, const std::string& spelling);
  bool start_get(Exchange& exchange, Prepared prepared, const std::shared_ptr<Waiter>& waiter);
  void prepare_on_pool(Exchange& exchange, const std::string& spelling, Resolved resolved,
                       std::string base, const std::shared_ptr<Waiter>& waiter);
  void start_post(Exchange& exchange, Resolved resolved, std::string base,
                  const std::shared_ptr<Waiter>& waiter);
  bool answer_without_render(Exchange& exchange);
  void answer_preflight(Exchange& exchange) const;
  void begin_reply(Exchange& exchange, int status) const;
  ContentPtr render(const Plan& plan, bool as_gzip);
  std::string scrape();

  Planner& planner_;
  Log& log_;
  const TrustedProxies proxies_;
  const bool allows_any_origin_;
  Metrics metrics_;
  cache::Lru<Shortcut> shortcuts_;
  HotStore hot_;
  RenderPool pool_;
};

}  // namespace knoll::server
