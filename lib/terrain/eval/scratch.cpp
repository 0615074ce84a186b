#include "terrain/eval/scratch.hpp"

#include <memory>
#include <vector>

namespace knoll::terrain {

void Scratch::turn_page() {
  struct alignas(line_bytes) Page {
    std::array<std::byte, std::size_t{256} * 1024> bytes;
  };
  thread_local std::vector<std::unique_ptr<Page>> pages;
  if (cursor_.pages == pages.size()) pages.push_back(std::make_unique_for_overwrite<Page>());
  Page& page = *pages[cursor_.pages];
  cursor_ = {page.bytes.data(), page.bytes.size(), cursor_.pages + 1};
}

}  // namespace knoll::terrain
