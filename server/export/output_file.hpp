// Writing files so that a failure never leaves one that looks finished. Errors are
// std::system_error naming the path, or params::InputError where a flag would help.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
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
  /// Fewer than `count` bytes if the file ends first.
  std::string read_at(std::uint64_t offset, std::size_t count) const;
  std::uint64_t size() const;
  void truncate(std::uint64_t size = 0) const;
  void sync() const;
  /// Sends what was written on its way to the disk, so that a later sync stalls no one for long.
  void start_sync() const;
  /// Locks last until the descriptor closes.
  void lock() const;
  bool try_lock() const;
  /// Keeps out `lock` and `try_lock`, but not others who share it.
  void lock_shared() const;
  /// Whether its path still leads to this file.
  bool is_in_place() const;

 private:
  void check(bool succeeded, const char* action = "write") const;

  std::filesystem::path path_;
  int descriptor_;
};

/// TARGET.partial, locked against other exports, until `finish` gives it the target's name.
class PartialFile {
 public:
  /// Keeps what an earlier run left in it. A link stands for the file that it leads to.
  explicit PartialFile(const std::filesystem::path& target);
  /// Removes it if it is empty.
  ~PartialFile();

  const Descriptor& file() const { return file_; }
  /// Refuses a target that exists, unless `may_replace`.
  void finish(bool may_replace) const;
  void discard() const;

 private:
  std::filesystem::path target_;
  Descriptor file_;
};

/// Throws if something is at `target`, unless that is a plain file and `force` is set.
void check_replaceable(const std::filesystem::path& target, bool force);

/// In lower case, with no dot.
std::string extension_of(const std::filesystem::path& path);

/// Nothing if there is no such file.
std::optional<std::string> read_whole_file(const std::filesystem::path& path);

/// Writes a small file under another name, then renames it. Two processes may write one path at
/// once if their bytes are the same.
void write_whole_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace knoll::server
