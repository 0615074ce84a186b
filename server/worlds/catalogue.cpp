#include "server/worlds/catalogue.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>
#include <utility>

#include "math/hash.hpp"
#include "params/text.hpp"
#include "server/config/build.hpp"
#include "server/config/file.hpp"
#include "server/worlds/inline_id.hpp"
#include "world/bundled.hpp"

namespace knoll::server {
namespace {

namespace fs = std::filesystem;
using params::Value;

/// An estimate of the memory behind a value.
std::size_t weight(const Value& value) {
  std::size_t bytes = sizeof(Value) + value.text.size() + value.pointer.size() + 64;
  for (const Value& item : value.items) bytes += weight(item);
  return bytes;
}

void check_octaves(const Value& value, int max_octaves, std::vector<params::Fault>& faults) {
  if (value.name == "octaves" && value.given && value.number() > max_octaves) {
    faults.push_back({value.line, value.pointer,
                      fmt::format("is over this server's limit of {} octaves", max_octaves)});
  }
  for (const Value& item : value.items) check_octaves(item, max_octaves, faults);
}

/// The limits that a server may set below those of the world file's description.
void check_limits(const Value& file, const Config& config) {
  std::vector<params::Fault> faults;
  if (const Value& layers = file["layers"]; layers.items.size() > config.max_layers) {
    faults.push_back({layers.line, layers.pointer,
                      fmt::format("is over this server's limit of {} layers", config.max_layers)});
  }
  check_octaves(file, config.max_octaves, faults);
  if (!faults.empty()) throw params::InputError(std::move(faults));
}

EditionPtr edition_of(std::string id, std::shared_ptr<const world::Definition> definition) {
  const std::uint64_t hash = math::mix(math::hash_text(build_id()), definition->minimal_json());
  return std::make_shared<Edition>(
      Edition{std::move(id), fmt::format("{:016x}", hash), std::move(definition)});
}

/// The id is in it because a client could craft two worlds with one fingerprint.
std::string compiled_key(const Edition& edition, const std::string& seed) {
  return fmt::format("{}/{}/{}", edition.fingerprint, edition.id, seed);
}

/// Hidden files, editors' lock files and names that would read as inline ids are left alone.
bool is_world_file(const fs::path& path) {
  const std::string name = path.filename();
  const std::string extension = path.extension();
  return (params::same_name(extension, ".json") || params::same_name(extension, ".jsonc")) &&
         name.find_first_of(".~#") != 0 && params::is_utf8(name);
}

/// Differs after any write or replacement. Empty for what is not a regular file.
std::string stamp_of(const fs::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return "";
  return fmt::format("{} {} {}.{}", status.st_ino, status.st_size, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

}  // namespace

Catalogue::Catalogue(const Config& config)
    : config_(config),
      inline_(config.compiled_bytes / 4),
      compiled_(config.compiled_bytes - config.compiled_bytes / 4) {
  for (const world::BundledWorld& world : world::bundled_worlds()) {
    bundled_.emplace(world.id, nullptr);
  }
}

EditionPtr Catalogue::read(std::string id, std::string_view bytes) const {
  auto definition = std::make_shared<const world::Definition>(bytes, config_.world_file);
  check_limits(definition->values(), config_);
  return edition_of(std::move(id), std::move(definition));
}

EditionPtr Catalogue::find(std::string_view id) const {
  if (is_inline_id(id)) return find_inline(id);
  const std::lock_guard lock(mutex_);
  if (const auto file = files_.find(id); file != files_.end()) return file->second;
  if (const auto fault = faults_.find(id); fault != faults_.end()) {
    throw UnknownWorld(fmt::format("world {} has faults: {}", params::quote(id), fault->second));
  }
  if (const auto bundled = bundled_.find(id); bundled != bundled_.end()) {
    if (bundled->second == nullptr) {
      const auto world = std::ranges::find(world::bundled_worlds(), id, &world::BundledWorld::id);
      bundled->second =
          edition_of(bundled->first, std::make_shared<world::Definition>(world->text));
    }
    return bundled->second;
  }
  std::vector<std::string> ids;
  for (const auto& [known, edition] : bundled_) ids.push_back(known);
  for (const auto& [known, edition] : files_) ids.push_back(known);
  throw UnknownWorld(fmt::format("unknown world {}; did you mean {}? GET /worlds lists them",
                                 params::quote(id), params::quote(params::nearest(id, ids))));
}

std::vector<EditionPtr> Catalogue::list() const {
  std::set<std::string> ids;
  {
    const std::lock_guard lock(mutex_);
    for (const auto& [id, edition] : bundled_) ids.insert(id);
    for (const auto& [id, edition] : files_) ids.insert(id);
  }
  std::vector<EditionPtr> editions;
  for (const std::string& id : ids) {
    try {
      editions.push_back(find(id));
    } catch (const UnknownWorld&) {
      continue;  // just removed, or hidden by a file that has never been good
    }
  }
  return editions;
}

EditionPtr Catalogue::find_inline(std::string_view id) const {
  if (EditionPtr known = inline_.find(id)) return known;
  if (id.size() > config_.max_id_length) {
    throw params::InputError(
        "id", fmt::format("has {} characters, over the limit of {}; serve the world from a file, "
                          "with --worlds",
                          id.size(), config_.max_id_length));
  }
  EditionPtr edition = read(std::string(id), decode_inline_id(id, config_.world_file.max_bytes));
  inline_.insert(id, edition, weight(edition->definition->values()) + id.size());
  return edition;
}

EditionPtr Catalogue::make_inline(std::string_view bytes) const {
  return find_inline(encode_inline_id(read("", bytes)->definition->minimal_json()));
}

std::shared_ptr<const world::World> Catalogue::compile(const Edition& edition,
                                                       const std::string& seed) const {
  const std::string key = compiled_key(edition, seed);
  if (auto known = compiled_.find(key)) return known;
  auto world = std::make_shared<const world::World>(edition.definition, seed);
  compiled_.insert(key, world, 2 * weight(edition.definition->values()));
  return world;
}

bool Catalogue::has_compiled(std::string_view inline_id, const std::string& seed) const {
  const EditionPtr edition = inline_.find(inline_id);
  return edition &&
         compiled_.find(compiled_key(*edition, seed.empty() ? edition->definition->seed() : seed));
}

EditionPtr Catalogue::add_file(const std::string& path) {
  const std::string id = fs::path(path).stem();
  EditionPtr edition = read(id, read_whole_file(path, config_.world_file.max_bytes));
  const std::lock_guard lock(mutex_);
  faults_.erase(id);
  files_[id] = edition;
  ++generation_;
  return edition;
}

void Catalogue::load(const std::string& id, const std::string& path,
                     std::vector<std::string>& log) {
  try {
    const EditionPtr edition = add_file(path);
    log.push_back(
        fmt::format("loaded world {}, fingerprint {}", params::quote(id), edition->fingerprint));
  } catch (const params::InputError& error) {
    // A file that could not be opened, perhaps for want of descriptors, is tried again.
    if (!std::ifstream(path)) watched_[id].stamp.clear();
    const std::lock_guard lock(mutex_);
    if (faults_[id] == error.what()) return;
    faults_[id] = error.what();
    ++generation_;
    for (const params::Fault& fault : error.faults()) log.push_back(fault.describe(path));
    log.push_back(fmt::format("world {} {}", params::quote(id),
                              files_.contains(id) ? "keeps its last good version"
                                                  : "is not served until its file is mended"));
  }
}

void Catalogue::remove(const std::string& id) {
  const std::lock_guard lock(mutex_);
  files_.erase(id);
  faults_.erase(id);
  ++generation_;
}

std::vector<std::string> Catalogue::reload() {
  std::vector<std::string> log;
  if (config_.worlds.empty()) return log;
  std::set<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator entry(config_.worlds, error), end; !error && entry != end;
       entry.increment(error)) {
    if (is_world_file(entry->path())) paths.insert(entry->path());
  }
  if (!std::exchange(folder_was_unreadable_, error.value() != 0) && error) {
    log.push_back(fmt::format("cannot read {}: {}; keeping the worlds as they are",
                              params::quote(config_.worlds), error.message()));
  }
  if (error) return log;

  std::set<std::string> present;
  for (const fs::path& path : paths) {
    const std::string id = path.stem();
    const std::string stamp = stamp_of(path);
    if (stamp.empty() || !present.insert(id).second) continue;
    const bool has_changed = std::exchange(watched_[id], {stamp}).stamp != stamp;
    if (has_changed) load(id, path, log);
  }
  // Some editors delete a file before they write it again, so a world goes at the second look.
  std::erase_if(watched_, [&](const auto& entry) {
    if (present.contains(entry.first) || !entry.second.was_missing) return false;
    remove(entry.first);
    log.push_back("removed world " + params::quote(entry.first));
    return true;
  });
  for (auto& [id, file] : watched_) file.was_missing = !present.contains(id);
  return log;
}

std::size_t Catalogue::broken_files() const {
  const std::lock_guard lock(mutex_);
  return faults_.size();
}

std::size_t Catalogue::compiled_bytes() const {
  return inline_.usage().bytes + compiled_.usage().bytes;
}

}  // namespace knoll::server
