// The file site.knoll marks a folder as a site. It holds the record of the pyramids, and under
// "files" a hash of each file as it was written, by which an edit is told from an older release's.
#include "server/export/site_files.hpp"

#include <fmt/format.h>

#include "formats/compression.hpp"
#include "math/hash.hpp"
#include "params/fault.hpp"
#include "server/export/output_file.hpp"
#include "server/export/progress.hpp"
#include "server/web/assets.hpp"

namespace knoll::server {
namespace {

namespace fs = std::filesystem;

constexpr const char* page_name = "index.html";
constexpr const char* style_name = "style.json";
constexpr const char* record_name = "site.knoll";
/// Its key in the style's metadata. The page asks for no tile outside these blocks.
constexpr const char* blocks_key = "knoll:tiles";

Json read_json(const fs::path& path) { return read_object(read_whole_file(path).value_or("")); }

std::string hash_of(std::string_view bytes) {
  return fmt::format("{:016x}", math::hash_text(bytes));
}

/// For each area and zoom: the zoom, then the first column and row, and the last. Columns wrap.
Json blocks_of(const Areas& areas) {
  Json blocks;
  for (const Area& area : areas) {
    for (int zoom = area.zooms()[0]; zoom <= area.zooms()[1]; ++zoom) {
      const grid::Pyramid level(zoom, zoom, area.box());
      const grid::TileAddress first = level.at(0);
      const grid::TileAddress last = level.at(level.size() - 1);
      blocks.push_back({zoom, first.x, first.y, last.x, last.y});
    }
  }
  return blocks;
}

}  // namespace

SiteFiles::SiteFiles(fs::path folder, bool force)
    : folder_(std::move(folder)),
      force_(force),
      was_unfinished_(fs::exists(folder_ / record_name) && !fs::exists(page_path())),
      record_(force ? Json::object() : read_json(folder_ / record_name)) {
  const fs::path style = folder_ / style_name;
  if (force) {
    fs::remove(page_path());
  } else if (!fs::exists(folder_ / record_name)) {
    check_replaceable(style, false);
    for (const Asset& asset : site_assets()) check_replaceable(folder_ / asset.name, false);
  } else if (fs::exists(style) && !read_json(style).contains("sources")) {
    throw params::InputError("output", style.string() +
                                           " is no longer a style in JSON; mend it, or delete it "
                                           "to have a new one");
  }
  if (!record_["files"].is_object()) record_["files"] = Json::object();
  save_record();
}

fs::path SiteFiles::page_path() const { return folder_ / page_name; }

Areas SiteFiles::areas() const {
  const std::optional<Record> record = Record::from_metadata(record_);
  return record ? record->areas : Areas{};
}

void SiteFiles::finish(Json style, const Record& record, bool has_new_url) {
  record_[record_key] = record.json();
  style["metadata"] = {{blocks_key, blocks_of(record.areas)}};
  if (!put(style_name, json_text(style) + '\n')) update_edited_style(style, has_new_url);
  for (const bool is_page : {false, true}) {
    for (const Asset& asset : site_assets()) {
      if ((asset.name == page_name) != is_page) continue;
      put(std::string(asset.name), formats::gunzip(asset.gzip));
    }
  }
}

bool SiteFiles::put(const std::string& name, std::string_view bytes) {
  const fs::path path = folder_ / name;
  Json& written = record_["files"][name];
  const std::optional<std::string> old = read_whole_file(path);
  if (!force_ && old && *old != bytes && written != hash_of(*old)) {
    warn(path.string() + " has been edited, and the edits are kept; delete it to have a new one");
    return false;
  }
  write_whole_file(path, bytes);
  written = hash_of(bytes);
  save_record();
  return true;
}

/// Changes only what says which tiles there are, and where.
void SiteFiles::update_edited_style(const Json& style, bool has_new_url) const {
  const Json edited = read_json(folder_ / style_name);
  Json changes{{"metadata", style["metadata"]}};
  for (const auto& [id, source] : style["sources"].items()) {
    if (!edited.at("sources").contains(id)) continue;
    for (const char* key : {"minzoom", "maxzoom", "bounds"}) {
      changes["sources"][id][key] = source[key];
    }
    if (has_new_url) changes["sources"][id]["tiles"] = source["tiles"];
  }
  Json updated = edited;
  updated.merge_patch(Json::parse(json_text(changes)));
  if (updated != edited) write_whole_file(folder_ / style_name, updated.dump(2) + '\n');
}

void SiteFiles::save_record() const {
  write_whole_file(folder_ / record_name, json_text(record_) + '\n');
}

}  // namespace knoll::server
