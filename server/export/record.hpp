// What an export keeps in its metadata about how it was made, so that a later one can add to it.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "server/export/area.hpp"
#include "server/routes/json.hpp"

namespace knoll::server {

/// All that decides the bytes of a tile.
struct Recipe {
  std::string title;
  /// The world's fingerprint, which also covers the code that draws it. It is empty for an export
  /// of a release that kept no record, and then the other members are only as its metadata shows.
  std::string fingerprint;
  std::string seed;
  Json settings = Json::object();

  bool operator==(const Recipe&) const = default;
};

struct Record {
  Recipe recipe;
  Areas areas;

  Json json() const;
  /// Nothing if `json` is no record.
  static std::optional<Record> from_json(const Json& json);
  /// From keys of TileJSON. Nothing unless they describe a pyramid as knoll does.
  static std::optional<Record> from_metadata(const Json& metadata);

  /// For a message, as in: the world "Hills" (1f0c...) with --seed "7" --format png --zoom 0-4
  std::string describe() const;
};

/// The metadata's key for the record.
inline constexpr const char* record_key = "knoll";

/// An empty object if `text` is not a JSON object of modest depth.
Json read_object(std::string_view text);

}  // namespace knoll::server
