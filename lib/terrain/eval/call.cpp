#include "terrain/eval/call.hpp"

#include <algorithm>
#include <array>
#include <random>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace knoll::terrain {

RegionCache& region_cache() {
  static RegionCache regions(std::size_t{256} << 20);
  return regions;
}

std::string region_digest(std::string_view text) {
  static const auto salt = [] {
    std::array<unsigned, 48> words{};
    std::random_device source;
    std::ranges::generate(words, std::ref(source));
    return words;
  }();
  const XXH128_hash_t hash = XXH3_128bits_withSecret(text.data(), text.size(), &salt, sizeof salt);
  return {reinterpret_cast<const char*>(&hash), sizeof hash};
}

}  // namespace knoll::terrain
