// Seeds and repeatable random numbers. Every result is fixed for ever: worlds depend on them.
#pragma once

#include <cstdint>
#include <string_view>

namespace knoll::math {

/// XXH3 (64 bits) of the bytes.
std::uint64_t hash_text(std::string_view text);

/// A new seed from a seed and a number, through the SplitMix64 finaliser. Order matters.
constexpr std::uint64_t mix(std::uint64_t seed, std::uint64_t number) {
  const auto scramble = [](std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  };
  return scramble(scramble(seed) + (number + 1) * 0x9e3779b97f4a7c15);
}

inline std::uint64_t mix(std::uint64_t seed, std::string_view text) {
  return mix(seed, hash_text(text));
}

/// A hash as an evenly spread number in [0, 1).
constexpr double unit_interval(std::uint64_t hash) {
  return static_cast<double>(hash >> 11) * 0x1p-53;
}

}  // namespace knoll::math
