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
  /// Makes the reply from what the waiter was given.
  void resume(Exchange& exchange, ContentPtr content) const;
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
  bool start_render(Exchange& exchange, const std::shared_ptr<const Identified>& request,
                    const std::shared_ptr<Waiter>& waiter);
  RenderPool::Task task_for(std::shared_ptr<const Identified> request, std::string body,
                            bool as_gzip);
  bool answer_without_render(Exchange& exchange);
  bool answer_precondition(Exchange& exchange) const;
  void answer_preflight(Exchange& exchange) const;
  void begin_reply(Exchange& exchange, int status) const;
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
