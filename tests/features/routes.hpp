// Game terrain is tested through its routes, run in this process.
#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "server/render/local_client.hpp"

namespace knoll::test {

using Json = nlohmann::json;
using testing::HasSubstr;

inline const server::LocalClient& client() {
  static const server::LocalClient shared;
  return shared;
}

inline Json get(const std::string& target) { return Json::parse(client().get(target).body); }

inline Json post(const std::string& target, const Json& body) {
  return Json::parse(client().post(target, body.dump()).body);
}

/// The path of an inline world.
inline std::string world_of(const std::string& file) {
  return "/worlds/" + post("/worlds", Json::parse(file))["id"].get<std::string>();
}

inline std::string chunk(int x, int z) { return '/' + std::to_string(x) + '/' + std::to_string(z); }

/// The status and detail of a refusal; a body makes it a POST.
inline std::string refusal(const std::string& target, const std::string& body = {}) {
  try {
    body.empty() ? client().get(target) : client().post(target, body);
  } catch (const server::Problem& problem) {
    return std::to_string(problem.status()) + ' ' + problem.what();
  }
  return "accepted";
}

}  // namespace knoll::test
