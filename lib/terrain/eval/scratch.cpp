#include "terrain/eval/scratch.hpp"

#include <algorithm>
#include <memory>
#include <vector>

namespace knoll::terrain {

void Scratch::turn_page(std::size_t bytes) {
  struct alignas(line_bytes) Line {
    std::array<std::byte, line_bytes> bytes;
  };
  struct Page {
    std::unique_ptr<Line[]> lines;
    std::size_t bytes = 0;
  };
  constexpr std::size_t usual_bytes = std::size_t{256} * 1024;
  thread_local std::vector<Page> pages;
  if (cursor_.pages == pages.size()) pages.emplace_back();
  Page& page = pages[cursor_.pages];
  bytes = std::max(bytes, usual_bytes);
  if (page.bytes < bytes)
    page = {std::make_unique_for_overwrite<Line[]>(bytes / line_bytes), bytes};
  cursor_ = {reinterpret_cast<std::byte*>(page.lines.get()), page.bytes, cursor_.pages + 1};
}

}  // namespace knoll::terrain
