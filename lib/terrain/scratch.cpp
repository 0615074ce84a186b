#include "terrain/scratch.hpp"

#include <cassert>
#include <memory>
#include <vector>

namespace knoll::terrain {
namespace {

constexpr std::size_t line_bytes = 64;
constexpr std::size_t page_bytes = std::size_t{256} * 1024;

struct alignas(line_bytes) Page {
  std::array<std::byte, page_bytes> bytes;
};

thread_local std::vector<std::unique_ptr<Page>> pages;
thread_local std::size_t used_bytes = 0;

}  // namespace

Scratch::Scratch() : start_(used_bytes) {}

Scratch::~Scratch() { used_bytes = start_; }

void* Scratch::take(std::size_t bytes) {
  // The spare line keeps equal-sized arrays from falling on the same cache sets.
  bytes = (bytes / line_bytes + 1) * line_bytes;
  assert(bytes <= page_bytes);
  const std::size_t room = page_bytes - used_bytes % page_bytes;
  if (bytes > room) used_bytes += room;
  const std::size_t page = used_bytes / page_bytes;
  if (page == pages.size()) pages.push_back(std::make_unique_for_overwrite<Page>());
  std::byte* start = pages[page]->bytes.data() + used_bytes % page_bytes;
  used_bytes += bytes;
  return start;
}

Field Scratch::field(std::size_t count, int axes) {
  Field field{count, axes, array(count)};
  for (int axis = 0; axis < axes; ++axis) field.gradient[axis] = array(count);
  return field;
}

}  // namespace knoll::terrain
