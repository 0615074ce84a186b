// A pyramid as PMTiles. Tiles go straight to their places in the partial file, in the order of
// their ids. A SQLite index beside it says where each went, which finds repeats and lets a stopped
// run resume, with no table in memory. To add to a finished archive, its tiles are copied in turn.
#include <chrono>

#include "math/hash.hpp"
#include "server/export/database.hpp"
#include "server/export/pmtiles_archive.hpp"
#include "server/export/pyramid_job.hpp"

namespace knoll::server {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::steady_clock;

constexpr const char* new_index = R"(
  BEGIN;
  CREATE TABLE tiles (id integer PRIMARY KEY, offset integer, length integer, sum integer);
  CREATE INDEX sums ON tiles (sum);
  CREATE TABLE unfinished (job text);
)";

std::int64_t sum_of(std::string_view bytes) {
  return static_cast<std::int64_t>(math::hash_text(bytes));
}

/// The tiles in the partial file. Use it from one thread at a time.
class TileLog {
 public:
  /// Keeps the tiles of an earlier run up to the first that did not reach the disk whole, and
  /// calls `kept` for each.
  TileLog(const Descriptor& file, const Database& index, const TileVisitor& kept)
      : file_(file),
        index_(index),
        find_(index.prepare("SELECT offset FROM tiles WHERE sum = ? AND length = ? LIMIT 1")),
        insert_(index.prepare("INSERT INTO tiles VALUES (?, ?, ?, ?)")) {
    Database::Statement rows = index.prepare("SELECT * FROM tiles ORDER BY id");
    for (bool has_row = rows.run(); has_row; has_row = rows.next_row()) {
      if (rows.integer(1) >= end_) {
        if (sum_of(bytes_at(end_, rows.integer(2))) != rows.integer(3)) break;
        end_ += rows.integer(2);
      }
      next_id_ = rows.integer(0) + 1;
      kept(grid::tile_of_hilbert_id(rows.integer(0)));
    }
    index.execute("BEGIN");
    index.prepare("DELETE FROM tiles WHERE id >= ?").run({next_id_});
  }

  /// One more than the last tile's id.
  std::uint64_t next_id() const { return next_id_; }

  void add(std::uint64_t id, std::string_view bytes) {
    const std::int64_t sum = sum_of(bytes);
    const std::int64_t length = std::ssize(bytes);
    std::int64_t offset = end_;
    if (find_.run({sum, length})) {
      if (bytes_at(find_.integer(0), length) == bytes) offset = find_.integer(0);
      find_.next_row();
    }
    if (offset == end_) {
      file_.write_at(pmtiles::tiles_start + end_, bytes);
      end_ += length;
    }
    insert_.run({static_cast<std::int64_t>(id), offset, length, sum});
    next_id_ = static_cast<std::int64_t>(id) + 1;
    if (Clock::now() - saved_ > std::chrono::seconds(1)) save();
  }

  void save() {
    index_.execute("COMMIT; BEGIN");
    file_.start_sync();
    saved_ = Clock::now();
  }

  void list(const pmtiles::EntryVisitor& visit) const {
    Database::Statement rows = index_.prepare("SELECT * FROM tiles ORDER BY id");
    const auto column = [&](int i) { return static_cast<std::uint64_t>(rows.integer(i)); };
    for (bool has_row = rows.run(); has_row; has_row = rows.next_row()) {
      visit({column(0), column(1), column(2), 1});
    }
  }

 private:
  std::string bytes_at(std::int64_t offset, std::int64_t length) const {
    return file_.read_at(pmtiles::tiles_start + offset, length);
  }

  const Descriptor& file_;
  const Database& index_;
  Database::Statement find_;
  Database::Statement insert_;
  std::int64_t end_ = 0;
  std::int64_t next_id_ = 0;
  Clock::time_point saved_ = Clock::now();
};

/// The next few ids that any of the areas has.
std::vector<std::uint64_t> ids_from(std::uint64_t from, const Areas& areas) {
  std::vector<std::uint64_t> ids;
  for (; ids.size() < 4096; from = ids.back() + 1) {
    std::uint64_t next = UINT64_MAX;
    for (const Area& area : areas) {
      next = std::min(next, area.pyramid().next_hilbert_id(from).value_or(UINT64_MAX));
    }
    if (next == UINT64_MAX) break;
    ids.push_back(next);
  }
  return ids;
}

class PmTiles {
 public:
  explicit PmTiles(PyramidJob& job)
      : job_(job), partial_(job.output), index_path_(partial_.file().path().string() + ".index") {}

