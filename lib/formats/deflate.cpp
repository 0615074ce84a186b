#include "formats/deflate.hpp"

#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <cstring>
#include <vector>

// The literal loop is scalar. It is built for each instruction set to get BMI2's shifts.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/deflate.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#ifndef KNOLL_DEFLATE_TYPES
#define KNOLL_DEFLATE_TYPES
namespace knoll::formats::deflate {

static_assert(std::endian::native == std::endian::little);

constexpr int longest_code = 15;

struct BitWriter {
  static constexpr int most_bits = 56;

  std::uint8_t* next;
  std::uint64_t pending;
  std::uint64_t count;

  /// Takes up to most_bits, and may write 8 bytes past `next`.
  HWY_INLINE void put(std::uint64_t bits, std::uint64_t length) {
    pending |= bits << count;
    count += length;
    std::memcpy(next, &pending, sizeof pending);
    next += count / 8;
    pending >>= count & 56;
    count &= 7;
  }
};

/// A code in the top bits and its length in the low ones. One load then serves a shift, an OR and
/// a sum, as in Yann Collet's Huff0.
using Code = std::uint64_t;

HWY_INLINE void put_code(BitWriter& writer, Code code) {
  writer.put(code >> (-code & 63), code & 63);
}

}  // namespace knoll::formats::deflate
#endif

