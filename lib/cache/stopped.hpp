// How work ends when nobody wants its result any more.
#pragma once

#include <exception>

namespace knoll::cache {

class Stopped : public std::exception {
 public:
  const char* what() const noexcept override { return "the work was stopped"; }
};

}  // namespace knoll::cache
