// What users stored keeps its meaning. Add lines to replies.txt, and never alter one.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "math/hash.hpp"
#include "tests/support/server.hpp"

namespace knoll::test {
namespace {

const std::string folder = KNOLL_SOURCE_DIR "/tests/compatibility/";

/// Each line is a hash, what it covers ("body", or a JSON pointer into it), and a target.
TEST(Stored, AConfigurationAWorldAndAnIdGiveWhatTheyGave) {
  const Server server({"--config", folder + "knoll.json"});
  std::ifstream pinned(folder + "replies.txt");
  int checked = 0;
  for (std::string hash, part, target; pinned >> hash >> part >> target; ++checked) {
    const Reply reply = server.get(target);
    ASSERT_EQ(reply.status, 200) << target << reply.body;
    const std::string content =
        part == "body"
            ? reply.body
            : nlohmann::json::parse(reply.body).at(nlohmann::json::json_pointer(part)).dump();
    EXPECT_GT(content.size(), 10) << target;
    EXPECT_EQ(fmt::format("{:016x}", math::hash_text(content)), hash) << target;
  }
  EXPECT_GT(checked, 10);
  const auto tiles =
      nlohmann::json::parse(server.get("/worlds/stored/tiles.json").body).at("tiles");
  EXPECT_TRUE(tiles.at(0).get<std::string>().starts_with("https://maps.example.com/terrain/"));
}

}  // namespace
}  // namespace knoll::test
