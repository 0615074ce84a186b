#include "server/export/output_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cctype>
#include <cerrno>
#include <system_error>
#include <utility>

#include "params/fault.hpp"

namespace knoll::server {
namespace {

namespace fs = std::filesystem;

fs::path partial_name(fs::path path) { return path += ".partial"; }

const fs::path& replaceable(const fs::path& target, bool force) {
  std::error_code unreadable;  // opening the file reports it
  const fs::file_status status = fs::status(target, unreadable);
  if (!fs::exists(status)) return target;
  if (!fs::is_regular_file(status)) {
    throw params::InputError("output", target.string() + " exists and is not a plain file");
  }
  if (force) return target;
  throw params::InputError("output", target.string() + " exists; --force replaces it");
}

}  // namespace

Descriptor::Descriptor(fs::path path, int flags)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
  check(descriptor_ >= 0);
}

Descriptor::~Descriptor() { close(descriptor_); }

void Descriptor::check(bool succeeded) const {
  if (succeeded) return;
  const int error = errno;
  throw std::system_error(error, std::generic_category(), "cannot write " + path_.string());
}

void Descriptor::write_at(std::uint64_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = pwrite(descriptor_, bytes.data(), bytes.size(), offset);
    check(count > 0);
    bytes.remove_prefix(count);
    offset += count;
  }
}

void Descriptor::truncate() const { check(ftruncate(descriptor_, 0) == 0); }

void Descriptor::sync() const { check(fsync(descriptor_) == 0); }

void Descriptor::start_sync() const { sync_file_range(descriptor_, 0, 0, SYNC_FILE_RANGE_WRITE); }

// A file system with no locks, as some networked ones are, is used without them.
void Descriptor::lock() const { flock(descriptor_, LOCK_EX); }

bool Descriptor::try_lock() const {
  return flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

PartialFile::PartialFile(const fs::path& target, bool force)
    : target_(target),
      force_(force),
      file_(partial_name(replaceable(target, force)), O_RDWR | O_CREAT | O_NOFOLLOW) {
  if (file_.try_lock()) return;
  throw params::InputError("output", "another export is writing " + target.string());
}

void PartialFile::finish() const {
  file_.sync();
  fs::rename(file_.path(), replaceable(target_, force_));
}

void PartialFile::discard() const {
  std::error_code ignored;
  fs::remove(file_.path(), ignored);
}

std::string extension_of(const fs::path& path) {
  std::string extension = path.extension().string().erase(0, 1);
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return extension;
}

void write_whole_file(const fs::path& path, std::string_view bytes) {
  const fs::path partial = partial_name(path);
  Descriptor(partial, O_WRONLY | O_CREAT | O_TRUNC).write_at(0, bytes);
  fs::rename(partial, path);
}

}  // namespace knoll::server
