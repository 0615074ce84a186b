#include "server/worlds/edition.hpp"

#include <fmt/format.h>

#include "assets/assets.hpp"
#include "math/hash.hpp"
#include "server/config/build.hpp"
#include "server/worlds/inline_id.hpp"

namespace knoll::server {
namespace {

std::size_t bytes_behind(const params::Value& value) {
  constexpr std::size_t allocator_bytes = 32;
  std::size_t bytes = sizeof value + value.text.size() + value.pointer.size() + allocator_bytes;
  for (const params::Value& item : value.items) bytes += bytes_behind(item);
  return bytes;
}

std::string fingerprint_of(std::uint64_t digest) {
  return fmt::format("{:016x}", math::mix(math::hash_text(render_id()), digest));
}

world::World own_world(const std::shared_ptr<const world::Definition>& definition) {
  return {definition, definition->seed()};
}

}  // namespace

Edition::Edition(std::string name, std::string_view bytes, const params::FileLimits& limits,
                 assets::FileSource* files)
    : id(std::move(name)),
      source(is_inline_id(id) ? "" : bytes),
      source_digest(math::hash_text(source)),
      world(own_world(std::make_shared<const world::Definition>(bytes, limits, files))),
      fingerprint(is_inline_id(id) ? inline_fingerprint(id)
                                   : fingerprint_of(definition().digest())),
      definition_bytes(bytes_behind(definition().values())),
      // Each seed keeps the heights along its roads.
      compiled_bytes(definition_bytes / 3 + definition().assets().bytes() / 16) {}

double Edition::compiling_cost() const { return static_cast<double>(compiled_bytes) / 2; }

std::string inline_fingerprint(std::string_view id) { return fingerprint_of(math::hash_text(id)); }

}  // namespace knoll::server
