#include "params/fault.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>

#include "params/text.hpp"

namespace knoll::params {
namespace {

constexpr std::size_t longest_quote = 60;
constexpr std::size_t most_edits = 3;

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

/// Levenshtein distance, where swapping two neighbours counts as one edit. Anything over `most`
/// may be given as `most` + 1.
std::size_t edit_distance(std::string_view a, std::string_view b, std::size_t most) {
  if (std::max(a.size(), b.size()) - std::min(a.size(), b.size()) > most) return most + 1;
  // Many names in one list start alike, and that part changes no distance.
  const auto shared = std::ranges::mismatch(a, b).in1 - a.begin();
  a.remove_prefix(shared);
  b.remove_prefix(shared);
  const auto same = [&](std::size_t i, std::size_t j) {
    return lower_case(a[i - 1]) == lower_case(b[j - 1]);
  };
  std::vector<std::size_t> cells(3 * (b.size() + 1));
  std::size_t* row = cells.data();
  std::size_t* last = row + b.size() + 1;
  std::size_t* before_last = last + b.size() + 1;
  std::iota(row, last, 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    row = std::exchange(before_last, std::exchange(last, row));
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) {
        row[j] = std::min(row[j], before_last[j - 2] + 1);
      }
    }
    if (*std::min_element(row, row + b.size() + 1) > most) return most + 1;
  }
  return row[b.size()];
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

std::optional<std::string> nearest(std::string_view text, std::span<const std::string> names) {
  text = text.substr(0, longest_quote);
  std::optional<std::string> best;
  double least = most_edits + 1;
  for (const std::string& name : names) {
    const auto [shorter, longer] = std::minmax({text.size(), name.size()});
    const std::size_t allowed = std::min(most_edits, (longer + 1) / 3);
    const std::size_t edits = edit_distance(text, name, allowed);
    double distance = edits <= allowed ? static_cast<double>(edits) : least;
    // An abbreviation or an extension of a name is closer than its missing letters suggest.
    if (shorter >= 3 && same_name(text.substr(0, shorter), name.substr(0, shorter))) {
      distance = std::min(distance, 1.5 + static_cast<double>(longer - shorter) / 1000);
    }
    if (distance >= least) continue;
    least = distance;
    best = name;
  }
  return best;
}

std::string did_you_mean(std::string_view text, std::span<const std::string> names) {
  const std::optional<std::string> name = nearest(text, names);
  return name ? "; did you mean " + quote(*name) + '?' : ".";
}

}  // namespace knoll::params
