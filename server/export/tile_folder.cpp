// A pyramid as z/x/y files. A tile that is already there is kept only if an unfinished job noted
// its checksum, or if it lies in a finished area of the same tiles and looks whole.
#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <vector>

#include "server/export/folder_state.hpp"
#include "server/export/pyramid_job.hpp"

namespace knoll::server {
namespace {

namespace fs = std::filesystem;

std::optional<std::int64_t> number_in(const fs::path& name) {
  const std::string& text = name.native();
  std::uint32_t number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || stop != text.data() + text.size()) return std::nullopt;
  return number;
}

/// Calls visit(path, number) for each real folder in `parent` that is named for a number.
template <class Visit>
void each_numbered_folder(const fs::path& parent, const Visit& visit) {
  for (const fs::directory_entry& entry : fs::directory_iterator(parent)) {
    const auto number = number_in(entry.path().filename());
    if (number && entry.is_directory() && !entry.is_symlink()) visit(entry.path(), *number);
  }
}

/// Calls visit(path, tile) for each file that an export could have written, whole or partial, and
/// then leave(path) for each of their folders.
template <class Visit, class Leave>
void each_tile_file(const fs::path& folder, const Visit& visit, const Leave& leave) {
  const std::vector<std::string> extensions = tile_formats();
  each_numbered_folder(folder, [&](const fs::path& zoom, std::int64_t z) {
    if (z > grid::max_zoom) return;
    each_numbered_folder(zoom, [&](const fs::path& column, std::int64_t x) {
      for (const fs::directory_entry& entry : fs::directory_iterator(column)) {
        fs::path name = entry.path().filename();
        if (name.extension() == ".partial") name.replace_extension();
        const auto y = number_in(name.stem());
        const auto is_named = [&](const std::string& end) { return name.extension() == '.' + end; };
        if (!y || std::ranges::none_of(extensions, is_named) || entry.is_directory()) continue;
        visit(entry.path(), grid::TileAddress{static_cast<int>(z), x, *y});
      }
      leave(column);
    });
    leave(zoom);
  });
}

/// Keeps other exports from reading or changing the folder's state meanwhile.
struct FolderLock {
  explicit FolderLock(const fs::path& path) : folder(path, O_RDONLY | O_DIRECTORY) {
    folder.lock();
  }
  Descriptor folder;
};

class TileFolder {
 public:
  explicit TileFolder(PyramidJob& job)
      : job_(job), shard_(job.area.shard()), whole_(job.area.with_shard({})) {}

  void check() {
    if (job_.force || !fs::is_directory(job_.output)) return;
    const FolderLock lock(job_.output);
    claim();
  }

  Outcome write() {
    if (fs::exists(job_.output) && !fs::is_directory(job_.output)) {
      job_.refuse("exists and is no folder");
    }
    fs::create_directories(job_.output);
    std::optional<FolderLock> lock(std::in_place, job_.output);
    claim();
    const StartedJob started = StartedJob::start(job_.output, job_.recipe, whole_);
    std::optional<Descriptor> running(std::in_place, started.path(), O_RDONLY);
    running->lock_shared();
    const Descriptor sums(started.sums_path(shard_), O_WRONLY | O_CREAT);
    lock.reset();

    job_.each_tile(job_.area, [&](const grid::TileAddress& tile, const terrain::Call& call) {
      if (has(tile)) return job_.keep();
      const std::string bytes = job_.make(tile, call);
      started.note(sums, shard_, tile, bytes);
      put(tile, bytes);
    });

    lock.emplace(job_.output);
    running.reset();
    return finish(started);
  }

 private:
  fs::path tilejson_path() const { return job_.output / "tiles.json"; }
  fs::path state_path() const { return job_.output / state_folder_name; }

  fs::path path_of(const grid::TileAddress& tile) const {
    return job_.output /
           fmt::format("{}/{}/{}.{}", tile.zoom, tile.x, tile.y, job_.source.format());
  }

  void read_state() {
    metadata_ = read_object(read_whole_file(tilejson_path()).value_or(""));
    finished_ = Record::from_metadata(metadata_);
    started_ = StartedJob::list(job_.output);
  }

  /// Leaves the folder holding no tiles but those of this job's recipe, or refuses.
  void claim() {
    read_state();
    if (job_.force && !is_only_this_job()) return clear();
    for (const StartedJob& other : started_) {
      if (other.record().recipe != job_.recipe) refuse_unfinished(other);
    }
    if (fs::exists(state_path() / "job")) {
      job_.refuse(
          "holds another job, which an earlier release left unfinished; finish it with that "
          "release, or choose another output");
    }
    if (finished_ && finished_->recipe != job_.recipe) adopt(*finished_);
    if (!finished_ && fs::exists(tilejson_path())) {
      job_.refuse(
          "has a tiles.json that is not valid JSON, or is not knoll's; mend it, or choose another "
          "output (--force would delete its tiles)");
    }
    if (!finished_ && started_.empty() && !is_empty()) {
      job_.refuse(
          "is not empty, and has no record of an export. If it holds copied shards, copy their "
          "unfinished.knoll folders too; if not, --force replaces its tiles");
    }
  }

  /// Shards that are all given --force must not clear one another's tiles, even when one is run
  /// again after the rest have finished. Nor must a site clear the pyramids that it has finished.
  bool is_only_this_job() const {
    const auto is_this = [&](const Record& record) {
      return record.recipe == job_.recipe && record.areas.size() == 1 &&
             record.areas[0].covers(whole_) && whole_.covers(record.areas[0]);
    };
    if (finished_ && shard_.count > 1) {
      return finished_->recipe == job_.recipe && any_covers(finished_->areas, whole_);
    }
    if (finished_ && job_.resumes_site) return started_.empty() && is_this(*finished_);
    return !finished_ && started_.size() == 1 && is_this(started_[0].record());
  }

