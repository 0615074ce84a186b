#include "server/config/file.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

namespace knoll::server {

std::string read_whole_file(const std::string& path, std::size_t max_bytes) {
  std::string bytes(max_bytes + 1, '\0');
  std::FILE* file = std::fopen(path.c_str(), "rb");
  if (file != nullptr) bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file));
  const int error = file == nullptr || std::ferror(file) != 0 ? errno : 0;
  if (file != nullptr) std::fclose(file);
  if (error != 0) {
    throw params::InputError("", "cannot be read: " + std::generic_category().message(error));
  }
  if (bytes.size() > max_bytes) {
    throw params::InputError("", fmt::format("is over the limit of {} bytes", max_bytes));
  }
  return bytes;
}

std::string describe_faults(const params::InputError& error, const std::string& path) {
  std::string line;
  for (const params::Fault& fault : error.faults()) {
    line += (line.empty() ? "" : "; ") + fault.describe(path);
  }
  return line;
}

}  // namespace knoll::server
