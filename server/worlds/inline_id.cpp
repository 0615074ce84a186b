#include "server/worlds/inline_id.hpp"

#include <fmt/format.h>

#include <cstdint>

#include "formats/compression.hpp"
#include "params/fault.hpp"

namespace knoll::server {
namespace {

constexpr std::string_view prefix = "~1";
constexpr std::string_view alphabet =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

std::string from_base64url(std::string_view text) {
  while (text.ends_with('=')) text.remove_suffix(1);
  std::string bytes;
  std::uint32_t bits = 0;
  int count = 0;
  for (const char c : text) {
    const std::size_t digit = alphabet.find(c);
    if (digit == std::string_view::npos) {
      throw params::InputError("id", fmt::format("holds {}; after ~1 only base64url is allowed",
                                                 params::quote({&c, 1})));
    }
    bits = bits << 6 | static_cast<std::uint32_t>(digit);
    count += 6;
    if (count >= 8) {
      count -= 8;
      bytes += static_cast<char>(bits >> count);
    }
  }
  return bytes;
}

}  // namespace

std::string encode_inline_id(std::string_view json) {
  std::string id(prefix);
  std::uint32_t bits = 0;
  int count = 0;
  for (const char byte : formats::deflate_raw(json)) {
    bits = bits << 8 | static_cast<unsigned char>(byte);
    for (count += 8; count >= 6; count -= 6) id += alphabet[bits >> (count - 6) & 63];
  }
  if (count > 0) id += alphabet[bits << (6 - count) & 63];
  return id;
}

std::string decode_inline_id(std::string_view id, std::size_t max_bytes) {
  if (!id.starts_with(prefix)) {
    throw params::InputError("id", "an inline id starts with ~1; POST /worlds makes one");
  }
  try {
    if (auto json = formats::inflate_raw(from_base64url(id.substr(prefix.size())), max_bytes))
      return *json;
  } catch (const std::length_error&) {
    throw params::InputError("id", fmt::format("inflates past the limit of {} bytes", max_bytes));
  }
  throw params::InputError("id", "is not whole raw deflate data; was it cut short in copying?");
}

}  // namespace knoll::server
