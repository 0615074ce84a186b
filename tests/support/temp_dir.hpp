// A folder that lasts as long as a test.
#pragma once

#include <string>
#include <string_view>

namespace knoll::test {

class TempDir {
 public:
  TempDir();
  ~TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;

  const std::string& path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ + '/' + name; }
  /// Makes any folders on the way, and returns the file's path.
  std::string write(const std::string& name, std::string_view bytes) const;

 private:
  std::string path_;
};

/// Empty if there is no such file.
std::string read_bytes(const std::string& path);

}  // namespace knoll::test
