// Copies of the most wanted bodies in one file in memory. A socket can take a file's pages without
// copying them, which halves the cost of sending a tile.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <string_view>

#include "server/service/content.hpp"
#include "server/site/lru.hpp"

namespace knoll::server {

/// Where a body lies, for sendfile(). Its pages are freed with it.
class HotCopy {
 public:
  HotCopy(int descriptor, std::int64_t start, std::size_t bytes)
      : file(descriptor), offset(start), size_(bytes) {}
  HotCopy(const HotCopy&) = delete;
  ~HotCopy();

  const int file;
  const std::int64_t offset;

 private:
  std::size_t size_;
};

/// Safe to share between threads. It must outlive its copies.
class HotStore {
 public:
  explicit HotStore(std::size_t budget_bytes);
  ~HotStore();

  /// Notes a cache hit. Null unless the body is large enough, and wanted enough, to have a copy.
  std::shared_ptr<const HotCopy> on_hit(std::string_view key, const Content& content);
  std::size_t bytes() const { return copies_->usage().bytes; }

 private:
  const int file_;
  const std::size_t budget_bytes_;
  /// Offsets are never reused, since a socket may still hold the pages of a copy that has gone.
  std::atomic<std::int64_t> end_ = 0;
  std::unique_ptr<Lru<HotCopy>> copies_;
};

}  // namespace knoll::server
