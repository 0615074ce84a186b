#include "server/routing/target.hpp"

#include <boost/url/encode.hpp>
#include <boost/url/pct_string_view.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>

#include "params/text.hpp"

namespace knoll::server {
namespace {

namespace urls = boost::urls;

std::string unescaped(std::string_view text, bool in_query, const std::string& name) {
  const auto escaped = urls::make_pct_string_view(text);
  if (!escaped) {
    throw params::InputError(
        name, params::quote(text) + " has a bad escape; % must be followed by two hex digits");
  }
  urls::encoding_opts options;
  options.space_as_plus = in_query;
  std::string plain = escaped->decode(options);
  if (!params::is_utf8(plain)) {
    throw params::InputError(name, params::quote(plain) + " is not valid UTF-8");
  }
  return plain;
}

}  // namespace

Target parse_target(std::string_view text) {
  text = text.substr(0, text.find('#'));
  const std::size_t mark = std::min(text.find('?'), text.size());
  std::string_view path = text.substr(0, mark);
  if (path.starts_with("http://") || path.starts_with("https://")) {
    path.remove_prefix(std::min(path.find('/', path.find("//") + 2), path.size()));
  } else if (!path.starts_with('/')) {
    throw params::InputError("path", params::quote(path) + " does not start with /");
  }
  Target target;
  for (const std::string_view segment : split(path, '/')) {
    target.segments.push_back(unescaped(segment, false, "path"));
  }
  for (const std::string_view pair : split(text.substr(std::min(mark + 1, text.size())), '&')) {
    const std::size_t equals = std::min(pair.find('='), pair.size());
    std::string name = unescaped(pair.substr(0, equals), true, "query");
    std::string value = unescaped(pair.substr(std::min(equals + 1, pair.size())), true, name);
    target.query.emplace_back(std::move(name), std::move(value));
  }
  return target;
}

std::string url_escaped(std::string_view text) {
  urls::encoding_opts options;
  options.space_as_plus = false;
  return urls::encode(text, urls::unreserved_chars + ',', options);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  while (!text.empty()) {
    const std::string_view part = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(part.size() + 1, text.size()));
    const std::size_t first = part.find_first_not_of(" \t");
    if (first == std::string_view::npos) continue;
    parts.push_back(part.substr(first, part.find_last_not_of(" \t") + 1 - first));
  }
  return parts;
}

}  // namespace knoll::server
