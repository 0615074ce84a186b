#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <vector>

#include "formats/raster.hpp"
#include "params/fault.hpp"
#include "server/export/output_file.hpp"
#include "server/export/tile_store.hpp"

namespace knoll::server {
namespace {

namespace fs = std::filesystem;

std::string contents(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

bool is_number(const fs::path& name) {
  const std::string& text = name.native();
  return !text.empty() && std::ranges::all_of(text, [](char c) { return c >= '0' && c <= '9'; });
}

std::vector<fs::path> numbered_folders(const fs::path& parent) {
  std::vector<fs::path> folders;
  for (const fs::directory_entry& entry : fs::directory_iterator(parent)) {
    const bool is_folder = entry.is_directory() && !entry.is_symlink();
    if (is_folder && is_number(entry.path().filename())) folders.push_back(entry.path());
  }
  return folders;
}

bool is_tile(fs::path path) {
  if (path.extension() == ".partial") path.replace_extension();
  return is_number(path.stem()) &&
         std::ranges::any_of(formats::raster_extensions(), [&](const std::string& extension) {
           return path.extension() == '.' + extension;
         });
}

/// Removes what an export could have written, and nothing else.
void remove_tiles(const fs::path& folder) {
  std::error_code not_empty;
  for (const fs::path& zoom : numbered_folders(folder)) {
    const std::string name = zoom.filename();
    if (name.size() > 2 || std::stoi(name) > grid::max_zoom) continue;
    for (const fs::path& column : numbered_folders(zoom)) {
      for (const fs::directory_entry& entry : fs::directory_iterator(column)) {
        if (!entry.is_directory() && is_tile(entry.path())) fs::remove(entry.path());
      }
      fs::remove(column, not_empty);
    }
    fs::remove(zoom, not_empty);
  }
}

class TileFolder final : public TileStore {
 public:
  explicit TileFolder(const PyramidJob& job) : job_(job) {
    if (fs::exists(job.output) && !fs::is_directory(job.output)) refuse("exists and is no folder");
    fs::create_directories(job.output);
    const Descriptor folder(job.output, O_RDONLY | O_DIRECTORY);
    folder.lock();
    const bool is_finished = fs::exists(tilejson_path());
    if (!is_finished && contents(state() / "job") == job.identity) return;
    if (!job.force && !is_empty()) {
      refuse(!is_finished && fs::exists(state()) ? "holds another job; --force starts again"
                                                 : "is not empty; --force replaces its tiles");
    }
    fs::remove(tilejson_path());
    fs::remove_all(state());
    remove_tiles(job.output);
    fs::create_directory(state());
    write_whole_file(state() / "job", job.identity);
  }

  bool has(const grid::TileAddress& address) override {
    std::error_code missing;
    const std::uintmax_t size = fs::file_size(path_of(address), missing);
    return !missing && size > 0;
  }

  void put(const grid::TileAddress& address, std::string_view bytes) override {
    const fs::path path = path_of(address);
    fs::create_directories(path.parent_path());
    write_whole_file(path, bytes);
  }

  bool finish() override {
    const Descriptor folder(job_.output, O_RDONLY | O_DIRECTORY);
    folder.lock();
    if (fs::exists(tilejson_path())) return true;
    write_whole_file(shard_mark(job_.shard.remainder), "");
    for (std::uint64_t shard = 0; shard < job_.shard.count; ++shard) {
      if (!fs::exists(shard_mark(shard))) return false;
    }
    write_whole_file(tilejson_path(), tilejson(job_.tiles, job_.centre) + '\n');
    fs::remove_all(state());
    return true;
  }

 private:
  fs::path tilejson_path() const { return job_.output / "tiles.json"; }
  fs::path state() const { return job_.output / "unfinished.knoll"; }

  fs::path shard_mark(std::uint64_t remainder) const {
    return state() / fmt::format("shard-{}-of-{}", remainder, job_.shard.count);
  }

  fs::path path_of(const grid::TileAddress& address) const {
    return job_.output /
           fmt::format("{}/{}/{}.{}", address.zoom, address.x, address.y, job_.tiles.format);
  }

  /// A run that was killed before it recorded its job has left nothing to keep.
  bool is_empty() const {
    return std::ranges::all_of(fs::directory_iterator(job_.output), [&](const auto& entry) {
      return entry.path() == state() && !fs::exists(state() / "job");
    });
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    throw params::InputError("output", job_.output.string() + ' ' + cause);
  }

  PyramidJob job_;
};

}  // namespace

std::unique_ptr<TileStore> open_tile_folder(const PyramidJob& job) {
  return std::make_unique<TileFolder>(job);
}

}  // namespace knoll::server
