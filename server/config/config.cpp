#include "server/config/config.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/url/parse.hpp>
#include <boost/url/url_view.hpp>
#include <cctype>
#include <cstdlib>
#include <filesystem>

#include "params/file.hpp"
#include "world/bundled.hpp"

namespace knoll::server {
namespace {

using params::integer;
using params::Param;
using params::text;
using params::Value;

constexpr std::size_t kib = 1024;
constexpr std::size_t mib = kib * kib;
constexpr const char* showpiece_id = "terra";

Param names(std::string name, std::string help) {
  return params::list(std::move(name), text("", 256, ""), 0, 256, std::move(help));
}

Param seconds(std::string name, std::string fallback, std::string help) {
  return params::number(std::move(name), 0.05, 86400, std::move(help))
      .in("s")
      .otherwise(std::move(fallback));
}

std::vector<Param> service_keys() {
  return {
      text("host", 255,
           "Address to listen on; 0.0.0.0 or :: for all. `localhost` is 127.0.0.1 and ::1.")
          .otherwise("localhost"),
      integer("port", 0, 65535, "Port to listen on; 0 takes a free one.").otherwise("8080"),
      integer("threads", 0, 1024, "Render threads; 0 is one for each usable CPU.").otherwise("0"),
      integer("io_threads", 0, 256, "Network threads; 0 is one for every four usable CPUs.")
          .otherwise("0"),
      integer("cache_mb", 0, 1 << 24, "Memory for finished replies; 0 is off.")
          .in("MiB")
          .otherwise("512"),
      text("worlds", 4096, "A folder of world files, served beside the bundled ones and watched."),
      text("default_world", 255,
           "The world served without a /worlds/{id} prefix. If it is set, the viewer opens on it "
           "in place of `terra`.")
          .otherwise(std::string(world::default_world_id)),
      params::flag("inline_worlds",
                   "Serve POST /worlds, ids that start with ~, and the source of each world, "
                   "comments included.")
          .otherwise("true"),
      integer("compiled_mb", 1, 1 << 16, "Memory for inline worlds and worlds compiled for a seed.")
          .in("MiB")
          .otherwise("16"),
      integer("region_cache_mb", 0, 1 << 24,
              "Memory for the rivers and climates that are kept between requests.")
          .in("MiB")
          .otherwise("256"),
      text("public_url", 2048, "The base of advertised URLs, as in https://example.com/terrain."),
      names("trusted_proxies", "Addresses or CIDR ranges whose forwarded headers are believed."),
      names("cors_origins", "Origins whose pages may read replies; * is any.").otherwise("*"),
      names("ignored_parameters", "Query parameters that clients add, beside v.")
          .otherwise("_,key,access_token,api_key,apikey,token,extensions"),
      params::choice("access_log", {"off", "text", "json"}, "One line a request, on stdout.")
          .otherwise("off"),
  };
}

std::vector<Param> limit_keys() {
  return {
      integer("queue_length", 0, 1e6, "Renders that may wait for a thread.").otherwise("1024"),
      seconds("queue_seconds", "10", "How long a render may wait for a thread."),
      params::number("max_cost", 1, 1e15, "Work for one request, in octaves times samples.")
          .otherwise("2e9"),
      integer("max_connections", 1, 1e7, "Open connections; more wait to be accepted.")
          .otherwise("10000"),
      integer("max_buffered_mb", 1, 1 << 20, "All request bodies and unsent replies together.")
          .in("MiB")
          .otherwise("256"),
      integer("max_head_kb", 1, 60, "A request's line and headers.").in("KiB").otherwise("16"),
      integer("max_body_kb", 1, 1 << 20, "A request's body.").in("KiB").otherwise("4096"),
      integer("max_points", 1, most_points, "Points or values in one request.").otherwise("100000"),
      integer("max_world_kb", 1, 16384, "A world file, also once inflated from an id.")
          .in("KiB")
          .otherwise("256"),
      integer("max_raster_mb", 1, 1 << 20, "A raster file, once it is decoded.")
          .in("MiB")
          .otherwise("1024"),
      integer("max_depth", 4, 256, "Levels of nesting in JSON.").otherwise("32"),
      integer("max_layers", 1, 64, "Layers in a world, with those in groups.").otherwise("64"),
      integer("max_octaves", 1, 32, "Octaves in a fractal, warp or erosion.").otherwise("32"),
      integer("max_id_length", 16, 60000, "Characters in an inline id.").otherwise("6000"),
      seconds("head_seconds", "10", "Time to send a request's head."),
      seconds("body_seconds", "30", "Time to send a request's body."),
      seconds("idle_seconds", "75", "Time between requests on a connection."),
      seconds("write_seconds", "30", "Time for which a client may read none of its reply."),
      params::number("drain_delay_seconds", 0, 3600,
                     "Time after SIGTERM for which new connections are still served.")
          .in("s")
          .otherwise("0"),
      seconds("drain_seconds", "8", "Time after that for accepted requests to finish."),
  };
}

/// Whether a path can be appended to `text`: http or https, a host, and no user, query or fragment.
bool is_base_url(std::string_view text) {
  const auto url = boost::urls::parse_uri(text);
  return url && (url->scheme() == "http" || url->scheme() == "https") &&
         !url->encoded_host().empty() && !url->has_userinfo() && !url->has_query() &&
         !url->has_fragment();
}

Param description() { return params::object("config", config_keys(), ""); }

std::size_t count(const Value& value) { return static_cast<std::size_t>(value.integer()); }

int small(const Value& value) { return static_cast<int>(value.integer()); }

Config::Duration duration(const Value& value) {
  return Config::Duration(static_cast<std::int64_t>(value.number() * 1000));
}

std::vector<std::string> texts(const Value& list) {
  std::vector<std::string> result;
  result.reserve(list.items.size());
  for (const Value& item : list.items) result.push_back(item.text);
  return result;
}

std::string variable_name(const std::string& key) {
  std::string name = "KNOLL_" + key;
  for (char& c : name) c = static_cast<char>(std::toupper(static_cast<unsigned char>(c)));
  return name;
}

/// An empty variable counts as unset.
std::string variable(const std::string& key) {
  const char* value = std::getenv(variable_name(key).c_str());
  return value != nullptr ? value : "";
}

Value read_config_file(const std::string& path) {
  try {
    Value file = params::read_file(params::read_whole_file(path, 256 * kib), description());
    Value& worlds = *std::ranges::find(file.items, "worlds", &Value::name);
    if (!worlds.text.empty()) worlds.text = std::filesystem::path(path).parent_path() / worlds.text;
    return file;
  } catch (const params::InputError& error) {
    throw std::runtime_error(describe_faults(error, path));
  }
}

Value read_variable(const std::string& key, const std::string& value) {
  try {
    const params::Setting setting{key, value};
    return params::read_settings({&setting, 1}, description())[key];
  } catch (const params::InputError& error) {
    throw std::runtime_error(variable_name(key) + ": " + error.faults().front().cause);
  }
}

}  // namespace

std::vector<Param> config_keys() { return params::joined(service_keys(), limit_keys()); }

Config::Config() : Config(params::read_settings({}, description())) {}

Config::Config(const Value& settings)
    : host(settings["host"].text),
      port(small(settings["port"])),
      threads(small(settings["threads"])),
      io_threads(small(settings["io_threads"])),
      cache_bytes(count(settings["cache_mb"]) * mib),
      worlds(settings["worlds"].text),
      default_world(settings["default_world"].text),
      featured_world(settings["default_world"].given ? "" : showpiece_id),
      inline_worlds(settings["inline_worlds"].flag()),
      compiled_bytes(count(settings["compiled_mb"]) * mib),
      region_cache_bytes(count(settings["region_cache_mb"]) * mib),
      public_url(checked_public_url(settings["public_url"].text)),
      trusted_proxies(texts(settings["trusted_proxies"])),
      cors_origins(texts(settings["cors_origins"])),
      ignored_parameters(texts(settings["ignored_parameters"])),
      access_log(settings["access_log"].text),
      queue_length(count(settings["queue_length"])),
      queue_time(duration(settings["queue_seconds"])),
      max_cost(settings["max_cost"].number()),
      max_connections(count(settings["max_connections"])),
      max_buffered_bytes(count(settings["max_buffered_mb"]) * mib),
      max_head_bytes(count(settings["max_head_kb"]) * kib),
      max_body_bytes(count(settings["max_body_kb"]) * kib),
      max_points(count(settings["max_points"])),
      world_file{count(settings["max_world_kb"]) * kib, small(settings["max_depth"])},
      max_raster_bytes(count(settings["max_raster_mb"]) * mib),
      max_layers(count(settings["max_layers"])),
      max_octaves(small(settings["max_octaves"])),
      max_id_length(count(settings["max_id_length"])),
      head_time(duration(settings["head_seconds"])),
      body_time(duration(settings["body_seconds"])),
      idle_time(duration(settings["idle_seconds"])),
      write_time(duration(settings["write_seconds"])),
      drain_delay(duration(settings["drain_delay_seconds"])),
      drain_time(duration(settings["drain_seconds"])) {}

Param config_file_flag() {
  return text("config", 4096, "A JSON file of settings. Flags and KNOLL_* variables override it.");
}

Config load_config(const Value& flags) {
  const std::string path = flags["config"].given ? flags["config"].text : variable("config");
  Value settings = path.empty() ? params::read_settings({}, description()) : read_config_file(path);
  for (Value& setting : settings.items) {
    if (const Value* flag = flags.find(setting.name); flag != nullptr && flag->given) {
      setting = *flag;
    } else if (const std::string value = variable(setting.name); !value.empty()) {
      setting = read_variable(setting.name, value);
    }
  }
  return Config(settings);
}

std::string checked_public_url(std::string_view url) {
  if (!url.empty() && !is_base_url(url)) {
    throw params::InputError("public_url",
                             fmt::format("{} is not an http or https URL with no query, such as "
                                         "https://example.com/terrain",
                                         params::quote(url)));
  }
  while (url.ends_with('/')) url.remove_suffix(1);
  return std::string(url);
}

}  // namespace knoll::server
