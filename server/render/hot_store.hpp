// Copies of the most wanted bodies as files in memory. A socket can take a file's pages without
// copying them, which halves the cost of sending a tile.
#pragma once

#include <memory>
#include <string_view>

#include "cache/lru.hpp"
#include "server/render/content.hpp"

namespace knoll::server {

/// A file for sendfile(). It is written once and never reused, since a socket may still hold its
/// pages after it is closed.
struct HotCopy {
  HotCopy();
  HotCopy(const HotCopy&) = delete;
  ~HotCopy();

  const int file;  ///< negative if none could be had
};

/// Safe to share between threads.
class HotStore {
 public:
  explicit HotStore(std::size_t budget_bytes);

  /// Notes a cache hit. Null unless the body is large enough, and wanted enough, to have a copy.
  std::shared_ptr<const HotCopy> on_hit(std::string_view key, const Content& content);
  std::size_t bytes() const { return copies_.usage().bytes; }

 private:
  const std::size_t budget_bytes_;
  /// Each copy is charged at least this, which bounds the descriptors that they take.
  const std::size_t least_charge_;
  cache::Lru<HotCopy> copies_;
};

}  // namespace knoll::server
