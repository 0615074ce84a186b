#include "server/http/request_reader.hpp"

#include <fmt/format.h>

#include <boost/beast/http/basic_parser.hpp>
#include <boost/version.hpp>
#include <optional>

#include "params/text.hpp"

namespace knoll::server {
namespace {

namespace http = boost::beast::http;
using boost::beast::error_code;
using Text = boost::beast::string_view;

constexpr std::pair<std::string_view, std::string HttpRequest::*> kept_headers[] = {
    {"host", &HttpRequest::host},
    {"accept-encoding", &HttpRequest::accept_encoding},
    {"if-match", &HttpRequest::if_match},
    {"if-none-match", &HttpRequest::if_none_match},
    {"if-range", &HttpRequest::if_range},
    {"range", &HttpRequest::range},
    {"origin", &HttpRequest::origin},
    {"access-control-request-headers", &HttpRequest::preflight_headers},
    {"user-agent", &HttpRequest::user_agent},
    {"forwarded", &HttpRequest::forwarded},
    {"x-forwarded-for", &HttpRequest::forwarded_for},
    {"x-forwarded-host", &HttpRequest::forwarded_host},
    {"x-forwarded-port", &HttpRequest::forwarded_port},
    {"x-forwarded-prefix", &HttpRequest::forwarded_prefix},
    {"x-forwarded-proto", &HttpRequest::forwarded_proto},
};

void append_item(std::string& list, std::string_view item) {
  list.append(list.empty() ? "" : ", ").append(item);
}

}  // namespace

/// Keeps the few headers that matter, and notes what Beast would let through.
class RequestReader::Parser : public http::basic_parser<true> {
 public:
  explicit Parser(HttpRequest& into) : request(into) {}

  void check_head() const {
    if (host_count > 1 || (host_count == 0 && version >= 11)) {
      throw Problem(400, "a request needs exactly one Host header");
    }
    if (has_coding && (!params::same_name(coding, "chunked") || version < 11)) {
      throw Problem(400, fmt::format("Transfer-Encoding is {}; only chunked is allowed, and only "
                                     "in HTTP/1.1",
                                     params::quote(coding)));
    }
    if (!expectation.empty() && !params::same_name(expectation, "100-continue")) {
      throw Problem(417, fmt::format("Expect is {}; only 100-continue is allowed",
                                     params::quote(expectation)));
    }
  }

  HttpRequest& request;
  int version = 11;
  int host_count = 0;
  bool has_coding = false;
  std::string coding;
  std::string expectation;

 private:
  void on_request_impl(http::verb /*verb*/, Text method, Text target, int number,
                       error_code& /*error*/) override {
    request.method.assign(method.data(), method.size());
    request.target.assign(target.data(), target.size());
    version = number;
  }

  void on_field_impl(http::field field, Text name, Text value, error_code& /*error*/) override {
    if (is_past_head_) return;  // trailers have no say
    host_count += field == http::field::host ? 1 : 0;
    has_coding = has_coding || field == http::field::transfer_encoding;
    if (field == http::field::transfer_encoding) append_item(coding, value);
    if (field == http::field::expect) append_item(expectation, value);
    for (const auto& [kept, member] : kept_headers) {
      if (kept.size() == name.size() && params::same_name(kept, name)) {
        append_item(request.*member, value);
      }
    }
  }

#if BOOST_VERSION >= 109000
  void on_trailer_field_impl(http::field /*field*/, Text /*name*/, Text /*value*/,
                             error_code& /*error*/) override {}
#endif

  void on_header_impl(error_code& /*error*/) override { is_past_head_ = true; }

  std::size_t on_body_impl(Text bytes, error_code& /*error*/) override {
    request.body.append(bytes.data(), bytes.size());
    return bytes.size();
  }

  std::size_t on_chunk_body_impl(std::uint64_t /*left*/, Text bytes, error_code& error) override {
    return on_body_impl(bytes, error);
  }

