#include "math/simd.hpp"

#include <hwy/targets.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>
#include <cstdlib>
#include <mutex>
#include <stdexcept>

namespace knoll::math {
namespace {

struct InstructionSet {
  std::string_view name;
  std::int64_t targets;
};

constexpr std::array<InstructionSet, 5> weakest_first{{{"scalar", HWY_SCALAR | HWY_EMU128},
                                                       {"neon", HWY_NEON},
                                                       {"sse4", HWY_SSE4},
                                                       {"avx2", HWY_AVX2},
                                                       {"avx512", HWY_AVX3}}};

std::int64_t runnable_targets() {
  static const std::int64_t targets = hwy::SupportedTargets() & HWY_TARGETS;
  return targets;
}

std::int64_t allowed_targets = ~std::int64_t{0};

/// Asking Highway would choose its target, which a host program may not have wanted yet.
bool has_avx2() noexcept {
#if defined(__x86_64__)
  __builtin_cpu_init();
  return (HWY_TARGETS & HWY_AVX2) != 0 && static_cast<bool>(__builtin_cpu_supports("avx2"));
#else
  return false;
#endif
}

}  // namespace

bool detail::is_wide = has_avx2();

void cap_simd(std::string_view name) {
  std::string wanted(name.empty() ? weakest_first.back().name : name);
  for (char& c : wanted) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  std::int64_t targets = 0;
  for (const InstructionSet& set : weakest_first) {
    targets |= set.targets;
    if (set.name != wanted) continue;
    allowed_targets = targets & runnable_targets();
    detail::is_wide = (allowed_targets & HWY_AVX2) != 0;
    hwy::DisableTargets(~allowed_targets);
    hwy::GetChosenTarget().Update(allowed_targets);
    return;
  }
  throw std::invalid_argument("KNOLL_SIMD must be scalar, sse4, avx2 or avx512");
}

void cap_simd_from_environment() {
  static std::once_flag once;
  std::call_once(once, [] {
    const char* name = std::getenv("KNOLL_SIMD");
    if (name != nullptr && *name != 0) cap_simd(name);
  });
}

std::string simd_name() {
  std::string_view best = weakest_first.front().name;
  for (const InstructionSet& set : weakest_first) {
    if ((set.targets & runnable_targets() & allowed_targets) != 0) best = set.name;
  }
  return std::string(best);
}

std::vector<std::string> available_simd() {
  std::vector<std::string> names;
  for (const InstructionSet& set : weakest_first) {
    if ((set.targets & runnable_targets()) != 0) names.emplace_back(set.name);
  }
  return names;
}

}  // namespace knoll::math