HWY_BEFORE_NAMESPACE();
namespace knoll::formats::deflate::HWY_NAMESPACE {

/// Puts `count` codes as one if they fit, and otherwise as two halves.
template <int count>
HWY_INLINE void put_group(const std::uint8_t* bytes, const Code* codes, BitWriter& writer) {
  Code joined = codes[bytes[0]];
  Code lengths = joined;
#pragma GCC unroll 8
  for (int i = 1; i < count; ++i) {
    const Code code = codes[bytes[i]];
    joined = joined >> (code & 63) | code;
    lengths += code;
  }
  if constexpr (count * longest_code > BitWriter::most_bits) {
    if (HWY_UNLIKELY((lengths & 255) > BitWriter::most_bits)) {
      put_group<count / 2>(bytes, codes, writer);
      return put_group<count / 2>(bytes + count / 2, codes, writer);
    }
  }
  writer.put(joined >> (-lengths & 63), lengths & 255);
}

void put_literals(std::span<const std::uint8_t> bytes, const Code* codes, BitWriter& shared) {
  // Two terrarium pixels nearly always fit. Three often do not, and the mispredictions cost more.
  constexpr int group = 6;
  BitWriter writer = shared;  // a copy that the byte stores cannot alias
  const std::uint8_t* next = bytes.data();
  for (std::size_t groups = bytes.size() / group; groups > 0; --groups, next += group) {
    put_group<group>(next, codes, writer);
  }
  for (const std::uint8_t byte : bytes.last(bytes.size() % group)) put_code(writer, codes[byte]);
  shared = writer;
}

}  // namespace knoll::formats::deflate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace knoll::formats::deflate {
namespace {

HWY_EXPORT(put_literals);

constexpr int symbol_count = 286;
constexpr int end_of_block = 256;
constexpr std::size_t shortest_match = 3;
constexpr std::size_t longest_match = 258;

using Counts = std::array<std::uint32_t, symbol_count>;
using Codes = std::array<Code, symbol_count>;

/// Literals, then a number of copies of the last one.
struct Stretch {
  std::span<const std::uint8_t> literals;
  std::size_t repeats;
};

/// Finds every run of zeros that covers an aligned 16 bytes. Shorter runs cost no more as literals.
std::vector<Stretch> split_at_runs(std::span<const std::uint8_t> bytes) {
  const auto is_blank = [&](std::size_t at) {
    std::array<std::uint64_t, 2> words;
    std::memcpy(words.data(), &bytes[at], sizeof words);
    return (words[0] | words[1]) == 0;
  };
  std::vector<Stretch> stretches;
  std::size_t done = 0;
  for (std::size_t at = 0; at + 16 <= bytes.size(); at += 16) {
    if (!is_blank(at)) continue;
    std::size_t first = at;
    while (first > done && bytes[first - 1] == 0) --first;
    while (at + 32 <= bytes.size() && is_blank(at + 16)) at += 16;
    std::size_t end = at + 16;
    while (end < bytes.size() && bytes[end] == 0) ++end;
    stretches.push_back({bytes.subspan(done, first + 1 - done), end - first - 1});
    done = end;
  }
  stretches.push_back({bytes.subspan(done), 0});
  return stretches;
}

struct Match {
  int symbol;
  int extra_bits;
  std::size_t extra;
};

/// Takes the next match out of `repeats`, leaving none or enough for another.
Match take_match(std::size_t& repeats) {
  const bool leaves_too_few = repeats > longest_match && repeats < longest_match + shortest_match;
  const std::size_t length =
      leaves_too_few ? repeats - shortest_match : std::min(repeats, longest_match);
  repeats -= length;
  if (length == longest_match) return {285, 0, 0};
  const std::size_t over = length - shortest_match;
  const int extra_bits = std::max(static_cast<int>(std::bit_width(over)), 3) - 3;
  return {257 + 4 * extra_bits + static_cast<int>(over >> extra_bits), extra_bits,
          over & ((1U << extra_bits) - 1)};
}

/// Counts symbols. Among many literals it reads a sample, and leaves none without a code.
Counts count_symbols(std::span<const Stretch> stretches) {
  // A window holds whole pixels of any depth. Reading one in 13 costs terrain tiles under 0.3 %.
  constexpr std::size_t window = 48;
  constexpr std::size_t few_literals = 8192;
  std::size_t literals = 0;
  for (const Stretch& stretch : stretches) literals += stretch.literals.size();
  const std::uint32_t weight = literals > few_literals ? 13 : 1;

  Counts counts{};
  if (weight > 1) std::fill_n(counts.begin(), end_of_block, 1);
  counts[end_of_block] = 1;
  std::size_t start = 0;  // of the stretch, among all the literals
  for (const Stretch& stretch : stretches) {
    const std::size_t end = start + stretch.literals.size();
    for (std::size_t at = start - start % (window * weight); at < end; at += window * weight) {
      for (std::size_t i = std::max(at, start); i < std::min(at + window, end); ++i) {
        counts[stretch.literals[i - start]] += weight;
      }
    }
    start = end;
    for (std::size_t left = stretch.repeats; left > 0;) ++counts[take_match(left).symbol];
  }
  return counts;
}

/// The depth of each leaf in a Huffman tree, by van Leeuwen's two queues. Weights ascend.
std::vector<int> leaf_depths(std::vector<std::uint64_t> weights) {
  const std::size_t leaves = weights.size();
  weights.resize(2 * leaves - 1);
  std::vector<std::size_t> parents(weights.size());
  std::size_t leaf = 0;
  std::size_t branch = leaves;
  for (std::size_t node = leaves; node < weights.size(); ++node) {
    for (int side = 0; side < 2; ++side) {
      const bool takes_leaf = leaf < leaves && (branch == node || weights[leaf] <= weights[branch]);
      const std::size_t child = takes_leaf ? leaf++ : branch++;
      weights[node] += weights[child];
      parents[child] = node;
    }
  }
  std::vector<int> depths(weights.size());
  for (std::size_t node = weights.size() - 1; node-- > 0;) depths[node] = depths[parents[node]] + 1;
  depths.resize(leaves);
  return depths;
}

/// Code lengths of at most `limit`, reached by raising the rarest symbols' counts.
std::array<int, symbol_count> code_lengths(Counts counts, int limit) {
  // Decoders refuse an incomplete code, and a complete one has two symbols or more.
  if (std::ranges::count(counts, 0U) > symbol_count - 2) ++counts[counts[0] == 0 ? 0 : 1];
  std::vector<std::uint64_t> ranked;  // the count above the symbol
  std::uint64_t total = 0;
  for (int symbol = 0; symbol < symbol_count; ++symbol) {
    if (counts[symbol] > 0) ranked.push_back(std::uint64_t{counts[symbol]} << 16 | symbol);
    total += counts[symbol];
  }
  std::ranges::sort(ranked);
  for (std::uint64_t least = (total >> limit) + 1;; least *= 2) {
    std::vector<std::uint64_t> weights = ranked;
    for (std::uint64_t& weight : weights) weight = std::max(weight >> 16, least);
    const std::vector<int> depths = leaf_depths(std::move(weights));
    if (std::ranges::max(depths) > limit) continue;
    std::array<int, symbol_count> lengths{};
    for (std::size_t i = 0; i < ranked.size(); ++i) lengths[ranked[i] & 0xffff] = depths[i];
    return lengths;
  }
}

/// The canonical code of RFC 1951, 3.2.2. Deflate sends a code from its first bit, so each is kept
/// reversed.
Codes build_codes(const Counts& counts, int limit) {
  const std::array<int, symbol_count> lengths = code_lengths(counts, limit);
  Codes codes{};
  Code reversed = 0;
  for (int length = 1; length <= limit; ++length) {
    for (int symbol = 0; symbol < symbol_count; ++symbol) {
      if (lengths[symbol] != length) continue;
      codes[symbol] = reversed << (64 - length) | length;
      Code carry = Code{1} << (length - 1);
      for (; (reversed & carry) != 0; carry >>= 1) reversed ^= carry;
      reversed |= carry;
    }
  }
  return codes;
}

void put_block_header(BitWriter& writer, const Codes& codes, bool is_last) {
  constexpr std::array<int, 19> order{16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                      11, 4,  12, 3, 13, 2, 14, 1, 15};
  constexpr int distance_codes = 2;  // of one bit each; only the first, distance 1, is used
  Counts counts{};
  for (const Code code : codes) ++counts[code & 63];
  counts[1] += distance_codes;
  const Codes length_codes = build_codes(counts, 7);

  writer.put(is_last ? 1 : 0, 1);
  writer.put(2, 2);  // dynamic codes
  writer.put(symbol_count - 257, 5);
  writer.put(distance_codes - 1, 5);
  writer.put(order.size() - 4, 4);
  for (const int length : order) writer.put(length_codes[length] & 63, 3);
  for (const Code code : codes) put_code(writer, length_codes[code & 63]);
  for (int i = 0; i < distance_codes; ++i) put_code(writer, length_codes[1]);
}

void put_block(BitWriter& writer, std::span<const std::uint8_t> bytes, bool is_last) {
  const std::vector<Stretch> stretches = split_at_runs(bytes);
  const Codes codes = build_codes(count_symbols(stretches), longest_code);
  put_block_header(writer, codes, is_last);
  for (const Stretch& stretch : stretches) {
    HWY_DYNAMIC_DISPATCH(put_literals)(stretch.literals, codes.data(), writer);
    for (std::size_t left = stretch.repeats; left > 0;) {
      const Match match = take_match(left);
      put_code(writer, codes[match.symbol]);
      writer.put(match.extra, match.extra_bits + 1);  // and the distance's code, 0
    }
  }
  put_code(writer, codes[end_of_block]);
}

}  // namespace
}  // namespace knoll::formats::deflate

std::size_t knoll::formats::DeflateWriter::write(std::span<const std::uint8_t> bytes, bool is_last,
                                                 std::span<std::uint8_t> out) {
  assert(out.size() >= bound(bytes.size()));
  deflate::BitWriter writer{out.data(), pending_, pending_bits_};
  deflate::put_block(writer, bytes, is_last);
  if (!bytes.empty()) adler_ = libdeflate_adler32(adler_, bytes.data(), bytes.size());
  if (is_last) {
    writer.put(0, -writer.count & 7);
    for (int shift = 24; shift >= 0; shift -= 8) writer.put(adler_ >> shift & 0xff, 8);
  }
  pending_ = writer.pending;
  pending_bits_ = writer.count;
  return writer.next - out.data();
}
#endif
