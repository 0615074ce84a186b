// The routes of the real program, read back with libpng, zlib and nlohmann/json.
#include <png.h>
#include <zlib.h>

#include <cstring>
#include <nlohmann/json.hpp>
#include <random>

#include "math/simd.hpp"
#include "server/worlds/inline_id.hpp"
#include "tests/server/expectations.hpp"

namespace knoll::test {
namespace {

using Json = nlohmann::json;

Json parsed(const Reply& reply) {
  EXPECT_EQ(reply.status, 200) << reply.body;
  return Json::parse(reply.body);
}

std::vector<std::uint8_t> rgb_pixels(const std::string& png) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  EXPECT_TRUE(png_image_begin_read_from_memory(&image, png.data(), png.size()));
  EXPECT_EQ(image.format, PNG_FORMAT_RGB);
  std::vector<std::uint8_t> pixels(PNG_IMAGE_SIZE(image));
  EXPECT_TRUE(png_image_finish_read(&image, nullptr, pixels.data(), 0, nullptr));
  return pixels;
}

std::string inflated(std::string bytes, int window_bits) {
  std::string plain(1 << 22, '\0');
  z_stream stream{};
  inflateInit2(&stream, window_bits);
  stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
  stream.avail_in = bytes.size();
  stream.next_out = reinterpret_cast<Bytef*>(plain.data());
  stream.avail_out = plain.size();
  EXPECT_EQ(inflate(&stream, Z_FINISH), Z_STREAM_END);
  plain.resize(stream.total_out);
  inflateEnd(&stream);
  return plain;
}

/// The bits of each sample of an f32 chunk of `hills`.
std::vector<std::uint32_t> chunk(const Server& server, int x, int z, int size) {
  const Reply reply =
      server.get("/worlds/hills/chunks/" + std::to_string(x) + '/' + std::to_string(z) +
                 ".f32?spacing=7.3&size=" + std::to_string(size));
  std::vector<std::uint32_t> bits((size + 1) * (size + 1));
  EXPECT_EQ(reply.body.size(), 4 * bits.size());
  std::memcpy(bits.data(), reply.body.data(), std::min(reply.body.size(), 4 * bits.size()));
  return bits;
}

std::string with_digits(double number) { return Json(number).dump(); }

TEST(Routes, PixelsEqualTheHeightsAtTheirCentres) {
  const Server server;
  const double pixel_m = 2 * 3.14159265358979323846 * 6378137 / (256 << 12);
  Json points = Json::array();
  for (int i = 0; i < 65536; i += 61) {
    const int row = i / 256;
    points.push_back({(3 * 256 + i % 256 + 0.5) * pixel_m, (-256 + row + 0.5) * pixel_m});
  }
  const std::string path = "/worlds/hills/tiles/12/2051/2047.png?seed=42&encoding=";
  const Json heights =
      parsed(server.post("/worlds/hills/height?seed=42&footprint=" + with_digits(pixel_m),
                         Json{{"points", points}}.dump()))["heights"];
  const auto terrarium = rgb_pixels(server.get(path + "terrarium").body);
  const auto mapbox = rgb_pixels(server.get(path + "mapbox").body);
  ASSERT_EQ(heights.size(), points.size());
  for (std::size_t i = 0; i < heights.size(); ++i) {
    const std::uint8_t* a = &terrarium.at(i * 61 * 3);
    const std::uint8_t* b = &mapbox.at(i * 61 * 3);
    ASSERT_NEAR(256.0 * a[0] + a[1] + a[2] / 256.0 - 32768, heights[i], 0.5 / 256 + 1e-9);
    ASSERT_NEAR(0.1 * (65536 * b[0] + 256 * b[1] + b[2]) - 10000, heights[i], 0.05 + 1e-9);
  }
}

TEST(Routes, FourChunksAroundZeroShareEdgesAndEachFourMakeOneOfTwiceTheSize) {
  const Server server;
  const auto middle = chunk(server, 0, 0, 16);
  const auto west = chunk(server, -1, 0, 16);
  const auto north = chunk(server, 0, -1, 16);
  for (int i = 0; i <= 16; ++i) {
    EXPECT_EQ(west[i * 17 + 16], middle[i * 17]);
    EXPECT_EQ(north[16 * 17 + i], middle[i]);
  }
  const auto large = chunk(server, -1, 0, 32);
  EXPECT_NE(large.front(), large.back());
  for (int part = 0; part < 4; ++part) {
    const auto small = chunk(server, part % 2 - 2, part / 2, 16);
    for (int i = 0; i < 17 * 17; ++i) {
      ASSERT_EQ(small[i], large[(part / 2 * 16 + i / 17) * 33 + part % 2 * 16 + i % 17]);
    }
  }
}

TEST(Routes, ARestartOnAnyInstructionSetGivesTheSameBytesAndTag) {
  const Reply first = Server({"--threads", "1"}).get(tile);
  ASSERT_EQ(first.status, 200);
  for (const std::string& simd : math::available_simd()) {
    const Reply again = Server({"--threads", "3"}, {{"KNOLL_SIMD=" + simd}}).get(tile);
    EXPECT_TRUE(again.body == first.body) << simd;
    EXPECT_EQ(again.header("etag"), first.header("etag"));
  }
  EXPECT_TRUE(run_knoll({"get", tile}).out == first.body);
}

TEST(Routes, AHeightIsTheSameByEveryWayOfAsking) {
  const Server server({"--default-world", "hills"});
  const Json point = parsed(server.get("/height?lon=12.5&lat=47&seed=a%20b"));
  EXPECT_EQ(point["seed"], "a b");
  EXPECT_THAT(point["material"].get<std::string>(), testing::AnyOf("grass", "sand", "heath"));
  EXPECT_NEAR(point["z"], -6378137 * std::asinh(std::tan(47 * std::atan(1) / 45)), 1e-6);
  const std::string xz = "x=" + with_digits(point["x"]) + "&z=" + with_digits(point["z"]);
  EXPECT_EQ(parsed(server.get("/worlds/hills/height?seed=a+b&" + xz))["height"], point["height"]);
  EXPECT_NE(parsed(server.get("/height?" + xz))["height"], point["height"]);
  EXPECT_EQ(
      parsed(server.post("/height?seed=a+b", R"({"lonlat": [[0, 0], [12.5, 47]]})"))["heights"][1],
      point["height"]);
  EXPECT_EQ(parsed(server.post("/height?seed=a+b",
                               R"({"LonLat": [["12.5", 47]]} // mine)"))["heights"][0],
            point["height"]);
  EXPECT_EQ(parsed(server.post("/height", R"({"points": []})"))["heights"], Json::array());
  EXPECT_EQ(parsed(server.get("/height?x=1e+09&z=0"))["x"], 1e9);
}

TEST(Routes, EveryListedWorldHasMetadataWhoseLinksWork) {
  const Server server;
  const Json list = parsed(server.get("/worlds"));
  ASSERT_FALSE(list["worlds"].empty());
  for (const Json& entry : list["worlds"]) {
    const Json world = parsed(server.get("/worlds/" + entry["id"].get<std::string>() + "?seed=7"));
    EXPECT_EQ(world["seed"], "7");
    EXPECT_EQ(world["fingerprint"], entry["fingerprint"]);
    EXPECT_LT(world["range"][0], world["range"][1]);
    EXPECT_TRUE(world["view"]["zoom"].is_number());
    for (const auto& [name, link] : world["links"].items()) {
      if (name == "viewer") continue;
      std::string url = link;
      ASSERT_TRUE(url.starts_with(server.url()));
      EXPECT_THAT(url, HasSubstr("seed=7&v=" + world["fingerprint"].get<std::string>()));
      for (std::size_t at = 0; (at = url.find('{')) != std::string::npos;) {
        url.replace(at, url.find('}') + 1 - at, "0");
      }
      const bool needs_place = name == "height" || name == "downstream";
      const Reply reply = server.get(url + (needs_place ? "&x=0&z=0" : ""));
      EXPECT_EQ(reply.status, 200) << url;
      EXPECT_THAT(reply.header("cache-control"), HasSubstr("immutable"));
    }
  }
}

TEST(Routes, APolarPointOnAGlobeIsNamedByItsOwnZ) {
  const Server server;
  const Json polar = parsed(server.get("/height?lon=10&lat=88"));
  const Json again =
      parsed(server.get("/height?x=" + polar["x"].dump() + "&z=" + polar["z"].dump()));
  EXPECT_NEAR(again["height"].get<double>(), polar["height"].get<double>(), 0.01);
}

TEST(Routes, AnInlineIdHoldsItsWorldForAnyServer) {
  const Json made = parsed(Server().post("/worlds", "// flat\n" + flat_world(77)));
  const std::string id = made["id"];
  ASSERT_TRUE(id.starts_with("~1"));
  const std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
  std::string bytes((id.size() - 2) * 6 / 8, '\0');
  for (std::size_t bit = 0; bit < bytes.size() * 8; ++bit) {
    const std::size_t value = digits.find(id[2 + bit / 6]) >> (5 - bit % 6) & 1;
    bytes[bit / 8] = static_cast<char>(bytes[bit / 8] | value << (7 - bit % 8));
  }
  EXPECT_EQ(inflated(bytes, -15), R"({"layers":[{"type":"constant","value":77}]})");
  const Server other;
  EXPECT_EQ(parsed(other.get("/worlds/" + id + "/height?x=5&z=5"))["height"], 77);
  EXPECT_EQ(parsed(other.get("/worlds/%7E" + id.substr(1)))["fingerprint"], made["fingerprint"]);
}

TEST(Routes, InlineWorldsAreBoundedAndCanBeSwitchedOff) {
  const Server server({"--max-id-length", "450", "--compiled-mb", "1", "--max-layers", "20"});
  const std::string bomb = server::encode_inline_id(flat_world(1) + std::string(270'000, ' '));
  expect_problem(server.get("/worlds/" + bomb), 400, "262144 bytes");
  expect_problem(server.get("/worlds/~1AAAA"), 400, "deflate");
  expect_problem(server.get("/worlds/~1A.A"), 400, "base64url");
  expect_problem(server.get("/worlds/~2AAAA"), 400, "~1");
  std::mt19937_64 random(1);
  Json world;
  for (int i = 0; i < 20; ++i) {
    world["layers"].push_back(
        {{"type", "perlin"}, {"seed", std::to_string(random()) + std::to_string(random())}});
  }
  expect_problem(server.post("/worlds", world.dump()), 400, "from a file");
  world["layers"].push_back({{"type", "perlin"}});
  expect_problem(server.post("/worlds", world.dump()), 400, "20 layers");
  Client client = server.connect();
  for (int i = 0; i < 300; ++i) {
    const std::string id = server::encode_inline_id(flat_world(i));
    ASSERT_EQ(parsed(client.get("/worlds/" + id + "/height?x=0&z=0"))["height"], i);
  }
  EXPECT_THAT(server.metric("knoll_compiled_worlds_bytes"),
              testing::AllOf(testing::Gt(1 << 19), testing::Le(1 << 20)));

  const Server closed({"--no-inline-worlds"});
  expect_problem(closed.post("/worlds", flat_world(1)), 403, "switched off");
  expect_problem(closed.get("/worlds/" + server::encode_inline_id(flat_world(1))), 403, "off");
}

TEST(Routes, BadInputIsNamedAndTheConnectionCarriesOn) {
  const Server server({"--max-points", "2", "--max-cost", "3e6"});
  Client client = server.connect();
  expect_problem(client.get(tile + "?sede=1"), 400, R"(did you mean \"seed\")");
  expect_problem(client.get(tile + "?encoding=terarium"), 400, "terrarium");
  expect_problem(client.get(tile + "?seed=1&seed=2"), 400, "repeated");
  expect_problem(client.get(tile + "?seed=%zz"), 400, "bad escape");
  expect_problem(client.get(tile + "?seed=%ff"), 400, "UTF-8");
  expect_problem(client.get("/%c0%af"), 400, "UTF-8");
  expect_problem(client.get("/tiles/25/0/0.png"), 404, "0 to 24");
  expect_problem(client.get("/tiles/1/2/0.png"), 404, "x");
  expect_problem(client.get("/tiles/1/one/0.png"), 400, "whole number");
  expect_problem(client.get("/tiles/0/0/0.jpg"), 404, "png");
  expect_problem(client.get("/tile/0/0/0.png"), 404, "/tiles/{z}/{x}/{y}");
  expect_problem(client.get("/worlds/hils/tiles.json"), 404, R"(did you mean \"hills\")");
  expect_problem(client.get("/height?x=1"), 400, "z: is required");
  expect_problem(client.get("/height?x=nan&z=0"), 400, "x:");
  expect_problem(client.get("/height"), 400, "lon and lat");
  expect_problem(client.get("/worlds/hills/tiles/0/0/0@2x.png?size=1024"), 400, "budget");
  const auto post = [&](const std::string& target, const std::string& body) {
    return client.request("POST", target, {}, body);
  };
  expect_problem(post("/height", R"({"points": [[0,0],[0,0],[0,0]]})"), 400, "limit of 2");
  expect_problem(post("/height", R"({"points": [[0, 2e9]]})"), 400, "/points/0/1");
  expect_problem(post("/height", "{}"), 400, "points or lonlat");
  expect_problem(post("/height", R"({"lonlat": [[0,120]]})"), 400, "/lonlat/0/1");
  expect_problem(post("/height", std::string(900, '[')), 400, "32");
  expect_problem(post("/height", std::string(100'000, ',')), 400, "limit of 2 points");
  expect_problem(post("/worlds", "{\"title\": \"\xff\"}"), 400, "UTF-8");
  const Reply faults = post("/worlds", "{\"layers\": [\n{\"type\": \"perln\"}]}");
  expect_problem(faults, 400, "perlin");
  EXPECT_EQ(Json::parse(faults.body)["errors"][0]["pointer"], "/layers/0/type");
  EXPECT_EQ(Json::parse(faults.body)["errors"][0]["line"], 2);
  const Reply wrong_method = post(tile, "");
  expect_problem(wrong_method, 405, "GET");
  EXPECT_EQ(wrong_method.header("allow"), "GET, HEAD, OPTIONS");
  EXPECT_EQ(client.get("/rays").header("allow"), "POST, OPTIONS");
  EXPECT_EQ(client.get(tile + "?v=1&_=2&key=3&access_token=4").status, 200);
}

TEST(Routes, TextIsGzippedOnlyWhenAcceptedAndHasItsOwnTag) {
  const Server server;
  const Reply plain = server.get("/openapi.json", {"Accept-Encoding: br, gzip;q=0"});
  const Reply packed = server.get("/openapi.json", {"Accept-Encoding: br, GZIP;q=0.5"});
  EXPECT_EQ(plain.header("content-encoding"), "");
  EXPECT_EQ(packed.header("content-encoding"), "gzip");
  EXPECT_EQ(plain.header("vary"), "Accept-Encoding");
  EXPECT_NE(plain.header("etag"), packed.header("etag"));
  EXPECT_TRUE(inflated(packed.body, 31) == plain.body);
  EXPECT_EQ(server.get(tile, {"Accept-Encoding: gzip"}).header("content-encoding"), "");

  const Json paths = parsed(plain)["paths"];
  EXPECT_TRUE(paths["/worlds/{id}/height"].contains("post"));
  EXPECT_TRUE(paths.contains("/tiles/{z}/{x}/{y}.{ext}"));
  EXPECT_TRUE(parsed(server.get("/world.schema.json"))["properties"].contains("layers"));
}

TEST(Routes, DescriptionsAgreeWithTheServer) {
  const Server server;
  const Json paths = parsed(server.get("/openapi.json"))["paths"];
  int lists = 0;
  for (const Json& path : paths) {
    for (const Json& parameter : path.front()["parameters"]) {
      if (parameter["schema"].value("type", Json()) != "array") continue;
      EXPECT_FALSE(parameter.value("explode", true)) << parameter["name"];
      ++lists;
    }
  }
  EXPECT_GT(lists, 4);
  // An alert sees a counter's first rise only if the series was there before.
  const std::string metrics = server.get("/metrics").body;
  for (const std::string name :
       {"render_failures_total", "renders_stopped_total", "region_cache_bytes"}) {
    EXPECT_THAT(metrics, HasSubstr("\nknoll_" + name + " 0\n"));
  }
  EXPECT_THAT(read_bytes(KNOLL_SOURCE_DIR "/docker/alerts.yml"),
              HasSubstr("knoll_render_failures_total"));
}

TEST(Routes, TheBudgetCountsMaterialsGradientsAndSurveys) {
  const Server server({"--max-cost", "1e6"});
  const auto path_of = [](const Json& world) {
    return "/worlds/" + server::encode_inline_id(world.dump());
  };
  Json painted{{"layers", Json::array()}};
  Json gabors;
  for (int i = 0; i < 30; ++i) {
    const Json gabor{{"type", "gabor"}, {"seed", i}, {"frequency", 1e-5}};
    painted["materials"].push_back({{"name", "m"}, {"mask", Json::array({gabor})}});
    gabors["layers"].push_back(gabor);
  }
  expect_problem(server.get(path_of(painted)), 400, "budget");
  EXPECT_EQ(server.get(path_of(gabors) + "/height?x=0&z=0").status, 200);
  gabors["layers"].push_back({{"type", "flood"}});
  expect_problem(server.get(path_of(gabors) + "/height?x=0&z=0"), 400, "budget");
  const std::string chunk = path_of(Json::parse(R"({"layers": [{"type": "roblox"}], "materials": [
      {"name": "a", "mask": [{"type": "slope", "min": 3}]}]})")) +
                            "/chunks/0/0.png?size=150";
  EXPECT_EQ(server.get(chunk).status, 200);
  expect_problem(server.get(chunk + "&encoding=material"), 400, "budget");
}

TEST(Routes, RaysAndSitesOverTheBudgetAreToldTheLimit) {
  const Server server({"--max-octaves", "20"});
  const std::string ray = R"({"rays": [{"from": [0, 0, 0], "to": [9e8, 0, 0]}]})";
  expect_problem(server.post("/rays", ray), 400, "(max_cost); rays are sampled every 0.5 m");
  EXPECT_EQ(server.post("/rays?footprint=1e5", ray).status, 200);
  expect_problem(server.post("/worlds/wilds/sites", R"({"bounds": [0, 0, 1e7, 1e7]})"), 400,
                 "(max_cost); give fewer samples");
  expect_problem(server.post("/sites", R"({"bounds": [0, 0, 9, 9], "mask": [{"type": "perlin",
                     "fractal": {"type": "fbm", "octaves": 21}}]})"),
                 400, "limit of 20 octaves");
}

TEST(Routes, OnlyTheServerLimitsPoints) {
  const Server server;
  for (const char* target :
       {"/random?count=100001", "/signal?count=100001", "/bricks/0/0.json?size=400"}) {
    expect_problem(server.get(target), 400, "limit of 100000");
  }
  EXPECT_EQ(Json::parse(run_knoll({"get", "/random?count=100001"}).out)["values"].size(), 100001);
}

TEST(Routes, RulesForObjectsDoNotCountWhereTheyPlaceNothing) {
  const Server server;
  const std::string path = "/worlds/" + server::encode_inline_id(R"({"layers": [], "objects": [
      {"kind": "a", "count": 70000, "area": [0, 0, 5120, 5120]},
      {"kind": "b", "count": 70000, "area": [0, 0, 5120, 5120]},
      {"kind": "c", "spacing": 0.2, "area": [-5, -5, -1, -1]}]})");
  EXPECT_EQ(parsed(server.get(path + "/objects/900/900.json"))["objects"], Json::array());
  EXPECT_NEAR(parsed(server.get(path + "/objects/1/1.json"))["objects"].size(), 140000.0 / 400, 80);
  expect_problem(server.get(path + "/objects/0/0.json?spacing=20"), 400, "limit of 100000");
}

