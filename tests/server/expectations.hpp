// What several of the server's tests ask for.
#pragma once

#include <gmock/gmock.h>

#include <string>

#include "tests/support/server.hpp"

namespace knoll::test {

using testing::HasSubstr;
using testing::Not;

inline const std::string tile = "/worlds/hills/tiles/12/2048/2048.png";

inline std::string flat_world(int height) {
  return R"({"layers": [{"type": "constant", "value": )" + std::to_string(height) + "}]}";
}

/// 64 layers of 16 masks: a short inline id, and megabytes once it is read.
inline std::string large_world() {
  std::string masks;
  for (int i = 0; i < 16; ++i) {
    masks += std::string(i > 0 ? "," : "") + R"({"type": "perlin", "min": 0, "seed": )" +
             std::to_string(i) + "}";
  }
  std::string layers;
  for (int i = 0; i < 64; ++i)
    layers += std::string(i > 0 ? "," : "") + R"({"type": "perlin", "mask": [)" + masks + "]}";
  return R"({"layers": [)" + layers + "]}";
}

inline void expect_problem(const Reply& reply, int status, const std::string& words) {
  EXPECT_EQ(reply.status, status) << reply.body;
  EXPECT_EQ(reply.header("content-type"), "application/problem+json") << words;
  EXPECT_EQ(reply.header("cache-control"), "no-store");
  EXPECT_EQ(reply.header("access-control-allow-origin"), "*");
  EXPECT_THAT(reply.body, HasSubstr(words));
}

}  // namespace knoll::test
