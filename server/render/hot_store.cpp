#include "server/render/hot_store.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

namespace knoll::server {
namespace {

/// Below this, a second system call costs more than the copy that it saves.
constexpr std::size_t smallest_bytes = std::size_t{32} * 1024;
/// Making a copy costs about two sends, so this bounds the loss when copies never get used.
constexpr unsigned hits_a_copy = 16;

/// Connections need the rest of the descriptors.
std::size_t most_copies() { return std::max(sysconf(_SC_OPEN_MAX) / 32, 1L); }

}  // namespace

HotCopy::HotCopy() : file(memfd_create("knoll-hot", MFD_CLOEXEC)) {
  // Otherwise each send reads the clock to see whether the file's time of access is stale.
  if (file >= 0) fcntl(file, F_SETFL, O_NOATIME);
}

HotCopy::~HotCopy() {
  if (file >= 0) close(file);
}

HotStore::HotStore(std::size_t budget_bytes)
    : budget_bytes_(budget_bytes),
      least_charge_(budget_bytes / (most_copies() + 1)),
      copies_(budget_bytes) {}

std::shared_ptr<const HotCopy> HotStore::on_hit(std::string_view key, const Content& content) {
  const std::string& body = content.body;
  if (body.size() < smallest_bytes || body.size() > budget_bytes_ / 4) return nullptr;
  if (auto known = copies_.find(key)) return known;
  if (++content.hits % hits_a_copy != 0) return nullptr;
  auto copy = std::make_shared<HotCopy>();
  if (copy->file < 0 || write(copy->file, body.data(), body.size()) != std::ssize(body)) {
    return nullptr;
  }
  copies_.insert(key, copy, std::max(body.size(), least_charge_));
  return copy;
}

}  // namespace knoll::server