TEST(Routes, EachFaultyPointIsNamedWithItsLine) {
  const Reply reply =
      Server().post("/height", "{\"Points\": [ // mine\n[0, 0],\n[1, \"a\"],\n[2]]}");
  const Json errors = Json::parse(reply.body)["errors"];
  ASSERT_EQ(errors.size(), 2) << reply.body;
  EXPECT_EQ(errors[0]["pointer"], "/points/1/1");
  EXPECT_EQ(errors[0]["line"], 3);
  EXPECT_EQ(errors[1]["pointer"], "/points/2");
}

TEST(Routes, AccessLogsKeepAClientsTextOnOneLine) {
  const Server server({"--access-log", "json", "--trusted-proxies", "127.0.0.0/8,10.0.0.1"});
  server.get("/healthz?_=\"\xff",
             {"User-Agent: a\"\\b", "X-Forwarded-For: 1.1.1.1, 2.2.2.2, 10.0.0.1"});
  ASSERT_TRUE(eventually([&] { return std::ranges::count(server.out(), '\n') == 2; }));
  const Json line = Json::parse(server.out().substr(server.out().find('\n')));
  EXPECT_EQ(line["target"], "/healthz?_=\"%FF");
  EXPECT_EQ(line["user_agent"], "a\"\\b");
  EXPECT_EQ(line["client"], "2.2.2.2");
  EXPECT_EQ(line["status"], 400);
}

TEST(Routes, AGridThatRunsOnToAPoleIsChargedForItsRowsNearTheEquator) {
  const test::Server server;
  const test::Reply reply = server.get("/worlds/terra/chunks/0/0.f32?size=1024&spacing=200000");
  EXPECT_EQ(reply.status, 400);
  EXPECT_THAT(reply.body, testing::HasSubstr("over the budget"));
}

}  // namespace
}  // namespace knoll::test