  void clear() {
    for (const StartedJob& other : started_) {
      if (other.is_running()) refuse_running(other);
    }
    fs::remove(tilejson_path());
    fs::remove_all(state_path());
    std::error_code not_empty;
    each_tile_file(
        job_.output, [](const fs::path& file, const grid::TileAddress&) { fs::remove(file); },
        [&](const fs::path& folder) { fs::remove(folder, not_empty); });
    read_state();
  }

  /// Takes over a finished export of another release or fingerprint, if its tiles are the same.
  void adopt(Record& earlier) {
    const auto list = [&](const TileVisitor& visit) {
      const auto if_own = [&](const fs::path& file, const grid::TileAddress& tile) {
        if (file == path_of(tile) && any_has(earlier.areas, tile)) visit(tile);
      };
      each_tile_file(job_.output, if_own, [](const fs::path&) {});
    };
    const Finished found = job_.check_same_tiles(
        earlier, {list, [&](const auto& tile) { return read_whole_file(path_of(tile)); }});
    // Even those outside this job's area are remade, since the new record will vouch for them.
    for (const grid::TileAddress& tile : found.damaged) put(tile, job_.source.make(tile, {}));
    earlier = {job_.recipe, found.areas};
    // The new record spares other shards, and later runs, the comparison.
    metadata_[record_key] = earlier.json();
    write_whole_file(tilejson_path(), json_text(metadata_) + '\n');
  }

  /// A run that was killed before it recorded its job has left nothing to keep.
  bool is_empty() const {
    return std::ranges::all_of(fs::directory_iterator(job_.output),
                               [&](const auto& entry) { return entry.path() == state_path(); });
  }

  bool has(const grid::TileAddress& tile) const {
    const std::optional<std::string> bytes = read_whole_file(path_of(tile));
    if (!bytes) return false;
    if (std::ranges::any_of(started_, [&](const auto& job) { return job.wrote(tile, *bytes); })) {
      return true;
    }
    if (!finished_ || !any_has(finished_->areas, tile)) return false;
    return job_.source.looks_whole(*bytes) || job_.source.make(tile, {}) == *bytes;
  }

  void put(const grid::TileAddress& tile, std::string_view bytes) const {
    const fs::path path = path_of(tile);
    fs::create_directories(path.parent_path());
    write_whole_file(path, bytes);
  }

  Outcome finish(const StartedJob& started) {
    read_state();
    // Without locks, as on some networked file systems, another job can have come in meanwhile.
    for (const StartedJob& other : started_) {
      if (other.record().recipe != job_.recipe) refuse_unfinished(other);
    }
    if (finished_ && finished_->recipe != job_.recipe) job_.refuse_other("another job", *finished_);
    const Areas earlier = finished_ ? finished_->areas : Areas{};
    const bool was_finished = any_covers(earlier, whole_);
    if (!was_finished) {
      if (!fs::exists(started.path())) job_.refuse("was cleared while this export ran");
      if (!started.mark_done(shard_)) return Outcome::awaits_shards;
      // Tiles may have been lost or damaged since their shard finished, or on the way here.
      job_.each_tile(whole_, [&](const grid::TileAddress& tile, const terrain::Call& call) {
        if (!has(tile)) put(tile, job_.make(tile, call));
      });
    }
    const Areas areas = with_area(earlier, whole_);
    const bool is_rewritten = write_tilejson(areas);
    for (const StartedJob& other : started_) {
      if (any_covers(areas, other.area()) && !other.is_running()) other.remove();
    }
    const bool is_unchanged = was_finished && job_.made == 0 && !is_rewritten;
    return is_unchanged ? Outcome::was_finished : Outcome::finished;
  }

  /// Returns false if the file says all this already.
  bool write_tilejson(const Areas& areas) const {
    Json json{{"tilejson", "3.0.0"}, {"name", job_.recipe.title}, {"scheme", "xyz"}};
    if (finished_) json.update(metadata_);
    std::string base = job_.public_url;
    if (!base.empty() && !base.ends_with('/')) base += '/';
    const bool is_new_url = !base.empty() || !json.contains("tiles");
    if (is_new_url) json["tiles"] = Json::array({base + "{z}/{x}/{y}." + job_.source.format()});
    const std::string text = json_text(job_.metadata(areas, json));
    if (text == json_text(metadata_)) return false;
    write_whole_file(tilejson_path(), text + '\n');
    if (job_.is_in_site || json["tiles"].dump().find("://") != std::string::npos) return true;
    job_.progress.erase();
    warn(
        "the URL in tiles.json is relative, so MapLibre will not load it; give --public-url with "
        "the folder's full address, which on a finished folder changes only that URL");
    return true;
  }

  [[noreturn]] void refuse_running(const StartedJob& other) const {
    job_.refuse("is being written by another job: " + other.record().describe() +
                "; wait for it, or choose another output");
  }

  [[noreturn]] void refuse_unfinished(const StartedJob& other) const {
    if (other.is_running()) refuse_running(other);
    if (started_.size() == 1 && !finished_) {
      job_.refuse_other("another job, unfinished", other.record());
    }
    if (started_.size() == 1) job_.refuse_unfinished(other.record(), state_path());
    job_.refuse("is mixed with another job: " + other.record().describe() +
                "; copy only the shards of one job into a new folder");
  }

  PyramidJob& job_;
  Shard shard_;
  Area whole_;
  Json metadata_;
  std::optional<Record> finished_;
  std::vector<StartedJob> started_;
};

}  // namespace

void check_folder(PyramidJob& job) { TileFolder(job).check(); }

Outcome write_folder(PyramidJob& job) { return TileFolder(job).write(); }

}  // namespace knoll::server
