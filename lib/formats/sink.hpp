// Where a file's bytes go.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace knoll::formats {

/// Puts bytes at an offset in a file. What it throws reaches the writer's caller.
using Sink = std::function<void(std::uint64_t offset, std::string_view bytes)>;

/// `file` must outlive the sink.
inline Sink sink_into(std::string& file) {
  return [&file](std::uint64_t offset, std::string_view bytes) {
    // Room for a trailer, so that the few bytes after a large body do not double the string.
    constexpr std::size_t spare = 32;
    if (offset + bytes.size() > file.capacity()) file.reserve(offset + bytes.size() + spare);
    if (offset > file.size()) file.resize(offset);
    file.replace(offset, bytes.size(), bytes);
  };
}

}  // namespace knoll::formats
