// Writing files so that a failure never leaves one that looks finished. Errors are
// std::system_error naming the path, or params::InputError where a flag would help.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace knoll::server {

class Descriptor {
 public:
  /// `flags` are those of open(2).
  Descriptor(std::filesystem::path path, int flags);
  ~Descriptor();
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  const std::filesystem::path& path() const { return path_; }
  void write_at(std::uint64_t offset, std::string_view bytes) const;
  void truncate() const;
  void sync() const;
  /// Sends what was written on its way to the disk, so that a later sync stalls no one for long.
  void start_sync() const;
  /// Locks last until the descriptor closes.
  void lock() const;
  bool try_lock() const;

 private:
  void check(bool succeeded) const;

  std::filesystem::path path_;
  int descriptor_;
};

/// TARGET.partial, locked against other exports, until `finish` gives it the target's name.
class PartialFile {
 public:
  /// Keeps what an earlier run left in it. Refuses a target that exists, unless `force`.
  PartialFile(const std::filesystem::path& target, bool force);

  const Descriptor& file() const { return file_; }
  void finish() const;
  void discard() const;

 private:
  std::filesystem::path target_;
  bool force_;
  Descriptor file_;
};

/// In lower case, with no dot.
std::string extension_of(const std::filesystem::path& path);

/// Writes a small file under another name, then renames it.
void write_whole_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace knoll::server
