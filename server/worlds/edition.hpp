// One version of a world. It never changes, so bytes made from it always match its fingerprint.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "world/world.hpp"

namespace knoll::server {

struct Edition {
  Edition(std::string name, std::string_view bytes, const params::FileLimits& limits = {},
          assets::FileSource* files = nullptr);

  const world::Definition& definition() const { return world.definition(); }
  /// The work of compiling it for another seed, in the units of terrain::Cost.
  double compiling_cost() const;

  std::string id;
  /// The file as it was written, comments and all. An inline world has none.
  std::string source;
  std::uint64_t source_digest;
  /// Compiled for the file's own seed. What a request costs, and whether it is valid, is the same
  /// at every seed, so this one answers those questions for all.
  world::World world;
  std::string fingerprint;
  /// Estimates of the memory behind the definition, and behind each world compiled from it.
  std::size_t definition_bytes;
  std::size_t compiled_bytes;
};

using EditionPtr = std::shared_ptr<const Edition>;

/// An inline id holds its whole world, so its fingerprint is known before it is read.
std::string inline_fingerprint(std::string_view id);

}  // namespace knoll::server
