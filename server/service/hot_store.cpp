#include "server/service/hot_store.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace knoll::server {
namespace {

/// Below this, a second system call costs more than the copy that it saves.
constexpr std::size_t smallest_bytes = std::size_t{32} * 1024;
/// Making a copy costs about two sends, so this bounds the loss when copies never get used.
constexpr unsigned hits_a_copy = 16;

std::size_t whole_pages(std::size_t bytes) {
  static const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  return (bytes + page - 1) / page * page;
}

}  // namespace

HotCopy::~HotCopy() {
  fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, offset, static_cast<off_t>(size_));
}

HotStore::HotStore(std::size_t budget_bytes)
    : file_(memfd_create("knoll-hot", MFD_CLOEXEC)),
      budget_bytes_(budget_bytes),
      copies_(std::make_unique<Lru<HotCopy>>(budget_bytes)) {}

HotStore::~HotStore() {
  copies_.reset();
  if (file_ >= 0) close(file_);
}

std::shared_ptr<const HotCopy> HotStore::on_hit(std::string_view key, const Content& content) {
  const std::string& body = content.body;
  if (file_ < 0 || body.size() < smallest_bytes || body.size() > budget_bytes_ / 4) return nullptr;
  if (auto known = copies_->find(key)) return known;
  if (++content.hits % hits_a_copy != 0) return nullptr;
  const std::size_t size = whole_pages(body.size());
  auto copy = std::make_shared<HotCopy>(file_, end_.fetch_add(static_cast<off_t>(size)), size);
  if (pwrite(file_, body.data(), body.size(), copy->offset) != std::ssize(body)) return nullptr;
  copies_->insert(key, copy, size);
  return copy;
}

}  // namespace knoll::server
