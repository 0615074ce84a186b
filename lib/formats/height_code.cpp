#include "formats/height_code.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/height_code.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace knoll::formats::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

/// In double, because a float has no bits to spare for rounding a 24-bit code.
template <class Wide>
HWY_INLINE auto codes_of(Wide wide, const float* heights, const HeightCode& code) {
  const auto height = hn::PromoteTo(wide, hn::LoadU(hn::Rebind<float, Wide>(), heights));
  const auto above = hn::Sub(height, hn::Set(wide, code.zero_m));
  const auto steps = hn::Add(hn::Mul(above, hn::Set(wide, code.steps_per_m)), hn::Set(wide, 0.5));
  const auto top = hn::Set(wide, (1 << (8 * code.bytes)) - 1);
  return hn::DemoteTo(hn::Rebind<std::int32_t, Wide>(),
                      hn::Min(hn::Max(steps, hn::Zero(wide)), top));
}

void pack(std::span<const float> heights, const HeightCode code, std::uint8_t* out) {
  const std::size_t bytes = code.bytes;
  std::size_t done = 0;
#if HWY_TARGET != HWY_SCALAR
  // At most four codes, which fill the 16 bytes that one shuffle can reorder.
  const hn::CappedTag<double, 4> wide;
  const hn::Repartition<std::uint8_t, hn::Rebind<std::int32_t, decltype(wide)>> narrow;
  std::array<std::uint8_t, 16> order{};
  for (std::size_t i = 0; i < hn::Lanes(wide) * bytes; ++i) {
    order[i] = i / bytes * 4 + bytes - 1 - i % bytes;
  }
  const auto shuffle = hn::LoadU(narrow, order.data());
  // Each store runs on into the next codes' place, so the last few are left to the loop below.
  for (; (done * bytes) + order.size() <= heights.size() * bytes; done += hn::Lanes(wide)) {
    const auto codes = hn::BitCast(narrow, codes_of(wide, &heights[done], code));
    hn::StoreU(hn::TableLookupBytes(codes, shuffle), narrow, out + done * bytes);
  }
#endif
  for (; done < heights.size(); ++done) {
    const int last = hn::GetLane(codes_of(hn::CappedTag<double, 1>(), &heights[done], code));
    for (std::size_t i = 0; i < bytes; ++i) out[done * bytes + i] = last >> (8 * (bytes - 1 - i));
  }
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
