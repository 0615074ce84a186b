#include "server/http/responder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "math/hash.hpp"
#include "params/text.hpp"
#include "server/http/negotiation.hpp"

namespace knoll::server {
namespace {

using Clock = std::chrono::steady_clock;

/// A body or an inline world is read on the pool, so its first place in the queue goes by these.
constexpr double cost_per_body_byte = 10;
constexpr double cost_of_reading_a_world = 1e6;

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

std::shared_ptr<const Label> label_of(const Identified& request, bool prefers_gzip) {
  auto label = std::make_shared<Label>();
  label->may_be_gzip = request.delivery.may_gzip;
  label->is_gzip = label->may_be_gzip && prefers_gzip;
  if (!request.delivery.is_volatile && request.endpoint->route.method == Method::get) {
    label->key = (label->is_gzip ? "gzip " : "plain ") + request.key;
    label->etag = fmt::format("\"{:016x}\"", math::hash_text(label->key));
    label->is_immutable = request.is_immutable;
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
    thread_local std::string spelling;  // kept, so that a cache hit allocates nothing for it
    spelling.assign(fmt::format_int(planner_.catalogue.generation()).c_str());
    spelling.append(wants_gzip(request) ? " gzip " : " plain ").append(request.method);
    spelling.append(" ").append(base).append(" ").append(request.target);
    if (!peer.is_late && take_shortcut(exchange, spelling)) return true;
    const Resolved resolved = planner_.resolve(request.method, request.target);
    const Endpoint& endpoint = *resolved.match.endpoint;
    exchange.endpoint = endpoint.index;
    const std::string& pattern = endpoint.route.pattern;
    if (peer.is_late && pattern != "/healthz" && pattern != "/metrics") {
      throw Problem(503, "the server is shutting down");
    }
    const auto identified = std::make_shared<const Identified>(planner_.identify(resolved, base));
    exchange.label = label_of(*identified, wants_gzip(request));
    if (!answer_without_render(exchange)) return start_render(exchange, identified, waiter);
    if (!exchange.label) return true;  // it was refused after all
    shortcuts_.insert(spelling,
                      std::make_shared<Shortcut>(Shortcut{endpoint.index, exchange.label}),
                      sizeof(Label) + exchange.label->key.capacity());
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

bool Responder::start_render(Exchange& exchange, const std::shared_ptr<const Identified>& request,
                             const std::shared_ptr<Waiter>& waiter) {
  const Label& label = *exchange.label;
  const bool is_get = request->endpoint->route.method == Method::get;
  const std::optional<Appraisal> appraisal =
      is_get ? planner_.appraise_at_hand(*request) : std::nullopt;
  if (appraisal && answer_precondition(exchange)) return true;
  if (appraisal && appraisal->plan.is_instant) {
    finish(exchange, render_content(appraisal->plan, label.is_gzip));
    return true;
  }
  RenderPool::Task task =
      task_for(request, is_get ? "" : std::move(exchange.request.body), label.is_gzip);
  if (appraisal) task = {appraisal->likely_cost, std::move(task.work)};
  exchange.ticket = pool_.submit(label.key, std::move(task), waiter);
  if (!is_get) return false;
  const RenderPool::Ticket& ticket = exchange.ticket;
  exchange.source = ticket.cached      ? Source::hit
                    : ticket.is_shared ? Source::shared_miss
                                       : Source::miss;
  metrics_.count_lookup(exchange.source);
  if (ticket.cached) resume(exchange, ticket.cached);
  return ticket.cached != nullptr;
}

RenderPool::Task Responder::task_for(std::shared_ptr<const Identified> request, std::string body,
                                     bool as_gzip) {
  const double cost = cost_per_body_byte * static_cast<double>(body.size()) +
                      (request->edition ? 0 : cost_of_reading_a_world);
  const auto text = std::make_shared<const std::string>(std::move(body));
  const auto work = [this, request, text, as_gzip](const std::stop_token& stop) {
    const Clock::time_point start = Clock::now();
    const Plan plan = planner_.plan(*request, *text, stop);
    metrics_.count_render_start();
    ContentPtr content = render_content(plan, as_gzip, {.stop = stop, .crew = pool_.crew()});
    metrics_.count_render_time(seconds_since(start));
    return content;
  };
  return {cost, work, [this, request = std::move(request), text](const std::stop_token& stop) {
            return planner_.appraise(*request, *text, stop).likely_cost;
          }};
}

void Responder::resume(Exchange& exchange, ContentPtr content) const {
  if (content->status != 200 || !answer_precondition(exchange))
    finish(exchange, std::move(content));
}

/// A tag that this server would give shows that the request is valid, as a stored reply does.
bool Responder::answer_without_render(Exchange& exchange) {
  const Label& label = *exchange.label;
  if (label.key.empty()) return false;
  const std::string& known = exchange.request.if_none_match;
  if (!known.empty() && lists_etag(known, label.etag, Comparison::weak))
    return answer_precondition(exchange);
  ContentPtr cached = pool_.cache().find(label.key);
  if (!cached) return false;
  if (answer_precondition(exchange)) return true;
  exchange.source = Source::hit;
  metrics_.count_lookup(Source::hit);
  auto copy = hot_.on_hit(label.key, *cached);
  finish(exchange, std::move(cached));
  if (exchange.status < 300) exchange.copy = std::move(copy);
  return true;
}

/// For a request that is known to be valid. True if it has been given a 304 or a 412.
bool Responder::answer_precondition(Exchange& exchange) const {
  const HttpRequest& request = exchange.request;
  const std::string& etag = exchange.label->etag;
  if (etag.empty()) return false;
  const auto covers = [&](const std::string& list, Comparison comparison) {
    return list == "*" || lists_etag(list, etag, comparison);
  };
  if (!request.if_match.empty() && !covers(request.if_match, Comparison::strong)) {
    finish(exchange, problem_content(412, "If-Match does not list the current ETag, " + etag));
    return true;
  }
  if (request.if_none_match.empty() || !covers(request.if_none_match, Comparison::weak))
    return false;
  exchange.source = Source::hit;
  begin_reply(exchange, 304);
  add_label(exchange);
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
    metrics_.count_render_failure();
    log_.event(fmt::format("500 for {}: {}", params::quote(request.target),
                           exchange.body.substr(0, exchange.body.find('\n'))));
  }
  if (log_.logs_requests()) {
    log_.request(visit, proxies_.client_address(request, peer));
  }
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
      .region_bytes = terrain::region_cache().usage().bytes,
      .broken_world_files = planner_.catalogue.broken_files(),
      .dropped_log_lines = log_.dropped_lines(),
  });
}

}  // namespace knoll::server
