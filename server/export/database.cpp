#include "server/export/database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <stdexcept>
#include <utility>

namespace knoll::server {

Database::Statement::Statement(const Database& database, const char* sql)
    : database_(&database), statement_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* statement = nullptr;
  database.check(sqlite3_prepare_v2(database.database_.get(), sql, -1, &statement, nullptr) ==
                 SQLITE_OK);
  statement_.reset(statement);
}

bool Database::Statement::run(std::initializer_list<Argument> arguments) {
  sqlite3_stmt* statement = statement_.get();
  sqlite3_reset(statement);
  int place = 0;
  for (const Argument& argument : arguments) {
    ++place;
    if (const auto* number = std::get_if<std::int64_t>(&argument)) {
      sqlite3_bind_int64(statement, place, *number);
    } else if (const auto* text = std::get_if<std::string_view>(&argument)) {
      sqlite3_bind_text(statement, place, text->data(), text->size(), SQLITE_STATIC);
    } else {
      const std::string_view bytes = std::get<Blob>(argument).bytes;
      sqlite3_bind_blob64(statement, place, bytes.data(), bytes.size(), SQLITE_STATIC);
    }
  }
  return next_row();
}

bool Database::Statement::next_row() {
  const int status = sqlite3_step(statement_.get());
  database_->check(status == SQLITE_ROW || status == SQLITE_DONE);
  return status == SQLITE_ROW;
}

std::int64_t Database::Statement::integer(int column) const {
  return sqlite3_column_int64(statement_.get(), column);
}

std::string Database::Statement::bytes(int column) const {
  const auto* start = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  return {start, start + sqlite3_column_bytes(statement_.get(), column)};
}

Database::Database(std::filesystem::path path, Mode mode)
    : path_(std::move(path)), mode_(mode), database_(nullptr, sqlite3_close) {
  sqlite3* database = nullptr;
  // An absolute path cannot be taken for one of SQLite's special names.
  const int status = sqlite3_open_v2(
      std::filesystem::absolute(path_).c_str(), &database,
      mode == Mode::read ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE,
      nullptr);
  database_.reset(database);
  check(status == SQLITE_OK);
}

void Database::execute(const char* sql) const {
  check(sqlite3_exec(database_.get(), sql, nullptr, nullptr, nullptr) == SQLITE_OK);
}

bool Database::has_table(std::string_view name) const {
  const int status =
      sqlite3_exec(database_.get(), "SELECT 1 FROM sqlite_master", nullptr, nullptr, nullptr);
  if (status == SQLITE_NOTADB || status == SQLITE_CORRUPT) return false;
  return prepare("SELECT 1 FROM sqlite_master WHERE name = ? AND type IN ('table', 'view')")
      .run({name});
}

void Database::copy_from(const Database& source) const {
  sqlite3_backup* backup =
      sqlite3_backup_init(database_.get(), "main", source.database_.get(), "main");
  check(backup != nullptr);
  const int status = sqlite3_backup_step(backup, -1);
  check(sqlite3_backup_finish(backup) == SQLITE_OK && status == SQLITE_DONE);
}

void Database::check(bool succeeded) const {
  if (succeeded) return;
  throw std::runtime_error(fmt::format("cannot {} {}: {}", mode_ == Mode::read ? "read" : "write",
                                       path_.string(), sqlite3_errmsg(database_.get())));
}

}  // namespace knoll::server
