// The server's settings. Each is a flag, a KNOLL_* variable and a key of the configuration file.
#pragma once

#include <chrono>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "params/read.hpp"

namespace knoll::server {

/// The most that the max_points setting can allow.
inline constexpr int most_points = 10'000'000;

/// Every setting, with its default.
std::vector<params::Param> config_keys();

/// config_keys() says what each member means.
struct Config {
  using Duration = std::chrono::milliseconds;

  /// The defaults.
  Config();
  /// `settings` was read against a description that holds config_keys().
  explicit Config(const params::Value& settings);

  std::string host;
  int port;
  int threads;
  int io_threads;
  std::size_t cache_bytes;
  std::string worlds;
  std::string default_world;
  /// The viewer's first page. It is empty if `default_world` was set, which then serves for both.
  std::string featured_world;
  bool inline_worlds;
  std::size_t compiled_bytes;
  std::size_t region_cache_bytes;
  std::string public_url;
  std::vector<std::string> trusted_proxies;
  std::vector<std::string> cors_origins;
  std::vector<std::string> ignored_parameters;
  std::string access_log;

  std::size_t queue_length;
  Duration queue_time;
  double max_cost;
  std::size_t max_connections;
  std::size_t max_buffered_bytes;
  std::size_t max_head_bytes;
  std::size_t max_body_bytes;
  std::size_t max_points;
  params::FileLimits world_file;
  std::size_t max_raster_bytes;
  std::size_t max_layers;
  int max_octaves;
  std::size_t max_id_length;

  Duration head_time;
  Duration body_time;
  Duration idle_time;
  Duration write_time;
  Duration drain_delay;
  Duration drain_time;
};

/// Describes the flag that names a configuration file.
params::Param config_file_flag();

/// A flag beats a variable, which beats the file. `flags` may describe any of the keys, and must
/// describe config_file_flag(). Throws std::runtime_error naming the source of a fault.
Config load_config(const params::Value& flags);

/// The URL with no final slash. Throws params::InputError unless it is http or https with no query.
std::string checked_public_url(std::string_view url);

}  // namespace knoll::server
