// A pyramid as MBTiles. The partial file has the table `unfinished`, which holds its job's record.
// To add to a finished file, the partial one starts as a copy of it.
#include <chrono>
#include <mutex>

#include "server/export/database.hpp"
#include "server/export/output_file.hpp"
#include "server/export/pyramid_job.hpp"

namespace knoll::server {
namespace {

using Clock = std::chrono::steady_clock;

// A new file has no `metadata` until it is finished, so no reader takes it for whole.
constexpr const char* new_file = R"(
  PRAGMA page_size = 32768;
  PRAGMA application_id = 0x4d504258;
  BEGIN;
  CREATE TABLE tiles (zoom_level integer, tile_column integer, tile_row integer, tile_data blob);
  CREATE UNIQUE INDEX tile_index ON tiles (zoom_level, tile_column, tile_row);
)";

/// MBTiles counts rows from the south.
std::int64_t flipped(int zoom, std::int64_t row) { return (std::int64_t{1} << zoom) - 1 - row; }

/// The metadata's values are all text. These hold numbers, with commas between them.
bool holds_numbers(const std::string& name) {
  return name == "bounds" || name == "center" || name == "range" || name == "minzoom" ||
         name == "maxzoom" || name == "tileSize";
}

Json read_metadata(const Database& database) {
  Json metadata = Json::object();
  if (!database.has_table("metadata") || !database.has_table("tiles")) return metadata;
  Database::Statement rows = database.prepare("SELECT name, value FROM metadata");
  for (bool has_row = rows.run(); has_row; has_row = rows.next_row()) {
    const std::string name = rows.bytes(0);
    const std::string text = rows.bytes(1);
    if (name == record_key) {
      metadata[name] = read_object(text);
    } else if (holds_numbers(name)) {
      const Json numbers = read_object(R"({"list":[)" + text + "]}").value("list", Json());
      metadata[name] = numbers.size() == 1 ? numbers[0] : numbers;
    } else {
      metadata[name] = text;
    }
  }
  return metadata;
}

void write_metadata(const Database& database, Json metadata) {
  database.execute(
      "CREATE TABLE IF NOT EXISTS metadata (name text, value text);"
      "CREATE UNIQUE INDEX IF NOT EXISTS name ON metadata (name)");
  metadata.emplace("type", "baselayer");
  metadata.emplace("version", "1");
  if (metadata.contains("vector_layers")) {
    metadata["json"] = json_text({{"vector_layers", metadata["vector_layers"]}});
    metadata.erase("vector_layers");
  }
  for (const std::string key : keys_of_some_tiles) {
    database.prepare("DELETE FROM metadata WHERE name = ?").run({key});
  }
  Database::Statement insert = database.prepare("INSERT OR REPLACE INTO metadata VALUES (?, ?)");
  for (const auto& [name, value] : metadata.items()) {
    std::string text = value.is_string() ? value.get<std::string>() : json_text(value);
    if (value.is_array()) text = text.substr(1, text.size() - 2);
    insert.run({name, text});
  }
}

/// The table `tiles`, for any number of threads.
class TileTable {
 public:
  explicit TileTable(const Database& database)
      : database_(database),
        find_(database.prepare("SELECT tile_data FROM tiles "
                               "WHERE zoom_level = ? AND tile_column = ? AND tile_row = ?")) {}

  std::optional<std::string> read(const grid::TileAddress& tile) {
    const std::lock_guard lock(mutex_);
    if (!find_.run({tile.zoom, tile.x, flipped(tile.zoom, tile.y)})) return std::nullopt;
    std::string bytes = find_.bytes(0);
    find_.next_row();
    return bytes;
  }

  void list(const TileVisitor& visit) const {
    Database::Statement rows = database_.prepare(
        "SELECT zoom_level, tile_column, tile_row FROM tiles WHERE zoom_level BETWEEN 0 AND ?");
    for (bool has_row = rows.run({grid::max_zoom}); has_row; has_row = rows.next_row()) {
      const auto zoom = static_cast<int>(rows.integer(0));
      visit({zoom, rows.integer(1), flipped(zoom, rows.integer(2))});
    }
  }

  /// Needs an open transaction, which it commits and begins again every second.
  void put(const grid::TileAddress& tile, std::string_view bytes) {
    const std::lock_guard lock(mutex_);
    if (!insert_) insert_ = database_.prepare("INSERT OR REPLACE INTO tiles VALUES (?, ?, ?, ?)");
    insert_->run({tile.zoom, tile.x, flipped(tile.zoom, tile.y), Database::Blob{bytes}});
    if (Clock::now() - saved_ < std::chrono::seconds(1)) return;
    database_.execute("COMMIT; BEGIN");
    saved_ = Clock::now();
  }