  Outcome write() {
    if (partial_.file().size() == 0) remove_index();
    const Areas earlier = open_finished();
    // An old record is rewritten, which spares later runs the comparison.
    if (is_record_current_ && any_covers(earlier, job_.area) && are_tiles_whole()) {
      return Outcome::was_finished;
    }
    Json metadata = finished_ ? finished_->metadata() : Json::object();
    const Record wanted{job_.recipe, with_area(earlier, job_.area)};
    const bool may_replace = job_.force || !earlier.empty();
    check_replaceable(job_.output, may_replace);
    if (!resumes(wanted)) start(wanted);
    {
      const Database index(index_path_, Database::Mode::write);
      TileLog log(partial_.file(), index, [&](const grid::TileAddress& tile) { count_kept(tile); });
      fill(log, wanted.areas);
      metadata.emplace("type", "baselayer");
      pmtiles::finish_archive(
          partial_.file(), [&](const pmtiles::EntryVisitor& visit) { log.list(visit); },
          job_.metadata(wanted.areas, metadata));
    }
    partial_.finish(may_replace);
    remove_index();
    return Outcome::finished;
  }

 private:
  /// The areas of a finished archive that is to be added to, if there is one. Refuses one of other
  /// tiles.
  Areas open_finished() {
    if (job_.force || !fs::is_regular_file(job_.output)) return {};
    pmtiles::Reader& archive = finished_.emplace(job_.output);
    const auto record = Record::from_json(archive.metadata().value(record_key, Json()));
    if (!record) return {};
    is_record_current_ = record->recipe == job_.recipe;
    const auto list = [&](const TileVisitor& visit) {
      archive.list([&](std::uint64_t id) { visit(grid::tile_of_hilbert_id(id)); });
    };
    const auto read = [&](const auto& tile) { return archive.read(grid::hilbert_id(tile)); };
    return job_.check_same_tiles(*record, {list, read}).areas;
  }

  std::string finished_tile(std::uint64_t id) {
    return finished_ ? finished_->read(id).value_or("") : "";
  }

  bool are_tiles_whole() {
    const grid::Pyramid& pyramid = job_.area.pyramid();
    for (auto id = pyramid.next_hilbert_id(0); id; id = pyramid.next_hilbert_id(*id + 1)) {
      if (!job_.source.looks_whole(finished_tile(*id))) return false;
    }
    return true;
  }

  bool resumes(const Record& wanted) const {
    if (!fs::exists(index_path_)) return false;
    const Database index(index_path_, Database::Mode::write);
    if (!index.has_table("unfinished")) return false;
    Database::Statement row = index.prepare("SELECT job FROM unfinished");
    const auto unfinished = Record::from_json(read_object(row.run() ? row.bytes(0) : ""));
    return unfinished && job_.may_resume(*unfinished, wanted, partial_.file().path());
  }

  void start(const Record& wanted) const {
    remove_index();
    partial_.file().truncate();
    partial_.file().truncate(pmtiles::tiles_start);
    const Database index(index_path_, Database::Mode::write);
    index.execute(new_index);
    index.prepare("INSERT INTO unfinished VALUES (?)").run({json_text(wanted.json())});
    index.execute("COMMIT");
  }

  void remove_index() const {
    fs::remove(index_path_.string() + "-journal");
    fs::remove(index_path_);
  }

  void count_kept(const grid::TileAddress& tile) {
    if (job_.area.has(tile)) job_.keep();
  }

  std::string bytes_of(std::uint64_t id, const terrain::Call& call) {
    const grid::TileAddress tile = grid::tile_of_hilbert_id(id);
    std::string bytes = finished_tile(id);
    if (!job_.source.looks_whole(bytes)) return job_.make(tile, call);
    count_kept(tile);
    return bytes;
  }

  void fill(TileLog& log, const Areas& areas) {
    try {
      for (auto ids = ids_from(log.next_id(), areas); !ids.empty();
           ids = ids_from(log.next_id(), areas)) {
        Workers workers(job_.threads);
        workers.run(ids.size(), [&](std::uint64_t index, const terrain::Call& call) {
          const std::string bytes = bytes_of(ids[index], call);
          workers.in_turn(index, [&] { log.add(ids[index], bytes); });
        });
      }
    } catch (const std::exception&) {
      save_if_possible(log);
      throw;
    }
    log.save();
  }

  /// On a full disk this fails too, and the next run goes on from the save before.
  static bool save_if_possible(TileLog& log) {
    try {
      log.save();
      return true;
    } catch (const std::runtime_error&) {
      return false;
    }
  }

  PyramidJob& job_;
  PartialFile partial_;
  fs::path index_path_;
  std::optional<pmtiles::Reader> finished_;
  bool is_record_current_ = false;
};

}  // namespace

Outcome write_pmtiles(PyramidJob& job) { return PmTiles(job).write(); }

}  // namespace knoll::server
