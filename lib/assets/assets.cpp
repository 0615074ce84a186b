#include "assets/assets.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "assets/sharing.hpp"
#include "params/syntax.hpp"
#include "params/text.hpp"
#include "places/geojson.hpp"

namespace knoll::assets {
namespace {

using params::Fault;
using params::InputError;
using params::Node;
using params::Value;

constexpr std::size_t longest_name = 64;
constexpr std::size_t most_places = 1000;
constexpr std::size_t most_faults = 100;
/// A short inline id can hold many very long roads, so the allowance grows with the vertices.
constexpr std::size_t least_derived_bytes = std::size_t{64} << 20;
constexpr std::size_t derived_bytes_a_vertex = 2048;

[[noreturn]] void refuse(Fault at, std::string cause) {
  at.cause = std::move(cause);
  throw InputError({std::move(at)});
}

/// Calls use(key) for each key at or below `part` that names a place.
template <class Use>
void each_place_name(const Value& part, const Use& use) {
  if (part.name == "place" && part.given) use(part);
  if (part.name == "rivers") std::ranges::for_each(part.items, use);
  for (const Value& item : part.items) {
    if (item.given) each_place_name(item, use);
  }
}

template <class Use>
void each_raster(Value& part, const Use& use) {
  if (part.kind == params::Kind::variant && part.text == "raster") use(part);
  for (Value& item : part.items) {
    if (item.given) each_raster(item, use);
  }
}

rasters::Reading reading_of(const Value& settings) {
  using Encoding = rasters::Reading::Encoding;
  const std::string& encoding = settings["encoding"].text;
  const std::vector<double>& size = settings["size"].numbers;
  return {encoding == "gray"     ? Encoding::gray
          : encoding == "mapbox" ? Encoding::mapbox
                                 : Encoding::terrarium,
          size.empty() ? 0 : static_cast<std::uint32_t>(size[0]),
          size.empty() ? 0 : static_cast<std::uint32_t>(size[1]), settings["big_endian"].flag()};
}

}  // namespace

double bend_radius_m(const Value& road) {
  return road["bend_radius"].present ? road["bend_radius"].number() : 6 * road["width"].number();
}

params::Param places_key() {
  return params::named(
      "places",
      R"(GeoJSON geometries, features or collections, each under its name, or `{"file": PATH}`. )"
      "Positions are [x, z] on a plane, and [longitude, latitude] on a sphere or in a file.");
}

Assets::Assets(Value& world, FileSource* source) {
  std::vector<Fault> faults;
  const auto attempt = [&](const auto& step) {
    try {
      if (faults.size() < most_faults) step();
    } catch (const InputError& error) {
      faults.insert(faults.end(), error.faults().begin(), error.faults().end());
    }
  };
  Value& section = *std::ranges::find(world.items, "places", &Value::name);
  if (section.given) {
    Node entries = *section.tree;
    if (entries.items.size() > most_places) {
      refuse({section.line, section.pointer, ""},
             fmt::format("holds {} places, over the limit of {}; a place may be a collection",
                         entries.items.size(), most_places));
    }
    for (Node& entry : entries.items) {
      attempt([&] { read_place(entry, world["surface"].text == "sphere", source); });
    }
    section.tree = std::make_shared<const Node>(std::move(entries));
  }
  each_place_name(world, [&](const Value& name) { attempt([&] { place(name); }); });
  each_raster(world, [&](Value& settings) { attempt([&] { open_raster(settings, source); }); });
  if (faults.empty()) {
    note_bends(world["layers"]);
    return;
  }
  std::ranges::stable_sort(faults, {}, &Fault::line);
  throw InputError(std::move(faults));
}

void Assets::read_place(Node& entry, bool is_sphere, FileSource* source) {
  const Fault at{entry.line, "/places/" + params::pointer_token(entry.key), ""};
  if (entry.key.empty() || entry.key.size() > longest_name) {
    refuse(at, fmt::format("a name must have 1 to {} bytes", longest_name));
  }
  const auto is_alike = [&](const Place& other) {
    return params::same_name(other.name, entry.key);
  };
  if (std::ranges::any_of(places_, is_alike)) refuse(at, "is repeated; give each place one name");
  // It is listed even if it has faults, so that its uses are not faults as well.
  Place& place = places_.emplace_back(Place{entry.key, nullptr, ""});
  if (vertices_ > places::most_vertices) return;

  const Node* file = params::member_named(entry, "file");
  if (file == nullptr) {
    place.geometry = std::make_shared<const places::Geometry>(
        places::read_geojson(entry, is_sphere, at.pointer));
    place.identity = params::minimal_json(entry);
  } else if (entry.items.size() > 1 || file->type != Node::Type::string) {
    refuse(at, R"(must be GeoJSON, or {"file": "NAME.geojson"} with no other key)");
  } else {
    const auto opened =
        open(source, {file->line, at.pointer + "/file", ""}, entry.items[0].text, std::nullopt);
    place.geometry = opened->geometry;
    place.identity = opened->digest;
  }
  vertices_ += place.geometry->vertices;
  if (vertices_ > places::most_vertices) {
    refuse(at, fmt::format("brings the world to {} vertices, over the limit of {}", vertices_,
                           places::most_vertices));
  }
}

void Assets::open_raster(Value& settings, FileSource* source) {
  Value& file = *std::ranges::find(settings.items, "file", &Value::name);
  open(source, {file.line, file.pointer, ""}, file.text, reading_of(settings));
}

/// It goes from the last layer to the first, so that the first road has the last word.
void Assets::note_bends(const Value& layers) {
  for (auto layer = layers.items.rbegin(); layer != layers.items.rend(); ++layer) {
    if ((*layer)["mute"].flag()) continue;
    if (layer->text == "group") note_bends((*layer)["layers"]);
    if (layer->text != "road") continue;
    places_[&place((*layer)["place"]) - places_.data()].bend_radius_m = bend_radius_m(*layer);
  }
}

const NamedFile& Assets::raster(const Value& settings) const {
  const Value& name = settings["file"];
  for (const NamedFile& used : files_) {
    const bool is_named = used.file->digest == name.text || used.name == name.text;
    if (is_named && used.file->purpose == reading_of(settings)) return used;
  }
  refuse({name.line, name.pointer, ""},
         fmt::format("the world reads no raster {} in this way", params::quote(name.text)));
}

std::shared_ptr<const File> Assets::open(FileSource* source, const Fault& at, std::string& name,
                                         const Purpose& purpose) {
  try {
    if (source == nullptr) {
      throw InputError("", "cannot be found, because this world was not read from a file");
    }
    std::shared_ptr<const File> file = source->open(name, purpose);
    files_.push_back({std::exchange(name, file->digest), file});
    return file;
  } catch (const InputError& error) {
    const std::string quoted = params::quote(name);
    refuse(at, error.faults().front().describe(quoted.substr(1, quoted.size() - 2)));
  }
}

const Place& Assets::place(const Value& name) const {
  for (const Place& known : places_) {
    if (params::same_name(known.name, name.text)) return known;
  }
  std::vector<std::string> names(places_.size());
  std::ranges::transform(places_, names.begin(), &Place::name);
  refuse({name.line, name.pointer, ""},
         fmt::format("unknown place {}{}", params::quote(name.text),
                     names.empty() ? R"(; the world has no "places")"
                                   : params::did_you_mean(name.text, names)));
}

std::vector<const Place*> Assets::places_named_in(const Value& part) const {
  std::vector<const Place*> named;
  each_place_name(part, [&](const Value& name) { named.push_back(&place(name)); });
  return named;
}

const void* Assets::keep(const std::string& key,
                         const std::function<std::shared_ptr<const void>()>& make,
                         std::size_t (*bytes_of)(const void*)) const {
  std::unique_lock lock(mutex_);
  if (const auto known = derived_.find(key); known != derived_.end()) return known->second.get();
  lock.unlock();
  const std::shared_ptr<const void> made = shared_while_held(key, make);
  lock.lock();
  const auto [kept, is_new] = derived_.try_emplace(key, made);
  if (is_new) derived_bytes_ += bytes_of(made.get());
  const std::size_t most_derived_bytes = least_derived_bytes + derived_bytes_a_vertex * vertices_;
  if (derived_bytes_ > most_derived_bytes) {
    derived_bytes_ -= bytes_of(made.get());
    derived_.erase(kept);
    throw InputError(
        "", fmt::format("would bring the indexes of the world's places and rasters over the limit "
                        "of {} MiB; use fewer or shorter roads, or fewer rasters with `falloff`",
                        most_derived_bytes >> 20));
  }
  return kept->second.get();
}

std::size_t Assets::bytes() const {
  const std::lock_guard lock(mutex_);
  return derived_bytes_;
}

}  // namespace knoll::assets
