#include "server/export/folder_state.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <cstdlib>
#include <utility>

#include "formats/little_endian.hpp"
#include "math/hash.hpp"

namespace knoll::server {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t sum_bytes = 8;

std::string sum_of(std::string_view bytes) {
  std::string sum;
  formats::append<std::uint64_t>(sum, math::hash_text(bytes));
  return sum;
}

std::vector<fs::path> files_in(const fs::path& folder) {
  std::error_code missing;
  return {fs::directory_iterator(folder, missing), fs::directory_iterator()};
}

}  // namespace

StartedJob::StartedJob(fs::path path, Record record)
    : path_(std::move(path)), record_(std::move(record)) {
  for (const fs::path& file : files_in(path_.parent_path())) {
    const std::string kind = file.extension();
    if (file.stem() != path_.filename() || !kind.starts_with(".sums-")) continue;
    const std::uint64_t count = std::strtoull(&kind[kind.rfind('-') + 1], nullptr, 10);
    if (count > 0) shard_counts_.insert(count);
  }
}

std::vector<StartedJob> StartedJob::list(const fs::path& folder) {
  std::vector<StartedJob> jobs;
  for (const fs::path& file : files_in(folder / state_folder_name)) {
    if (!file.filename().string().starts_with("job-") || file.has_extension()) continue;
    auto record = Record::from_json(read_object(read_whole_file(file).value_or("")));
    if (record) jobs.push_back({file, std::move(*record)});
  }
  return jobs;
}

StartedJob StartedJob::start(const fs::path& folder, const Recipe& recipe, const Area& area) {
  Record record{recipe, {area}};
  const std::string text = json_text(record.json());
  fs::path path = folder / state_folder_name / fmt::format("job-{:016x}", math::hash_text(text));
  fs::create_directories(path.parent_path());
  // Replacing the file would cut it off from the locks of the shards that are running.
  if (read_whole_file(path) != text) {
    write_whole_file(path, text);
    Descriptor(path, O_WRONLY).sync();
  }
  return {std::move(path), std::move(record)};
}

bool StartedJob::is_running() const { return !Descriptor(path_, O_RDWR).try_lock(); }

bool StartedJob::wrote(const grid::TileAddress& tile, std::string_view bytes) const {
  const auto number = area().pyramid().number_of(tile);
  if (!number) return false;
  const std::string sum = sum_of(bytes);
  for (const std::uint64_t count : shard_counts_) {
    try {
      const Descriptor sums(sums_path({*number % count, count}), O_RDONLY);
      if (sums.read_at(*number / count * sum_bytes, sum_bytes) == sum) return true;
    } catch (const std::system_error& error) {
      if (error.code() != std::errc::no_such_file_or_directory) throw;
    }
  }
  return false;
}

void StartedJob::note(const Descriptor& sums, const Shard& shard, const grid::TileAddress& tile,
                      std::string_view bytes) const {
  if (const auto number = area().pyramid().number_of(tile)) {
    sums.write_at(*number / shard.count * sum_bytes, sum_of(bytes));
  }
}

bool StartedJob::mark_done(const Shard& shard) const {
  write_whole_file(shard_path("done", shard), "");
  for (std::uint64_t other = 0; other < shard.count; ++other) {
    if (!fs::exists(shard_path("done", {other, shard.count}))) return false;
  }
  return true;
}

void StartedJob::remove() const {
  for (const fs::path& file : files_in(path_.parent_path())) {
    if (file.stem() == path_.filename()) fs::remove(file);
  }
  std::error_code not_empty;
  fs::remove(path_.parent_path(), not_empty);
}

fs::path StartedJob::shard_path(const char* kind, const Shard& shard) const {
  return fmt::format("{}.{}-{}-of-{}", path_.string(), kind, shard.remainder, shard.count);
}

}  // namespace knoll::server
