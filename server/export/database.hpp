// A SQLite file. Errors are std::runtime_error naming the path. Use it from one thread at a time.
#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <variant>

struct sqlite3;
struct sqlite3_stmt;

namespace knoll::server {

class Database {
 public:
  enum class Mode : std::uint8_t { read, write };

  struct Blob {
    std::string_view bytes;
  };
  using Argument = std::variant<std::int64_t, std::string_view, Blob>;

  /// It must not outlive its database.
  class Statement {
   public:
    /// Starts afresh with these arguments, and returns whether there is a first row. Their bytes
    /// must last until the last row has been read.
    bool run(std::initializer_list<Argument> arguments = {});
    bool next_row();
    std::int64_t integer(int column) const;
    std::string bytes(int column) const;

   private:
    friend class Database;
    Statement(const Database& database, const char* sql);

    const Database* database_;
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
  };

  Database(std::filesystem::path path, Mode mode);

  void execute(const char* sql) const;
  Statement prepare(const char* sql) const { return {*this, sql}; }
  /// False also if the file is no database. A view counts as a table.
  bool has_table(std::string_view name) const;
  /// Replaces all that it holds, in one transaction.
  void copy_from(const Database& source) const;

 private:
  void check(bool succeeded) const;

  std::filesystem::path path_;
  Mode mode_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_;
};

}  // namespace knoll::server
