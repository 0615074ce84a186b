#include "formats/height_code.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/height_code.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace knoll::formats::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// Heights go in blocks of a whole number of the widest vectors.
constexpr std::size_t block = 64;

HWY_INLINE void pack_block(const float* heights, const HeightCode& code, std::uint8_t* out) {
  // In double, because a float has no bits to spare for rounding a 24-bit code.
  const hn::CappedTag<double, block> wide;
  const hn::Rebind<float, decltype(wide)> narrow;
  const hn::Rebind<std::int32_t, decltype(wide)> whole;
  const auto scale = hn::Set(wide, code.steps_per_m);
  const auto zero = hn::Set(wide, code.zero_m);
  const auto top = hn::Set(wide, (1 << (8 * code.bytes)) - 1);
  HWY_ALIGN std::int32_t codes[block];
  for (std::size_t i = 0; i < block; i += hn::Lanes(wide)) {
    const auto height = hn::PromoteTo(wide, hn::LoadU(narrow, heights + i));
    const auto steps = hn::Add(hn::Mul(hn::Sub(height, zero), scale), hn::Set(wide, 0.5));
    hn::StoreU(hn::DemoteTo(whole, hn::Min(hn::Max(steps, hn::Zero(wide)), top)), whole, codes + i);
  }

  const hn::CappedTag<std::uint8_t, block> bytes;
  for (std::size_t i = 0; i < block; i += hn::Lanes(bytes)) {
    hn::Vec<decltype(bytes)> low, middle, high, unused;
    hn::LoadInterleaved4(bytes, reinterpret_cast<const std::uint8_t*>(codes + i), low, middle, high,
                         unused);
    if (code.bytes == 3) {
      hn::StoreInterleaved3(high, middle, low, bytes, out + 3 * i);
    } else if (code.bytes == 2) {
      hn::StoreInterleaved2(middle, low, bytes, out + 2 * i);
    } else {
      hn::StoreU(low, bytes, out + i);
    }
  }
}

void pack(std::span<const float> heights, const HeightCode code, std::uint8_t* out) {
  for (; heights.size() >= block; heights = heights.subspan(block), out += block * code.bytes) {
    pack_block(heights.data(), code, out);
  }
  if (heights.empty()) return;
  std::array<float, block> last{};
  std::array<std::uint8_t, 3 * block> packed;
  std::ranges::copy(heights, last.begin());
  pack_block(last.data(), code, packed.data());
  std::memcpy(out, packed.data(), heights.size() * code.bytes);
}

}  // namespace knoll::formats::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll::formats {
namespace {

HWY_EXPORT(pack);

HeightCode spanning(std::array<double, 2> range, int bytes) {
  // A span of a few denormals would make the scale infinite, and the code of its floor NaN.
  const double steps_per_m = ((1 << (8 * bytes)) - 1) / (range[1] - range[0]);
  return {range[0], std::min(steps_per_m, std::numeric_limits<double>::max()), bytes};
}

}  // namespace

HeightCode HeightCode::gray16(std::array<double, 2> range) { return spanning(range, 2); }
HeightCode HeightCode::gray8(std::array<double, 2> range) { return spanning(range, 1); }

void pack_heights(std::span<const float> heights, const HeightCode& code, std::uint8_t* out) {
  HWY_DYNAMIC_DISPATCH(pack)(heights, code, out);
}

void round_heights(std::span<float> heights, double precision_m) {
  if (precision_m < 1e-30) return;  // finer than any float, and the quotient could overflow
  for (float& height : heights) {
    height = static_cast<float>(std::floor(height / precision_m + 0.5) * precision_m);
  }
}

}  // namespace knoll::formats
#endif
