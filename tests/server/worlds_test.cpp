// The catalogue: what it keeps, shares and refuses.
#include <filesystem>
#include <future>

#include "server/worlds/folder.hpp"
#include "server/worlds/inline_id.hpp"
#include "tests/server/expectations.hpp"

namespace knoll::server {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string fault_of(const Config& config, const std::string& layers) {
  try {
    Catalogue(config).make_inline(R"({"layers": [)" + layers + "]}", {});
  } catch (const params::InputError& error) {
    return error.what();
  }
  return "";
}

TEST(Catalogue, AWorldOverTheBudgetIsStillReadOnceAndCompiledOnceASeed) {
  Config config;
  config.compiled_bytes = 1 << 20;
  const Catalogue catalogue(config);
  const std::string id = encode_inline_id(test::large_world());
  EXPECT_EQ(catalogue.find_at_hand(id), nullptr);
  const auto ask = [&] { return std::weak_ptr(catalogue.compile(catalogue.find(id), "7")); };
  auto other = std::async(std::launch::async, ask);
  const std::weak_ptr<const world::World> first = ask();
  ASSERT_FALSE(first.expired());
  EXPECT_EQ(first.lock()->seed(), "7");
  EXPECT_EQ(other.get().lock(), first.lock());
  EXPECT_EQ(ask().lock(), first.lock());
  EXPECT_EQ(&catalogue.compile(catalogue.find(id), "8")->definition(), &first.lock()->definition());
}

TEST(Catalogue, LimitsCountGroupsAndDefaults) {
  Config config;
  config.max_layers = 2;
  config.max_octaves = 2;
  const std::string perlin = R"({"type": "perlin"})";
  EXPECT_EQ(fault_of(config, perlin + ',' + perlin), "");
  EXPECT_THAT(fault_of(config, R"({"type": "group", "layers": [)" + perlin + ',' + perlin + "]}"),
              HasSubstr("holds 3 layers"));
  EXPECT_THAT(fault_of(config,
                       "\n"
                       R"({"type": "perlin", "fractal": {"type": "fbm"}})"),
              HasSubstr("line 2: /layers/0/fractal/octaves: is 6 by default"));
  EXPECT_THAT(fault_of(config, R"({"type": "perlin", "warp": {"mode": "fixed"}})"),
              HasSubstr("is 3 by default"));
  EXPECT_THAT(fault_of(config, R"({"type": "erosion"})"), HasSubstr("limit of 2 octaves"));
  EXPECT_EQ(fault_of(config, R"({"type": "perlin", "fractal": {"type": "fbm", "octaves": 2}})"),
            "");
}

TEST(WorldFolder, SaysOnceThatASecondFileWithOneIdIsSkipped) {
  const test::TempDir files;
  files.write("b.json", test::flat_world(1));
  files.write("b.jsonc", test::flat_world(2));
  const Config config;
  Catalogue catalogue(config);
  WorldFolder folder(files.path(), catalogue);
  EXPECT_THAT(folder.reload(),
              testing::Contains(HasSubstr(R"(skipped "b.jsonc", because "b.json")")));
  EXPECT_THAT(folder.reload(), testing::IsEmpty());
  EXPECT_THAT(catalogue.find("b")->definition().minimal_json(), HasSubstr(R"("value":1)"));
}

TEST(Worlds, TheListIsNeverImmutableAndItsTagFollowsTheFolder) {
  const test::TempDir files;
  const test::Server server({"--worlds", files.path(), "--default-world", "HILLS"});
  const std::string metrics = server.get("/metrics").body;
  const std::string target = "/worlds?v=" + metrics.substr(metrics.find("build=\"") + 7, 16);
  EXPECT_THAT(server.get("/openapi.json" + target.substr(7)).header("cache-control"),
              HasSubstr("immutable"));
  const test::Reply first = server.get(target);
  EXPECT_THAT(first.body, HasSubstr(R"("default":"hills")"));
  EXPECT_EQ(first.header("cache-control"), "public, no-cache");
  const test::HeaderLines known{"If-None-Match: " + first.header("etag")};
  EXPECT_EQ(server.get(target, known).status, 304);
  files.write("new.json", test::flat_world(1));
  EXPECT_TRUE(test::eventually([&] { return server.get(target, known).status == 200; }));
}

TEST(Worlds, TerraIsFeaturedUnlessTheDefaultWorldIsSet) {
  const auto list = [](const test::Server& server) { return server.get("/worlds").body; };
  EXPECT_THAT(list(test::Server()), HasSubstr(R"("default":"planet","featured":"terra")"));
  EXPECT_THAT(list(test::Server({"--default-world", "planet"})),
              HasSubstr(R"("default":"planet","featured":"planet")"));
}

TEST(Worlds, TheSourceKeepsItsCommentsAndItsTagFollowsThem) {
  const test::TempDir files;
  const std::string text = "// Mine.\r\n" + test::flat_world(1);
  files.write("mine.json", text);
  const test::Server server({"--worlds", files.path()});
  const test::Reply first = server.get("/worlds/mine/source");
  EXPECT_EQ(first.body, text);
  const test::HeaderLines known{"If-None-Match: " + first.header("etag")};
  EXPECT_EQ(server.get("/worlds/mine/source", known).status, 304);
  files.write("mine.json", "// Still mine.\n" + test::flat_world(1));
  EXPECT_TRUE(test::eventually(
      [&] { return server.get("/worlds/mine/source", known).body.starts_with("// Still"); }));

  EXPECT_THAT(server.get("/worlds/" + encode_inline_id(test::flat_world(7)) + "/source").body,
              HasSubstr(R"("value":7)"));
  test::expect_problem(test::Server({"--no-inline-worlds"}).get("/worlds/hills/source"), 403,
                       "switched off");
}

TEST(Worlds, TheMetadataListsOnlyTheFieldsThatAWorldHas) {
  const test::Server server;
  const std::string hills = server.get("/worlds/hills").body;
  EXPECT_THAT(hills, HasSubstr(R"({"name":"weight.heath","description":)"));
  EXPECT_THAT(hills, Not(HasSubstr(R"({"name":"flow")")));
  EXPECT_THAT(server.get("/worlds/isle").body, HasSubstr(R"({"name":"flow")"));
}

/// Other tests hold the same behaviour with worlds of their own.
TEST(Worlds, TheReportedOnesAreServedOrRefusedAsTheyShouldBe) {
  const std::string reported = KNOLL_SOURCE_DIR "/../shared/faults";
  if (!std::filesystem::exists(reported)) GTEST_SKIP() << "the reported worlds are absent";
  const test::Server server({"--worlds", reported});
  for (const std::string id : {"two-counted-rules", "small-dense-area"}) {
    EXPECT_EQ(server.get("/worlds/" + id + "/objects/900/900.json").status, 200) << id;
  }
  test::expect_problem(
      server.get("/worlds/uncharged-slope/chunks/0/0.png?size=1024&encoding=material"), 400,
      "budget");
  EXPECT_EQ(server.get("/worlds/many-masks/height?x=0&z=0&seed=1").status, 200);
  EXPECT_GT(server.metric("knoll_compiled_worlds_bytes"), 1e6);
}

TEST(Worlds, OnlyNearNamesAreSuggested) {
  const test::Server server;
  EXPECT_THAT(server.get("/worlds/mountian").body, HasSubstr(R"(did you mean \"mountain\")"));
  for (const char* far : {"/worlds/submarine", "/favicon.ico"}) {
    EXPECT_THAT(server.get(far).body,
                testing::AllOf(HasSubstr("404"), Not(HasSubstr("did you mean"))));
  }
  EXPECT_THAT(test::run_knoll({"serve", "--remarks", "1"}).err, HasSubstr("see --help"));
  EXPECT_THAT(server.post("/worlds", R"({"layers": [{"type": "image"}]})").body,
              testing::AllOf(HasSubstr("image"), Not(HasSubstr("did you mean"))));
  test::expect_problem(server.get("/chunks/%E2%88%921/0.png"), 400, "U+2212");
  test::expect_problem(server.post("/worlds", "{\"sea_level\": \u22125}"), 400, "U+2212");
}

}  // namespace
}  // namespace knoll::server