 private:
  const Database& database_;
  std::mutex mutex_;
  Database::Statement find_;
  std::optional<Database::Statement> insert_;
  Clock::time_point saved_ = Clock::now();
};

class MbTiles {
 public:
  explicit MbTiles(PyramidJob& job) : job_(job), partial_(job.output) {}

  Outcome write() {
    const Areas earlier = open_finished();
    if (is_whole(earlier)) return Outcome::was_finished;
    const Record wanted{job_.recipe, with_area(earlier, job_.area)};
    const bool may_replace = job_.force || !earlier.empty();
    check_replaceable(job_.output, may_replace);
    const bool is_resumed = resumes(wanted);
    if (!is_resumed) partial_.file().truncate();
    {
      const Database database(partial_.file().path(), Database::Mode::write);
      if (!is_resumed) start(database, wanted);
      fill(database);
      write_metadata(database, job_.metadata(wanted.areas, metadata_));
      database.execute("DROP TABLE IF EXISTS unfinished; COMMIT");
    }
    finished_.reset();
    partial_.finish(may_replace);
    return Outcome::finished;
  }

 private:
  /// The areas of a finished export that is to be added to, if there is one. Refuses one of other
  /// tiles.
  Areas open_finished() {
    if (job_.force || !std::filesystem::is_regular_file(job_.output)) return {};
    const Database& finished = finished_.emplace(job_.output, Database::Mode::read);
    metadata_ = read_metadata(finished);
    const std::optional<Record> record = Record::from_metadata(metadata_);
    if (!record) return {};
    is_record_current_ = record->recipe == job_.recipe;
    TileTable tiles(finished);
    const StoredTiles stored{[&](const TileVisitor& visit) { tiles.list(visit); },
                             [&](const auto& tile) { return tiles.read(tile); }};
    return job_.check_same_tiles(*record, stored).areas;
  }

  /// Whether the finished file needs nothing added. A new record spares later runs the comparison.
  bool is_whole(const Areas& earlier) const {
    if (!finished_ || !is_record_current_ || !any_covers(earlier, job_.area)) return false;
    TileTable tiles(*finished_);
    std::atomic<bool> are_whole = true;
    job_.each_tile(job_.area, [&](const grid::TileAddress& tile, const terrain::Call&) {
      if (are_whole && !job_.source.looks_whole(tiles.read(tile).value_or(""))) are_whole = false;
    });
    return are_whole;
  }

  bool resumes(const Record& wanted) const {
    const Database database(partial_.file().path(), Database::Mode::write);
    if (!database.has_table("unfinished")) {
      // A run may have been killed after its last tile, while the file was on its way to the disk.
      const auto whole = Record::from_metadata(read_metadata(database));
      return whole && whole->json() == wanted.json();
    }
    Database::Statement row = database.prepare("SELECT job FROM unfinished");
    const auto unfinished = Record::from_json(read_object(row.run() ? row.bytes(0) : ""));
    if (unfinished) return job_.may_resume(*unfinished, wanted, partial_.file().path());
    if (job_.force) return false;
    job_.refuse(
        "has another job, which an earlier release left unfinished; finish it with that release, "
        "or choose another output");
  }

  void start(const Database& database, const Record& wanted) const {
    if (finished_) database.copy_from(*finished_);
    database.execute(finished_ ? "BEGIN" : new_file);
    database.execute("CREATE TABLE unfinished (job text)");
    database.prepare("INSERT INTO unfinished VALUES (?)").run({json_text(wanted.json())});
    database.execute("COMMIT");
  }

  /// Leaves a transaction open.
  void fill(const Database& database) {
    TileTable tiles(database);
    database.execute("BEGIN");
    try {
      job_.each_tile(job_.area, [&](const grid::TileAddress& tile, const terrain::Call& call) {
        if (job_.source.looks_whole(tiles.read(tile).value_or(""))) return job_.keep();
        tiles.put(tile, job_.make(tile, call));
        if (job_.made % 8 == 0) partial_.file().start_sync();
      });
    } catch (const Interrupted&) {
      database.execute("COMMIT");
      throw;
    }
  }

  PyramidJob& job_;
  PartialFile partial_;
  std::optional<Database> finished_;
  Json metadata_ = Json::object();
  bool is_record_current_ = false;
};

}  // namespace

Outcome write_mbtiles(PyramidJob& job) { return MbTiles(job).write(); }

}  // namespace knoll::server
