#include "params/fault.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>

#include "params/text.hpp"

namespace knoll::params {
namespace {

constexpr std::size_t longest_quote = 60;

std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const std::size_t length = utf8_length(text);
    const auto byte = static_cast<std::uint8_t>(text[0]);
    if (length == 0 || byte < 0x20 || byte == 0x7f) {
      safe += fmt::format("\\x{:02x}", byte);
    } else {
      safe += text.substr(0, length);
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return safe;
}

std::string describe_all(const std::vector<Fault>& faults) {
  std::string all;
  for (const Fault& fault : faults) all += (all.empty() ? "" : "; ") + fault.describe();
  return all;
}

/// Levenshtein distance, where swapping two neighbours counts as one edit.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return same_name(a.substr(i - 1, 1), b.substr(j - 1, 1));
  };
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> last;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    const std::vector<std::size_t> before_last = std::exchange(last, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
        row[j] = std::min(row[j], before_last[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::string Fault::describe(std::string_view file) const {
  std::string place(file);
  if (line > 0) place += (file.empty() ? "line " : ":") + std::to_string(line);
  if (!place.empty()) place += ": ";
  if (!pointer.empty()) place += pointer + ": ";
  return printable(place + cause);
}

InputError::InputError(std::vector<Fault> faults)
    : std::runtime_error(describe_all(faults)), faults_(std::move(faults)) {}

InputError::InputError(std::string pointer, std::string cause)
    : InputError(std::vector<Fault>{{0, std::move(pointer), std::move(cause)}}) {}

std::string quote(std::string_view text) {
  std::size_t end = 0;
  while (end < std::min(text.size(), longest_quote)) {
    end += std::max<std::size_t>(utf8_length(text.substr(end)), 1);
  }
  return '"' + printable(text.substr(0, end)) + (end < text.size() ? "...\"" : "\"");
}

std::string nearest(std::string_view text, std::span<const std::string> names) {
  text = text.substr(0, longest_quote);
  // An abbreviation or an extension of a name is closer than its missing letters suggest.
  const auto distance = [&](std::string_view name) {
    const std::size_t shared = std::min(text.size(), name.size());
    const bool is_prefix = shared >= 3 && same_name(text.substr(0, shared), name.substr(0, shared));
    const auto edits = static_cast<double>(edit_distance(text, name));
    return is_prefix ? std::min(edits, 1.5 + edits / 100) : edits;
  };
  return *std::ranges::min_element(names, {}, distance);
}

}  // namespace knoll::params
