// Refusals that carry their own HTTP status.
#pragma once

#include <stdexcept>
#include <string>

namespace knoll::server {

/// For a 400, throw params::InputError instead.
class Problem : public std::runtime_error {
 public:
  Problem(int status, const std::string& detail) : std::runtime_error(detail), status_(status) {}
  int status() const { return status_; }

 private:
  int status_;
};

/// A 405, which must say what would have been allowed.
class WrongMethod : public Problem {
 public:
  WrongMethod(const std::string& detail, const char* methods)
      : Problem(405, detail), allow(methods) {}
  const char* allow;
};

}  // namespace knoll::server
