#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sqlite3.h>

#include <chrono>
#include <mutex>
#include <optional>

#include "params/fault.hpp"
#include "server/export/output_file.hpp"
#include "server/export/tile_store.hpp"

namespace knoll::server {
namespace {

using Database = std::unique_ptr<sqlite3, int (*)(sqlite3*)>;
using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;
using Clock = std::chrono::steady_clock;

// An unfinished file has the table `unfinished` and no `metadata`, so no reader takes it for whole.
constexpr const char* schema = R"(
  PRAGMA page_size = 32768;
  PRAGMA application_id = 0x4d504258;
  BEGIN;
  CREATE TABLE tiles (zoom_level integer, tile_column integer, tile_row integer, tile_data blob);
  CREATE UNIQUE INDEX tile_index ON tiles (zoom_level, tile_column, tile_row);
  CREATE TABLE unfinished (job text);
)";

class MbTiles final : public TileStore {
 public:
  explicit MbTiles(const PyramidJob& job) : job_(job), partial_(job.output, job.force) {
    const std::string identity =
        fmt::format("{} shard {}/{}", job.identity, job.shard.remainder, job.shard.count);
    open();
    if (const std::optional<std::string> earlier = earlier_job(); earlier != identity) {
      if (earlier && !job.force) {
        throw params::InputError("output", partial_.file().path().string() +
                                               " is from another job; --force starts again");
      }
      start(identity);
    }
    find_ =
        prepare("SELECT 1 FROM tiles WHERE zoom_level = ? AND tile_column = ? AND tile_row = ?");
    insert_ = prepare("INSERT INTO tiles VALUES (?, ?, ?, ?)");
    execute("BEGIN");
  }

  bool has(const grid::TileAddress& address) override {
    if (is_new_) return false;
    const std::lock_guard lock(mutex_);
    bind(find_, address);
    return run(find_);
  }

  void put(const grid::TileAddress& address, std::string_view bytes) override {
    std::unique_lock lock(mutex_);
    bind(insert_, address);
    sqlite3_bind_blob64(insert_.get(), 4, bytes.data(), bytes.size(), SQLITE_STATIC);
    run(insert_);
    if (Clock::now() - saved_ > std::chrono::seconds(1)) save();
    if (++tiles_put_ % 8 != 0) return;
    lock.unlock();
    partial_.file().start_sync();
  }

  void save() override {
    execute("COMMIT; BEGIN");
    saved_ = Clock::now();
  }

  bool finish() override {
    write_metadata();
    execute("DROP TABLE unfinished; COMMIT");
    close();
    partial_.finish();
    return true;
  }

 private:
  void open() {
    sqlite3* database = nullptr;
    const std::filesystem::path path = std::filesystem::absolute(partial_.file().path());
    const int status = sqlite3_open_v2(path.c_str(), &database, SQLITE_OPEN_READWRITE, nullptr);
    database_.reset(database);
    check(status == SQLITE_OK);
  }

  void close() {
    find_.reset();
    insert_.reset();
    database_.reset();
  }

  std::optional<std::string> earlier_job() {
    sqlite3_stmt* raw = nullptr;
    const int status =
        sqlite3_prepare_v2(database_.get(), "SELECT job FROM unfinished", -1, &raw, nullptr);
    const Statement statement(raw, sqlite3_finalize);
    check(status != SQLITE_BUSY && status != SQLITE_IOERR && status != SQLITE_FULL);
    if (status != SQLITE_OK || sqlite3_step(raw) != SQLITE_ROW) return std::nullopt;
    const auto* text = reinterpret_cast<const char*>(sqlite3_column_text(raw, 0));
    return text != nullptr ? text : "";
  }

  void start(const std::string& identity) {
    close();
    partial_.file().truncate();
    open();
    execute(schema);
    const Statement insert = prepare("INSERT INTO unfinished VALUES (?)");
    sqlite3_bind_text(insert.get(), 1, identity.data(), identity.size(), SQLITE_STATIC);
    run(insert);
    execute("COMMIT");
    is_new_ = true;
  }

  void write_metadata() {
    const TileSet& tiles = job_.tiles;
    execute(
        "CREATE TABLE metadata (name text, value text);"
        "CREATE UNIQUE INDEX name ON metadata (name)");
    const Statement insert = prepare("INSERT INTO metadata VALUES (?, ?)");
    const auto add = [&](const char* name, const auto& value) {
      const std::string text = fmt::to_string(value);
      sqlite3_bind_text(insert.get(), 1, name, -1, SQLITE_STATIC);
      sqlite3_bind_text(insert.get(), 2, text.data(), text.size(), SQLITE_STATIC);
      run(insert);
    };
    add("name", tiles.name);
    add("description", job_.description);
    add("format", tiles.format);
    add("type", "baselayer");
    add("version", 1);
    add("bounds", fmt::format("{}", fmt::join(tiles.bounds, ",")));
    add("center", fmt::format("{}", fmt::join(within(tiles, job_.centre), ",")));
    add("minzoom", tiles.min_zoom);
    add("maxzoom", tiles.max_zoom);
    add("encoding", tiles.encoding);
    add("tileSize", tiles.tile_size);
  }

  void check(bool succeeded) const {
    if (succeeded) return;
    throw std::runtime_error(fmt::format("cannot write {}: {}", partial_.file().path().string(),
                                         sqlite3_errmsg(database_.get())));
  }

  void execute(const char* sql) const {
    check(sqlite3_exec(database_.get(), sql, nullptr, nullptr, nullptr) == SQLITE_OK);
  }

  Statement prepare(const char* sql) const {
    sqlite3_stmt* statement = nullptr;
    check(sqlite3_prepare_v2(database_.get(), sql, -1, &statement, nullptr) == SQLITE_OK);
    return {statement, sqlite3_finalize};
  }

  /// Returns whether it gave a row.
  bool run(const Statement& statement) const {
    const int status = sqlite3_step(statement.get());
    check(sqlite3_reset(statement.get()) == SQLITE_OK);
    return status == SQLITE_ROW;
  }

  /// MBTiles counts rows from the south.
  static void bind(const Statement& statement, const grid::TileAddress& address) {
    sqlite3_bind_int(statement.get(), 1, address.zoom);
    sqlite3_bind_int64(statement.get(), 2, address.x);
    sqlite3_bind_int64(statement.get(), 3, (std::int64_t{1} << address.zoom) - 1 - address.y);
  }

  PyramidJob job_;
  PartialFile partial_;
  std::mutex mutex_;
  Database database_{nullptr, sqlite3_close};
  Statement find_{nullptr, sqlite3_finalize};
  Statement insert_{nullptr, sqlite3_finalize};
  bool is_new_ = false;
  std::uint64_t tiles_put_ = 0;
  Clock::time_point saved_ = Clock::now();
};

}  // namespace

std::unique_ptr<TileStore> open_mbtiles(const PyramidJob& job) {
  return std::make_unique<MbTiles>(job);
}

}  // namespace knoll::server
