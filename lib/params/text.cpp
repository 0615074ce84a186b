#include "params/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>

#include "params/fault.hpp"

namespace knoll::params {
namespace {

void append_utf8(std::string& text, std::uint32_t code) {
  const int more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  const std::uint32_t lead = more == 0 ? 0 : 0xff80U >> more;
  text += static_cast<char>(lead | code >> (6 * more));
  for (int i = more - 1; i >= 0; --i) text += static_cast<char>(0x80 | (code >> (6 * i) & 0x3f));
}

std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto broken = [] { return InputError("", "the file is broken UTF-16; save it as UTF-8"); };
  const auto take = [&]() -> std::uint32_t {
    if (bytes.size() < 2) throw broken();
    const auto high = static_cast<std::uint8_t>(bytes[big_endian ? 0 : 1]);
    const auto low = static_cast<std::uint8_t>(bytes[big_endian ? 1 : 0]);
    bytes.remove_prefix(2);
    return high * 256U + low;
  };
  std::string text;
  while (!bytes.empty()) {
    std::uint32_t code = take();
    if (code >= 0xd800 && code < 0xe000) {
      const std::uint32_t second = take();
      if (code >= 0xdc00 || second < 0xdc00 || second >= 0xe000) throw broken();
      code = 0x10000 + (code - 0xd800) * 0x400 + (second - 0xdc00);
    }
    append_utf8(text, code);
  }
  return text;
}

}  // namespace

std::size_t utf8_length(std::string_view text) {
  if (text.empty()) return 0;
  const auto lead = static_cast<std::uint8_t>(text[0]);
  if (lead < 0x80) return 1;
  const std::size_t length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  if (lead < 0xc2 || lead > 0xf4 || text.size() < length) return 0;
  std::uint32_t code = lead & (0x7fU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xc0) != 0x80) return 0;
    code = code << 6 | (byte & 0x3fU);
  }
  const bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
  const bool surrogate = code >= 0xd800 && code < 0xe000;
  return overlong || surrogate || code > 0x10ffff ? 0 : length;
}

bool is_utf8(std::string_view text) {
  while (const std::size_t length = utf8_length(text)) text.remove_prefix(length);
  return text.empty();
}

std::string decode_file(std::string_view bytes) {
  const bool has_pair = bytes.size() >= 2;
  const bool big = bytes.starts_with("\xfe\xff") || (has_pair && bytes[0] == 0 && bytes[1] != 0);
  const bool little = bytes.starts_with("\xff\xfe") || (has_pair && bytes[0] != 0 && bytes[1] == 0);
  std::string text = big || little ? from_utf16(bytes, big) : std::string(bytes);
  std::size_t start = 0;
  while (text.compare(start, 3, "\xef\xbb\xbf") == 0) start += 3;
  text.erase(0, start);
  if (text.ends_with('\x1a')) text.pop_back();  // the end-of-file mark that `copy` appends
  return text;
}

std::string dash_advice(std::string_view text) {
  for (const std::uint32_t code : {0x2212, 0x2010, 0x2011, 0x2012, 0x2013, 0x2014, 0xff0d}) {
    std::string dash;
    append_utf8(dash, code);
    if (text.find(dash) == std::string_view::npos) continue;
    return fmt::format("; it holds U+{:04X}, a typographic minus or dash: type - instead", code);
  }
  return "";
}

bool same_name(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lower_case, lower_case);
}

std::string json_string(std::string_view text) {
  std::string json = "\"";
  for (const char c : text) {
    if (static_cast<std::uint8_t>(c) < 0x20) {
      json += fmt::format("\\u{:04x}", static_cast<int>(c));
      continue;
    }
    if (c == '"' || c == '\\') json += '\\';
    json += c;
  }
  return json + '"';
}

}  // namespace knoll::params
