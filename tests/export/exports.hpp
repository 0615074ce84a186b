// Running `knoll export`, and reading what it wrote.
#pragma once

#include <gmock/gmock.h>
#include <sqlite3.h>
#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "tests/support/process.hpp"

namespace knoll::test {

using Table = std::map<std::string, std::string>;

inline Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

inline Arguments export_to(const std::string& output, Arguments flags) {
  flags.insert(flags.begin(), {"export", "--world", "hills", "-o", output});
  return flags;
}

inline std::string exported(const std::string& output, const Arguments& flags) {
  const Run run = run_knoll(export_to(output, flags));
  EXPECT_EQ(run.status, 0) << run.err;
  EXPECT_EQ(run.err.find('\r'), std::string::npos) << "no progress bar without a terminal";
  return run.out;
}

/// Returns the message.
inline std::string expect_refusal(const std::string& output, const Arguments& flags,
                                  const std::string& words) {
  const Run run = run_knoll(export_to(output, flags));
  EXPECT_NE(run.status, 0) << words;
  EXPECT_THAT(run.err, testing::HasSubstr(words));
  EXPECT_EQ(std::ranges::count(run.err, '\n'), 1) << run.err;
  return run.err;
}

/// The second column by the first; empty if the query fails.
inline Table query(const std::string& path, const std::string& sql) {
  sqlite3* database = nullptr;
  sqlite3_stmt* statement = nullptr;
  sqlite3_open_v2(path.c_str(), &database, SQLITE_OPEN_READONLY, nullptr);
  sqlite3_prepare_v2(database, sql.c_str(), -1, &statement, nullptr);
  const auto column = [&](int i) {
    const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement, i));
    return std::string(bytes, sqlite3_column_bytes(statement, i));
  };
  Table table;
  while (sqlite3_step(statement) == SQLITE_ROW) table[column(0)] = column(1);
  sqlite3_finalize(statement);
  sqlite3_close(database);
  return table;
}

/// By their z/x/y.png names, from MBTiles or a folder.
inline Table tiles_in(const std::string& path) {
  if (!std::filesystem::is_directory(path)) {
    return query(path,
                 "SELECT printf('%d/%d/%d.png', zoom_level, tile_column,"
                 " (1 << zoom_level) - 1 - tile_row), tile_data FROM tiles");
  }
  Table tiles;
  for (const std::filesystem::directory_entry& entry :
       std::filesystem::recursive_directory_iterator(path)) {
    const std::string name = entry.path().lexically_relative(path);
    if (entry.is_regular_file() && std::isdigit(name[0]) != 0)
      tiles[name] = read_bytes(entry.path());
  }
  return tiles;
}

/// Makes the writes of any process started meanwhile fail, as on a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() { setrlimit(RLIMIT_FSIZE, &before_); }

 private:
  rlimit before_{};
};

}  // namespace knoll::test
