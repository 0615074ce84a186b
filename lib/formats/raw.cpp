#include "formats/raw.hpp"

#include <bit>
#include <utility>

#include "formats/height_code.hpp"

namespace knoll::formats {
namespace {

static_assert(std::endian::native == std::endian::little);

class F32Writer final : public RasterWriter {
 public:
  explicit F32Writer(Sink sink) : sink_(std::move(sink)) {}

  void add_rows(std::span<const float> heights) override {
    sink_(written_, {reinterpret_cast<const char*>(heights.data()), heights.size_bytes()});
    written_ += heights.size_bytes();
  }

 private:
  Sink sink_;
  std::uint64_t written_ = 0;
};

class R16Writer final : public RasterWriter {
 public:
  R16Writer(HeightCode code, Sink sink) : code_(code), sink_(std::move(sink)) {}

  void add_rows(std::span<const float> heights) override {
    std::string bytes(2 * heights.size(), '\0');
    pack_heights(heights, code_, reinterpret_cast<std::uint8_t*>(bytes.data()));
    for (std::size_t i = 0; i < bytes.size(); i += 2) std::swap(bytes[i], bytes[i + 1]);
    sink_(written_, bytes);
    written_ += bytes.size();
  }

 private:
  HeightCode code_;
  Sink sink_;
  std::uint64_t written_ = 0;
};

}  // namespace

std::unique_ptr<RasterWriter> f32_writer(Sink sink) {
  return std::make_unique<F32Writer>(std::move(sink));
}

std::unique_ptr<RasterWriter> r16_writer(std::array<double, 2> range, Sink sink) {
  return std::make_unique<R16Writer>(HeightCode::gray16(range), std::move(sink));
}

}  // namespace knoll::formats
