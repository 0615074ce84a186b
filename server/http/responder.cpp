#include "server/http/responder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "math/hash.hpp"
#include "params/text.hpp"
#include "server/http/negotiation.hpp"

namespace knoll::server {
namespace {

using Clock = std::chrono::steady_clock;

/// A POST is planned on the pool, so its place in the queue can only go by its length.
constexpr double cost_per_body_byte = 10;
/// Of a world like the planet.
constexpr double cost_of_compiling = 1e6;

/// Of the cache's budget, one part in this many goes to hot copies and a quarter as much to
/// shortcuts.
constexpr std::size_t hot_share = 20;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// A range counts bytes of the plain form, which is what clients that ask for one expect.
bool wants_gzip(const HttpRequest& request) {
  return request.range.empty() && accepts_gzip(request.accept_encoding);
}

std::shared_ptr<const Label> label_of(const Prepared& prepared, bool prefers_gzip) {
  auto label = std::make_shared<Label>();
  label->may_be_gzip = prepared.plan.gzip != Gzip::never;
  label->is_gzip = label->may_be_gzip && prefers_gzip;
  if (!prepared.plan.is_volatile) {
    label->key = (label->is_gzip ? "gzip " : "plain ") + prepared.key;
    label->etag = fmt::format("\"{:016x}\"", math::hash_text(label->key));
    label->is_immutable = prepared.is_immutable;
  }
  return label;
}

std::string_view cache_status(Source source) {
  if (source == Source::hit) return "knoll; hit";
  return source == Source::shared_miss ? "knoll; fwd=miss; collapsed" : "knoll; fwd=miss";
}

void add_label(Exchange& exchange) {
  std::string& lines = exchange.headers;
  const Label* label = exchange.label.get();
  if (label != nullptr && label->may_be_gzip) lines += "Vary: Accept-Encoding\r\n";
  if (label == nullptr || label->etag.empty()) {
    lines += "Cache-Control: no-store\r\n";
    return;
  }
  lines += label->is_immutable ? "Cache-Control: public, max-age=31536000, immutable\r\n"
                               : "Cache-Control: public, no-cache\r\n";
  lines.append("ETag: ").append(label->etag);
  lines.append("\r\nCache-Status: ").append(cache_status(exchange.source));
  lines.append("\r\nAccept-Ranges: bytes\r\n");
}

std::optional<ByteRange> wanted_range(const Exchange& exchange, const Content& content) {
  const HttpRequest& request = exchange.request;
  if (request.range.empty() || request.method != "GET" || content.status != 200) return {};
  if (!exchange.label || exchange.label->etag.empty()) return {};
  if (!request.if_range.empty() && request.if_range != exchange.label->etag) return {};
  return parse_range(request.range, content.body.size());
}

}  // namespace

Responder::Responder(Planner& planner, Log& log)
    : planner_(planner),
      log_(log),
      proxies_(planner.config.trusted_proxies),
      allows_any_origin_(std::ranges::count(planner.config.cors_origins, "*") > 0),
      metrics_(planner.router),
      shortcuts_(planner.config.cache_bytes / hot_share / 4),
      hot_(planner.config.cache_bytes / hot_share),
      pool_({planner.config.threads,
             planner.config.cache_bytes - planner.config.cache_bytes / hot_share * 5 / 4,
             planner.config.queue_length, planner.config.queue_time}) {
  planner.is_ready = [this] { return !is_draining; };
  planner.metrics = [this] { return scrape(); };
}

bool Responder::start(Exchange& exchange, const Peer& peer, const std::shared_ptr<Waiter>& waiter) {
  const HttpRequest& request = exchange.request;
  try {
    std::string base = base_url(request, peer);
    if (!config().public_url.empty()) base = config().public_url;
    if (request.method == "OPTIONS") {
      answer_preflight(exchange);
      return true;
    }
    const std::string spelling =
        fmt::format("{} {} {} {} {}", planner_.catalogue.generation(), wants_gzip(request),
                    request.method, base, request.target);
    if (!peer.is_late && take_shortcut(exchange, spelling)) return true;
    Resolved resolved = planner_.resolve(request.method, request.target);
    const Endpoint& endpoint = *resolved.match.endpoint;
    exchange.endpoint = endpoint.index;
    const std::string& pattern = endpoint.route.pattern;
    if (peer.is_late && pattern != "/healthz" && pattern != "/metrics") {
      throw Problem(503, "the server is shutting down");
    }
    if (endpoint.route.method == Method::post) {
      start_post(exchange, std::move(resolved), std::move(base), waiter);
      return false;
    }
    if (!planner_.is_quick_to_prepare(resolved)) {
      prepare_on_pool(exchange, spelling, std::move(resolved), std::move(base), waiter);
      return false;
    }
    if (!start_get(exchange, planner_.prepare(resolved, base), waiter)) return false;
    if (exchange.source == Source::hit && exchange.label) {
      shortcuts_.insert(spelling,
                        std::make_shared<Shortcut>(Shortcut{endpoint.index, exchange.label}),
                        sizeof(Label) + exchange.label->key.capacity());
    }
    return true;
  } catch (const std::exception&) {
    finish(exchange, current_problem());
    return true;
  }
}

bool Responder::take_shortcut(Exchange& exchange, const std::string& spelling) {
  const std::shared_ptr<const Shortcut> shortcut = shortcuts_.find(spelling);
  if (!shortcut) return false;
  exchange.endpoint = shortcut->endpoint;
  exchange.label = shortcut->label;
  return answer_without_render(exchange);
}

void Responder::prepare_on_pool(Exchange& exchange, const std::string& spelling, Resolved resolved,
                                std::string base, const std::shared_ptr<Waiter>& waiter) {
  auto work = [this, resolved = std::move(resolved), base = std::move(base)] {
    auto content = std::make_shared<Content>();
    content->status = 0;
    content->prepared = std::make_shared<Prepared>(planner_.prepare(resolved, base));
    return content;
  };
  exchange.ticket = pool_.submit(spelling, cost_of_compiling, std::move(work), waiter);
}

bool Responder::resume(Exchange& exchange, ContentPtr content,
                       const std::shared_ptr<Waiter>& waiter) {
  try {
    if (content->prepared) return start_get(exchange, *content->prepared, waiter);
  } catch (const std::exception&) {
    content = current_problem();
  }
  finish(exchange, std::move(content));
  return true;
}

bool Responder::start_get(Exchange& exchange, Prepared prepared,
                          const std::shared_ptr<Waiter>& waiter) {
  exchange.label = label_of(prepared, wants_gzip(exchange.request));
  if (answer_without_render(exchange)) return true;
  const Label& label = *exchange.label;
  if (prepared.plan.is_instant) {
    finish(exchange, render_content(prepared.plan, label.is_gzip));
    return true;
  }
  const double cost = prepared.plan.cost;
  auto work = [this, plan = std::move(prepared.plan), is_gzip = label.is_gzip] {
    return render(plan, is_gzip);
  };
  exchange.ticket = pool_.submit(label.key, cost, std::move(work), waiter);
  const RenderPool::Ticket& ticket = exchange.ticket;
  exchange.source = ticket.cached      ? Source::hit
                    : ticket.is_shared ? Source::shared_miss
                                       : Source::miss;
  metrics_.count_lookup(exchange.source);
  if (ticket.cached) finish(exchange, ticket.cached);
  return ticket.cached != nullptr;
}

void Responder::start_post(Exchange& exchange, Resolved resolved, std::string base,
                           const std::shared_ptr<Waiter>& waiter) {
  const double cost = cost_per_body_byte * static_cast<double>(exchange.request.body.size());
  auto work = [this, resolved = std::move(resolved), base = std::move(base),
               body = std::move(exchange.request.body), as_gzip = wants_gzip(exchange.request)] {
    const Plan plan = planner_.prepare(resolved, base, body).plan;
    return render(plan, as_gzip && plan.gzip != Gzip::never);
  };
  exchange.ticket = pool_.submit("", cost, std::move(work), waiter);
}

bool Responder::answer_without_render(Exchange& exchange) {
  const HttpRequest& request = exchange.request;
  const Label& label = *exchange.label;
  if (label.key.empty()) return false;
  if (!request.if_match.empty() && !lists_etag(request.if_match, label.etag)) {
    throw Problem(412, "If-Match does not list the current ETag, " + label.etag);
  }
  if (!request.if_none_match.empty() && lists_etag(request.if_none_match, label.etag)) {
    exchange.source = Source::hit;
    begin_reply(exchange, 304);
    add_label(exchange);
    return true;
  }
  ContentPtr cached = pool_.cache().find(label.key);
  if (!cached) return false;
  exchange.source = Source::hit;
  metrics_.count_lookup(Source::hit);
  auto copy = hot_.on_hit(label.key, *cached);
  finish(exchange, std::move(cached));
  if (exchange.status < 300) exchange.copy = std::move(copy);
  return true;
}

void Responder::answer_preflight(Exchange& exchange) const {
  begin_reply(exchange, 204);
  const std::string& asked = exchange.request.preflight_headers;
  add_header(exchange.headers, "Allow", "GET, HEAD, POST, OPTIONS");
  add_header(exchange.headers, "Access-Control-Allow-Methods", "GET, HEAD, POST, OPTIONS");
  add_header(exchange.headers, "Access-Control-Allow-Headers", asked.empty() ? "*" : asked);
  add_header(exchange.headers, "Access-Control-Max-Age", "86400");
}

void Responder::begin_reply(Exchange& exchange, int status) const {
  exchange.status = status;
  exchange.body = {};
  exchange.copy = nullptr;
  std::string& lines = exchange.headers;
  lines.assign("X-Content-Type-Options: nosniff\r\n");
  if (allows_any_origin_) {
    lines += "Access-Control-Allow-Origin: *\r\n";
  } else {
    lines += "Vary: Origin\r\n";
    const std::string& origin = exchange.request.origin;
    const auto is_origin = [&](std::string_view listed) {
      if (listed.ends_with('/')) listed.remove_suffix(1);
      return params::same_name(listed, origin);
    };
    if (std::ranges::none_of(config().cors_origins, is_origin)) return;
    add_header(lines, "Access-Control-Allow-Origin", origin);
  }
  lines += "Access-Control-Expose-Headers: ETag, Cache-Status, Content-Range, Retry-After, *\r\n";
}

void Responder::finish(Exchange& exchange, ContentPtr content) const {
  const std::size_t size = content->body.size();
  const std::optional<ByteRange> range = wanted_range(exchange, *content);
  if (range && range->size == 0) {
    content = problem_content(416, fmt::format("Range starts past the reply's {} bytes", size));
  }
  begin_reply(exchange, content->status);
  exchange.headers += content->headers;
  exchange.body = content->body;
  if (content->status != 200) exchange.label = nullptr;
  add_label(exchange);
  if (range && range->size == 0) {
    add_header(exchange.headers, "Content-Range", fmt::format("bytes */{}", size));
  } else if (range) {
    exchange.status = 206;
    exchange.body = exchange.body.substr(range->first, range->size);
    add_header(exchange.headers, "Content-Range",
               fmt::format("bytes {}-{}/{}", range->first, range->first + range->size - 1, size));
  }
  exchange.content = std::move(content);
}

void Responder::record(const Exchange& exchange, const Peer& peer) {
  const HttpRequest& request = exchange.request;
  const Visit visit{.method = request.method,
                    .target = request.target,
                    .user_agent = request.user_agent,
                    .endpoint = exchange.endpoint,
                    .status = exchange.status,
                    .body_bytes = exchange.body.size(),
                    .source = exchange.source,
                    .seconds = seconds_since(exchange.started)};
  metrics_.count_request(visit);
  if (exchange.status == 500) {
    log_.event(fmt::format("500 for {}: {}", params::quote(request.target),
                           exchange.body.substr(0, exchange.body.find('\n'))));
  }
  if (log_.logs_requests()) {
    log_.request(visit, proxies_.client_address(request, peer));
  }
}

ContentPtr Responder::render(const Plan& plan, bool as_gzip) {
  const Clock::time_point start = Clock::now();
  metrics_.count_render_start();
  ContentPtr content = render_content(plan, as_gzip);
  metrics_.count_render_time(seconds_since(start));
  return content;
}

std::string Responder::scrape() {
  cache::Lru<Content>::Usage cache = pool_.cache().usage();
  cache.bytes += hot_.bytes() + shortcuts_.usage().bytes;
  return metrics_.scrape({
      .cache = cache,
      .cache_budget_bytes = config().cache_bytes,
      .pool = pool_.usage(),
      .render_threads = static_cast<std::size_t>(config().threads),
      .io_threads = static_cast<std::size_t>(config().io_threads),
      .connections = connections,
      .buffered_bytes = buffered_bytes,
      .compiled_bytes = planner_.catalogue.compiled_bytes(),
      .broken_world_files = planner_.catalogue.broken_files(),
      .dropped_log_lines = log_.dropped_lines(),
  });
}

}  // namespace knoll::server
