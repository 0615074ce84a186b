// The worlds on offer: bundled, from a watched folder, and inline.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "cache/lru.hpp"
#include "server/config/config.hpp"
#include "world/world.hpp"

namespace knoll::server {

/// One version of a world. It never changes, so bytes made from it always match its fingerprint.
struct Edition {
  std::string id;
  std::string fingerprint;
  std::shared_ptr<const world::Definition> definition;
};

using EditionPtr = std::shared_ptr<const Edition>;

struct UnknownWorld : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Every function but reload() may be called from any thread.
class Catalogue {
 public:
  /// Holds the bundled worlds; reload() adds the folder's. `config` must outlive it.
  explicit Catalogue(const Config& config);

  /// Throws UnknownWorld for an unknown id, and params::InputError for a broken inline one.
  EditionPtr find(std::string_view id) const;
  /// In order of id.
  std::vector<EditionPtr> list() const;
  /// The world of a file's bytes, under its inline id. Throws as find() does.
  EditionPtr make_inline(std::string_view bytes) const;
  std::shared_ptr<const world::World> compile(const Edition& edition,
                                              const std::string& seed) const;
  /// Whether find() and compile() have an inline world at hand. An empty seed is the world's own.
  bool has_compiled(std::string_view inline_id, const std::string& seed) const;

  /// Adds or replaces the world named after the file. Throws params::InputError.
  EditionPtr add_file(const std::string& path);
  /// Takes in the folder's changes since the last call, and returns a line to log for each. A file
  /// with faults leaves its last good version in place.
  std::vector<std::string> reload();
  /// Changes whenever an id may have come to mean something else.
  std::uint64_t generation() const { return generation_; }
  /// How many of the folder's files have faults.
  std::size_t broken_files() const;
  std::size_t compiled_bytes() const;

 private:
  struct Watched {
    std::string stamp;
    bool was_missing = false;
  };

  EditionPtr read(std::string id, std::string_view bytes) const;
  EditionPtr find_inline(std::string_view id) const;
  void load(const std::string& id, const std::string& path, std::vector<std::string>& log);
  void remove(const std::string& id);

  const Config& config_;
  mutable std::mutex mutex_;
  /// A bundled world is read when it is first asked for.
  mutable std::map<std::string, EditionPtr, std::less<>> bundled_;
  std::map<std::string, EditionPtr, std::less<>> files_;
  std::map<std::string, std::string, std::less<>> faults_;
  std::atomic<std::uint64_t> generation_ = 0;

  std::map<std::string, Watched> watched_;
  bool folder_was_unreadable_ = false;

  mutable cache::Lru<Edition> inline_;
  mutable cache::Lru<world::World> compiled_;
};

}  // namespace knoll::server
