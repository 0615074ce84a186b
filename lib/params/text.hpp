// Text encodings.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace knoll::params {

/// The length of the valid UTF-8 character that `text` starts with, or 0 if there is none.
std::size_t utf8_length(std::string_view text);

bool is_utf8(std::string_view text);

/// A file's bytes as UTF-8 with no byte-order mark. UTF-16 is converted; throws InputError if it is
/// broken. Anything else passes unchecked.
std::string decode_file(std::string_view bytes);

constexpr char lower_case(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c + ('a' - 'A')) : c;
}

/// Advice to add to a message if `text` holds a dash that only looks like a minus; otherwise empty.
std::string dash_advice(std::string_view text);

/// Compares without regard to the case of ASCII letters.
bool same_name(std::string_view a, std::string_view b);

/// Valid UTF-8 as a JSON string.
std::string json_string(std::string_view text);

}  // namespace knoll::params
