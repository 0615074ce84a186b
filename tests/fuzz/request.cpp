// Any bytes on a connection are read or refused within the limits, however they are cut up.
#include <cstdint>
#include <cstdlib>

#include "server/http/negotiation.hpp"
#include "server/http/proxies.hpp"
#include "server/http/request_reader.hpp"

namespace knoll::server {
namespace {

constexpr std::size_t max_head_bytes = 512;
constexpr std::size_t max_body_bytes = 256;

void use_headers(const HttpRequest& request) {
  static const std::vector<std::string> ranges{"10.0.0.0/8", "::1"};
  const Peer peer{"::1", "localhost", true};
  accepts_gzip(request.accept_encoding);
  lists_etag(request.if_none_match, "\"a\"", Comparison::weak);
  const auto range = parse_range(request.range, 100);
  if (range && (range->first > 100 || range->size > 100 - range->first)) std::abort();
  TrustedProxies(ranges).client_address(request, peer);
  if (base_url(request, peer).find_first_of("\"<> \r\n") != std::string::npos) std::abort();
}

void feed(std::string_view bytes, std::size_t piece) {
  RequestReader reader(max_head_bytes, max_body_bytes);
  HttpRequest request;
  reader.reset(request);
  for (std::string unread; !bytes.empty(); bytes.remove_prefix(std::min(piece, bytes.size()))) {
    unread += bytes.substr(0, piece);
    for (unread.erase(0, reader.read(unread)); reader.is_done();) {
      use_headers(request);
      reader.reset(request);
      unread.erase(0, reader.read(unread));
    }
    if (unread.size() > max_head_bytes || request.body.size() > max_body_bytes) std::abort();
  }
}

}  // namespace
}  // namespace knoll::server

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  try {
    knoll::server::feed({reinterpret_cast<const char*>(data) + 1, size - 1},
                        1 + data[0] * data[0] / 16);
  } catch (const knoll::server::Problem&) {
    return 0;
  } catch (const knoll::params::InputError&) {
    return 0;
  }
  return 0;
}
