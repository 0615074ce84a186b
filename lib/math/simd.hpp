// Which instruction set the vectorised kernels use. Results never depend on it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace knoll::math {

/// Caps the instruction set at scalar, sse4, avx2 or avx512; empty lifts the cap. Throws
/// std::invalid_argument for another name. Call it while no other thread is sampling.
void cap_simd(std::string_view name);

/// cap_simd with the KNOLL_SIMD variable, if that is set. A cap holds for all of the process's
/// Highway code, so without the variable nothing is touched. Only the first call acts.
void cap_simd_from_environment();

/// The instruction set in use: one of the names above, or neon.
std::string simd_name();

namespace detail {
/// False until the program's statics are initialised, which costs an earlier caller only speed.
[[gnu::visibility("hidden")]] extern bool is_wide;
}  // namespace detail

/// Whether AVX2 instructions may be used. Every loop over a block asks, so it is inline.
inline bool simd_is_wide() { return detail::is_wide; }

/// Every instruction set this machine can run, weakest first.
std::vector<std::string> available_simd();

}  // namespace knoll::math
