// One request and its reply, free of any HTTP library's types.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "server/observe/visit.hpp"
#include "server/render/hot_store.hpp"
#include "server/render/render_pool.hpp"

namespace knoll::server {

/// The headers that the server reads. Repeated lines are joined by commas.
struct HttpRequest {
  std::string method;
  std::string target;
  std::string host;
  std::string accept_encoding;
  std::string if_match;
  std::string if_none_match;
  std::string if_range;
  std::string range;
  std::string origin;
  std::string preflight_headers;
  std::string user_agent;
  std::string forwarded;
  std::string forwarded_for;
  std::string forwarded_host;
  std::string forwarded_port;
  std::string forwarded_prefix;
  std::string forwarded_proto;
  std::string body;
};

/// The other end of a connection.
struct Peer {
  std::string address;
  std::string local_host;  ///< stands in for a missing Host
  bool is_trusted = false;
  bool is_late = false;  ///< it connected after the server began to shut down
};

/// How a reply may be stored and compared, which is known before it is rendered.
struct Label {
  std::string key;   ///< empty for what is never stored
  std::string etag;  ///< with its quotes
  bool is_gzip = false;
  bool may_be_gzip = false;
  bool is_immutable = false;
};

struct Exchange {
  HttpRequest request;
  std::chrono::steady_clock::time_point started;
  std::optional<std::size_t> endpoint;
  std::shared_ptr<const Label> label;
  Source source = Source::none;
  RenderPool::Ticket ticket;

  int status = 0;
  std::string headers;                  ///< whole lines, less Date, Connection and Content-Length
  ContentPtr content;                   ///< keeps `body` alive
  std::string_view body;                ///< set for HEAD too
  std::shared_ptr<const HotCopy> copy;  ///< of all of the content's body, if there is one
};

}  // namespace knoll::server
