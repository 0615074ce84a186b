// A file of heights written a band of rows at a time, so that its size need not fit in memory.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace knoll::formats {

/// Puts bytes at an offset in a file. What it throws reaches the writer's caller.
using Sink = std::function<void(std::uint64_t offset, std::string_view bytes)>;

/// `file` must outlive the sink.
inline Sink sink_into(std::string& file) {
  return [&file](std::uint64_t offset, std::string_view bytes) {
    if (offset > file.size()) file.resize(offset);
    file.replace(offset, bytes.size(), bytes);
  };
}

class RasterWriter {
 public:
  virtual ~RasterWriter() = default;

  /// Takes whole rows, in the file's order. The file is complete once the last has been added,
  /// and its bytes do not depend on how the rows were divided.
  virtual void add_rows(std::span<const float> heights) = 0;
};

}  // namespace knoll::formats