  void on_response_impl(int /*status*/, Text /*reason*/, int /*version*/,
                        error_code& /*error*/) override {}
  void on_body_init_impl(const boost::optional<std::uint64_t>& /*length*/,
                         error_code& /*error*/) override {}
  void on_chunk_header_impl(std::uint64_t /*size*/, Text /*extensions*/,
                            error_code& /*error*/) override {}
  void on_finish_impl(error_code& /*error*/) override {}

  bool is_past_head_ = false;
};

struct RequestReader::State {
  [[noreturn]] void refuse_as_too_long(std::string_view unused) const {
    const bool is_in_line = head_bytes == 0 && unused.find('\n') >= max_head_bytes;
    const char* part = parser->is_header_done() ? "a chunk's extensions or trailers are"
                       : is_in_line             ? "the request line is"
                                                : "the request's head is";
    throw Problem(is_in_line ? 414 : 431,
                  fmt::format("{} over the limit of {} bytes (max_head_kb)", part, max_head_bytes));
  }

  [[noreturn]] void refuse(const error_code& error) const {
    if (error == http::error::body_limit) {
      throw Problem(
          413, fmt::format("the body is over the limit of {} bytes (max_body_kb)", max_body_bytes));
    }
    const bool is_framing =
        error == http::error::bad_content_length || error == http::error::bad_transfer_encoding;
    throw Problem(400, "the request is not valid HTTP/1.1: " + error.message() +
                           (is_framing ? "; give one Content-Length, or chunked alone" : ""));
  }

  std::size_t max_head_bytes;
  std::size_t max_body_bytes;
  std::size_t head_bytes = 0;
  std::optional<Parser> parser = std::nullopt;
};

RequestReader::RequestReader(std::size_t max_head_bytes, std::size_t max_body_bytes)
    : state_(new State{max_head_bytes, max_body_bytes}) {}

RequestReader::~RequestReader() = default;

void RequestReader::reset(HttpRequest& request) {
  request.method.clear();
  request.target.clear();
  for (const auto& [name, member] : kept_headers) (request.*member).clear();
  std::string().swap(request.body);
  state_->head_bytes = 0;
  Parser& parser = state_->parser.emplace(request);
  // Beast's own head limit counts each part apart, so read() does the counting.
  parser.header_limit(std::numeric_limits<std::uint32_t>::max());
  parser.body_limit(state_->max_body_bytes);
}

std::size_t RequestReader::read(std::string_view bytes) {
  State& state = *state_;
  Parser& parser = *state.parser;
  std::string_view unused = bytes;
  // Some clients end a body with a spare line break.
  while (!parser.got_some() && unused.find_first_of("\r\n") == 0) unused.remove_prefix(1);
  while (!unused.empty() && !parser.is_done()) {
    const bool was_in_head = !parser.is_header_done();
    const std::size_t room = state.max_head_bytes - (was_in_head ? state.head_bytes : 0);
    const std::string_view offered = unused.substr(0, room);
    error_code error;
    const std::size_t used = parser.put(boost::asio::buffer(offered), error);
    if (error && error != http::error::need_more) state.refuse(error);
    if (was_in_head) state.head_bytes += used;
    if (error && offered.size() == room && (was_in_head || used == 0)) {
      state.refuse_as_too_long(unused);
    }
    unused.remove_prefix(used);
    if (was_in_head && parser.is_header_done()) parser.check_head();
    if (error && (was_in_head || used == 0)) break;
  }
  return bytes.size() - unused.size();
}

bool RequestReader::has_head() const { return state_->parser->is_header_done(); }

bool RequestReader::is_done() const { return state_->parser->is_done(); }

bool RequestReader::expects_continue() const {
  return !state_->parser->expectation.empty() && !is_http_1_0();
}

bool RequestReader::keeps_alive() const { return state_->parser->keep_alive(); }

bool RequestReader::is_http_1_0() const { return state_->parser->version < 11; }

}  // namespace knoll::server
