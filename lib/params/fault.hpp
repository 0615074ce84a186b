// The one exception family for bad input.
#pragma once

#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace knoll::params {

struct Fault {
  int line = 0;         ///< 0 where the input has no lines
  std::string pointer;  ///< JSON pointer or parameter name; empty for the input as a whole
  std::string cause;

  /// "FILE:LINE: POINTER: CAUSE", leaving out what is unknown. Always one line of valid UTF-8.
  std::string describe(std::string_view file = {}) const;
};

/// `what()` describes every fault, joined by "; ".
class InputError : public std::runtime_error {
 public:
  explicit InputError(std::vector<Fault> faults);
  InputError(std::string pointer, std::string cause);

  const std::vector<Fault>& faults() const { return faults_; }

 private:
  std::vector<Fault> faults_;
};

/// Users' text made safe for a message: in quotes, shortened, with control characters and bad UTF-8
/// escaped.
std::string quote(std::string_view text);

/// The name that `text` is most likely a slip for, ignoring case: one within about an edit for
/// every three letters, or one that starts the same way.
std::optional<std::string> nearest(std::string_view text, std::span<const std::string> names);

/// Ends a sentence about an unknown name: with `; did you mean "NAME"?`, or with a full stop.
std::string did_you_mean(std::string_view text, std::span<const std::string> names);

}  // namespace knoll::params
