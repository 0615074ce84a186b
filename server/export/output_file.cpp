#include "server/export/output_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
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

}  // namespace

void check_replaceable(const fs::path& target, bool force) {
  std::error_code unreadable;  // opening the file reports it
  const fs::file_status status = fs::status(target, unreadable);
  if (!fs::exists(status)) return;
  if (!fs::is_regular_file(status)) {
    throw params::InputError("output", target.string() + " exists and is not a plain file");
  }
  if (!force) throw params::InputError("output", target.string() + " exists; --force replaces it");
}

Descriptor::Descriptor(fs::path path, int flags)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
  check(descriptor_ >= 0, flags == O_RDONLY ? "read" : "write");
}

Descriptor::~Descriptor() { close(descriptor_); }

void Descriptor::check(bool succeeded, const char* action) const {
  if (succeeded) return;
  const int error = errno;
  throw std::system_error(error, std::generic_category(),
                          std::string("cannot ") + action + ' ' + path_.string());
}

void Descriptor::write_at(std::uint64_t offset, std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = pwrite(descriptor_, bytes.data(), bytes.size(), offset);
    check(count > 0);
    bytes.remove_prefix(count);
    offset += count;
  }
}

std::string Descriptor::read_at(std::uint64_t offset, std::size_t count) const {
  std::string bytes(count, '\0');
  std::size_t done = 0;
  while (done < count) {
    const ssize_t more = pread(descriptor_, &bytes[done], count - done, offset + done);
    check(more >= 0, "read");
    if (more == 0) break;
    done += more;
  }
  bytes.resize(done);
  return bytes;
}

std::uint64_t Descriptor::size() const {
  struct stat status {};
  check(fstat(descriptor_, &status) == 0, "read");
  return status.st_size;
}

void Descriptor::truncate(std::uint64_t size) const { check(ftruncate(descriptor_, size) == 0); }

void Descriptor::sync() const { check(fsync(descriptor_) == 0); }

void Descriptor::start_sync() const { sync_file_range(descriptor_, 0, 0, SYNC_FILE_RANGE_WRITE); }

// A file system with no locks, as some networked ones are, is used without them.
void Descriptor::lock() const { flock(descriptor_, LOCK_EX); }

bool Descriptor::try_lock() const {
  return flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void Descriptor::lock_shared() const { flock(descriptor_, LOCK_SH); }

bool Descriptor::is_in_place() const {
  struct stat opened {};
  struct stat named {};
  return fstat(descriptor_, &opened) == 0 && stat(path_.c_str(), &named) == 0 &&
         opened.st_dev == named.st_dev && opened.st_ino == named.st_ino;
}

PartialFile::PartialFile(const fs::path& target)
    : target_(fs::is_symlink(target) ? fs::weakly_canonical(target) : target),
      file_(partial_name(target_), O_RDWR | O_CREAT | O_NOFOLLOW) {
  // An export that finished between the opening and the lock has made this file the target.
  if (file_.try_lock() && file_.is_in_place()) return;
  throw params::InputError("output", "another export is writing " + target.string());
}

PartialFile::~PartialFile() {
  std::error_code gone;
  if (file_.is_in_place() && fs::is_empty(file_.path(), gone)) discard();
}

void PartialFile::finish(bool may_replace) const {
  file_.sync();
  check_replaceable(target_, may_replace);
  fs::rename(file_.path(), target_);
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

std::optional<std::string> read_whole_file(const fs::path& path) {
  std::error_code missing;
  if (!fs::is_regular_file(path, missing)) return std::nullopt;
  try {
    const Descriptor file(path, O_RDONLY);
    return file.read_at(0, file.size());
  } catch (const std::system_error& error) {
    if (error.code() != std::errc::no_such_file_or_directory) throw;
    return std::nullopt;
  }
}

void write_whole_file(const fs::path& path, std::string_view bytes) {
  const fs::path partial = partial_name(path);
  {
    // Cutting it to length afterwards, and never to nothing, does another writer no harm.
    const Descriptor file(partial, O_WRONLY | O_CREAT);
    file.write_at(0, bytes);
    if (file.size() > bytes.size()) file.truncate(bytes.size());
  }
  std::error_code error;
  fs::rename(partial, path, error);
  const bool was_beaten = error == std::errc::no_such_file_or_directory && fs::exists(path);
  if (error && !was_beaten) throw std::system_error(error, "cannot write " + path.string());
}

}  // namespace knoll::server
