#include "formats/paeth.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/paeth.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace knoll::formats::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// The predictor is whichever of left, up and corner lies nearest to left + up - corner. Measured
// from the corner, that is the greater of left and up when it is at least twice as far as the
// lesser, and the reverse. So nothing needs more than 8 bits.
void subtract_paeth(const std::uint8_t* row, const std::uint8_t* above, std::size_t row_bytes,
                    std::size_t pixel_bytes, std::uint8_t* out) {
  const hn::CappedTag<std::uint8_t, PaethFilter::overrun> d;
  for (std::size_t i = 0; i < row_bytes; i += hn::Lanes(d)) {
    const auto left = hn::LoadU(d, row + i - pixel_bytes);
    const auto up = hn::LoadU(d, above + i);
    const auto corner = hn::LoadU(d, above + i - pixel_bytes);
    const auto greater = hn::Max(left, up);
    const auto lesser = hn::Min(left, up);
    const auto rise = hn::SaturatedSub(greater, corner);
    const auto fall = hn::SaturatedSub(corner, lesser);
    const auto rises = hn::Eq(hn::Min(fall, hn::SaturatedSub(rise, fall)), fall);
    const auto falls = hn::Eq(hn::Min(rise, hn::SaturatedSub(fall, rise)), rise);
    const auto predicted = hn::IfThenElse(rises, greater, hn::IfThenElse(falls, lesser, corner));
    hn::StoreU(hn::Sub(hn::LoadU(d, row + i), predicted), d, out + i);
  }
}

}  // namespace knoll::formats::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll::formats {

HWY_EXPORT(subtract_paeth);

PaethFilter::PaethFilter(int columns, int pixel_bytes)
    : pixel_bytes_(pixel_bytes),
      row_bytes_(columns * pixel_bytes_),
      row_(row_bytes_ + 2 * overrun),
      above_(row_.size()) {}

void PaethFilter::filter(std::uint8_t* out) {
  constexpr std::uint8_t paeth_type = 4;
  out[0] = paeth_type;
  const auto subtract = HWY_DYNAMIC_DISPATCH(subtract_paeth);
  subtract(row(), above_.data() + overrun, row_bytes_, pixel_bytes_, out + 1);
  row_.swap(above_);
}

}  // namespace knoll::formats
#endif
