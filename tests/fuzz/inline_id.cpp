// Any id is refused or names a world, and any text comes back from its own id.
#include "server/worlds/inline_id.hpp"

#include <cstdint>
#include <cstdlib>

#include "server/worlds/catalogue.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace knoll::server;
  static const Config config;
  static const Catalogue catalogue(config);
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  const std::string id = encode_inline_id(input);
  if (decode_inline_id(id, size) != input) std::abort();
  try {
    catalogue.find(is_inline_id(input) ? input : id);
  } catch (const knoll::params::InputError&) {
    return 0;
  }
  return 0;
}
