// What one caller's sampling shares with others, and how that caller takes it back.
#pragma once

#include <stop_token>
#include <string>
#include <string_view>

#include "cache/lru.hpp"

namespace knoll::terrain {

/// Something that a layer works out for an area and that is worth keeping, such as its rivers.
struct Region {
  virtual ~Region() = default;
};

using RegionCache = cache::Lru<Region>;

/// The process's own. It holds 256 MiB until it is given another budget.
RegionCache& region_cache();

/// Sixteen bytes that stand for `text` in a region's key. They are salted afresh in each process,
/// so nobody can craft a world that takes another's regions.
std::string region_digest(std::string_view text);

class Crew;

/// Results never depend on it.
struct Call {
  std::stop_token stop = {};
  RegionCache* regions = &region_cache();
  Crew* crew = nullptr;  ///< threads that may take part of the work while they are idle

  /// Throws cache::Stopped once the caller has lost interest. Long loops call it.
  void check() const {
    if (stop.stop_requested()) throw cache::Stopped();
  }
};

}  // namespace knoll::terrain
