// zlib must decode whatever the deflate writer makes, in pieces of any size.
#include <zlib.h>

#include <algorithm>
#include <cstdlib>
#include <vector>

#include "formats/deflate.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using knoll::formats::DeflateWriter;
  if (size < 2) return 0;
  const std::size_t piece = std::size_t{1} << (4 + data[0] % 16);
  // A byte under 16 brings a long run with it, which reaches deep Huffman codes from short inputs.
  std::vector<std::uint8_t> plain;
  for (std::size_t i = 1; i < size && plain.size() < 100'000; ++i) {
    plain.insert(plain.end(), data[0] >= 128 && data[i] < 16 ? 1 << data[i] : 1, data[i] % 240);
  }
  DeflateWriter writer;
  std::vector<std::uint8_t> stream;
  for (std::size_t start = 0; start < plain.size(); start += piece) {
    // Copied, so that the sanitizer sees a read past the piece.
    const std::vector<std::uint8_t> bytes(plain.begin() + start,
                                          plain.begin() + std::min(start + piece, plain.size()));
    std::vector<std::uint8_t> out(DeflateWriter::bound(bytes.size()));
    out.resize(writer.write(bytes, start + piece >= plain.size(), out));
    stream.insert(stream.end(), out.begin(), out.end());
  }
  std::vector<std::uint8_t> decoded(plain.size());
  uLongf decoded_size = decoded.size();
  if (uncompress(decoded.data(), &decoded_size, stream.data(), stream.size()) != Z_OK) std::abort();
  if (decoded_size != plain.size() || decoded != plain) std::abort();
  return 0;
}
