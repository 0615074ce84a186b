#include "server/export/record.hpp"

#include <algorithm>

#include "params/fault.hpp"

namespace knoll::server {
namespace {

/// Turns any fault in a file's JSON into no record.
template <class Read>
std::optional<Record> if_valid(const Read& read) {
  try {
    Record record = read();
    if (!record.areas.empty() && record.recipe.settings.is_object()) return record;
  } catch (const Json::exception&) {
    return std::nullopt;
  } catch (const params::InputError&) {
    return std::nullopt;
  }
  return std::nullopt;
}

/// As it would be typed, but safe to print whatever a file held.
std::string flag_text(const std::string& name, const Json& value) {
  std::string text = "--" + Json(name).dump(-1, ' ', true);
  std::ranges::replace(text, '_', '-');
  if (value != true) text += ' ' + json_text(value);
  std::erase_if(text, [](char c) { return c == '"' || c == '[' || c == ']'; });
  return text;
}

}  // namespace

Json Record::json() const {
  Json list = Json::array();
  for (const Area& area : areas) {
    Json item{{"zooms", area.zooms()}, {"bbox", area.box()}};
    if (area.shard().count > 1) item["shard"] = {area.shard().remainder, area.shard().count};
    list.push_back(std::move(item));
  }
  return {{"title", recipe.title},
          {"fingerprint", recipe.fingerprint},
          {"seed", recipe.seed},
          {"settings", recipe.settings},
          {"areas", list}};
}

std::optional<Record> Record::from_json(const Json& json) {
  return if_valid([&] {
    Record record{{json.at("title"), json.at("fingerprint"), json.at("seed"), json.at("settings")},
                  {}};
    for (const Json& item : json.at("areas")) {
      const auto shard = item.value("shard", std::array<std::uint64_t, 2>{0, 1});
      record.areas.emplace_back(item.at("zooms").get<std::array<int, 2>>(),
                                item.at("bbox").get<Box>(), Shard{shard[0], shard[1]});
    }
    return record;
  });
}

std::optional<Record> Record::from_metadata(const Json& metadata) {
  if (metadata.contains(record_key)) return from_json(metadata[record_key]);
  return if_valid([&] {
    const Json settings{{"format", metadata.at("format")},
                        {"encoding", metadata.at("encoding")},
                        {"size", metadata.at("tileSize")}};
    const Area area({metadata.at("minzoom").get<int>(), metadata.at("maxzoom").get<int>()},
                    metadata.at("bounds").get<Box>());
    return Record{{metadata.at("name"), "", "", settings}, {area}};
  });
}

std::string Record::describe() const {
  std::string text = "the world " + params::quote(recipe.title);
  text += recipe.fingerprint.empty() ? " from an earlier release, with"
                                     : " of fingerprint " + params::quote(recipe.fingerprint) +
                                           " and seed " + params::quote(recipe.seed) + ", with";
  for (const auto& [name, value] : recipe.settings.items()) text += ' ' + flag_text(name, value);
  for (const Area& area : areas) text += (&area == areas.data() ? " " : " and ") + area.flags();
  return text;
}

Json read_object(std::string_view text) {
  constexpr int deepest = 32;  // copying a deeply nested value would overflow the stack
  Json json = Json::parse(
      text, [](int depth, Json::parse_event_t, const Json&) { return depth <= deepest; }, false);
  return json.is_object() ? json : Json::object();
}

}  // namespace knoll::server
