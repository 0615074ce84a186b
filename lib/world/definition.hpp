// A world file, checked in full. Compiling it for a seed cannot fail afterwards.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "params/read.hpp"

namespace knoll::world {

/// Every key of a world file.
const params::Param& description();

class Definition {
 public:
  /// Throws params::InputError with every fault.
  explicit Definition(std::string_view bytes, const params::FileLimits& limits = {});

  const params::Value& values() const { return values_; }
  /// The same world with no comments or white space; it reads back to an equal definition.
  const std::string& minimal_json() const { return minimal_json_; }
  /// A hash of all that the world is made from. The contents of any file that it names belong here.
  std::uint64_t digest() const { return digest_; }
  const std::string& title() const { return values_["title"].text; }
  const std::string& seed() const { return values_["seed"].text; }

 private:
  params::Value values_;
  std::string minimal_json_;
  std::uint64_t digest_;
};

}  // namespace knoll::world
