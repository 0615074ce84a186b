// The real program under overload, signals, edits and mistaken commands.
#include <fcntl.h>
#include <sys/ptrace.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <thread>

#include "server/worlds/inline_id.hpp"
#include "tests/server/expectations.hpp"

namespace knoll::test {
namespace {

/// A server with one render thread, which occupy() keeps busy for longer than any test lasts.
class Saturated : public testing::Test {
 protected:
  void start(Arguments flags) {
    std::string layers;
    for (int i = 0; i < 64; ++i) {
      layers += std::string(i > 0 ? "," : "") + R"({"type": "perlin", "rotation": 10, "seed": )" +
                std::to_string(i) + R"(, "fractal": {"type": "fbm", "octaves": 32,
                "lacunarity": 1.1}})";
    }
    folder.write("costly.json", R"({"layers": [)" + layers + "]}");
    flags.insert(flags.end(), {"--threads", "1", "--worlds", folder.path(), "--max-cost", "1e15"});
    server = std::make_unique<Server>(flags);
  }

  Client ask(const std::string& target) {
    Client client = server->connect();
    client.send_request("GET", target);
    return client;
  }

  Client occupy(const std::string& target = "tiles/0/0/0@2x.f32?size=1024&footprint=0") {
    const double before = server->metric("knoll_renders_total");
    Client client = ask("/worlds/costly/" + target);
    await("knoll_renders_total", before + 1);
    return client;
  }

  void await(const std::string& series, double value) {
    EXPECT_TRUE(eventually([&] { return server->metric(series) == value; })) << series;
  }

  void TearDown() override { server->abandon(); }

  const std::string brief = "chunks/0/0.f32?size=200";
  TempDir folder;
  std::unique_ptr<Server> server;
};

TEST_F(Saturated, HitsAndProbesAnswerWhileTheQueueFillsAndThenSheds) {
  start({"--queue-length", "2"});
  const std::string etag = server->get(tile).header("etag");
  const Client busy = occupy();
  const Client first = ask(tile + "?seed=1");
  const Client second = ask(tile + "?seed=2");
  await("knoll_queue_length", 2);
  const Reply shed = server->get(tile + "?seed=3");
  expect_problem(shed, 503, "queue_length");
  EXPECT_EQ(shed.header("retry-after"), "1");
  EXPECT_EQ(server->get(tile).status, 200);
  EXPECT_EQ(server->get(tile, {"If-None-Match: " + etag}).status, 304);
  for (const char* path : {"/healthz", "/readyz", "/worlds"}) {
    EXPECT_EQ(server->get(path).status, 200);
  }
  EXPECT_FALSE(busy.is_readable() || first.is_readable() || second.is_readable());
}

TEST_F(Saturated, AClientsOwnWorldIsCompiledOnThePoolAndOnlyOnce) {
  start({});
  const auto target_of = [](int height) {
    return "/worlds/" + server::encode_inline_id(flat_world(height)) + "/tiles/0/0/0.png";
  };
  const std::string etag = server->get(target_of(1)).header("etag");
  const double compiled_bytes = server->metric("knoll_compiled_worlds_bytes");
  const Client busy = occupy();
  const Client first = ask(target_of(2));
  const Client same = ask(target_of(2));
  const Client reseeded = ask(target_of(1) + "?seed=5");
  await("knoll_cache_misses_total", 5);
  EXPECT_EQ(server->metric("knoll_queue_length"), 2);
  EXPECT_EQ(server->metric("knoll_compiled_worlds_bytes"), compiled_bytes);
  EXPECT_EQ(server->get(target_of(1), {"If-None-Match: " + etag}).status, 304);
}

TEST_F(Saturated, HitsNeedNoThreadOnceTheirWorldHasBeenForgotten) {
  start({"--compiled-mb", "1", "--queue-seconds", "100"});
  const auto target_of = [](int height) {
    return "/worlds/" + server::encode_inline_id(flat_world(height)) +
           "/chunks/0/0.f32?size=1&seed=9";
  };
  const Reply first = server->get(target_of(0));
  Client client = server->connect();
  for (int height = 1; height < 300; ++height) ASSERT_EQ(client.get(target_of(height)).status, 200);
  const std::string elsewhere = Server().get(target_of(1000)).header("etag");
  const Client busy = occupy();
  EXPECT_EQ(server->get(target_of(0)).header("cache-status"), "knoll; hit");
  EXPECT_EQ(server->get(target_of(0), {"If-None-Match: " + first.header("etag")}).status, 304);
  EXPECT_EQ(server->get(target_of(1000), {"If-None-Match: " + elsewhere}).status, 304);
  EXPECT_FALSE(busy.is_readable());
}

TEST_F(Saturated, AFileIsNotCompiledForANewSeedUntilAThreadIsFree) {
  folder.write("large.json", large_world());
  start({});
  const Client busy = occupy();
  const Client waiting = ask("/worlds/large/height?x=0&z=0&seed=5");
  await("knoll_queue_length", 1);
  EXPECT_EQ(server->metric("knoll_compiled_worlds_bytes"), 0);
  expect_problem(server->get("/worlds/hills/tiles/1/2/0.png?seed=6"), 404, "0 to 1");
}

TEST_F(Saturated, ARenderStopsOnlyWhenItsLastClientLeaves) {
  start({});
  const std::string target = "tiles/0/0/0@2x.f32?size=1024&footprint=0";
  {
    std::optional<Client> first = occupy(target);
    const Client second = ask("/worlds/costly/" + target);
    await("knoll_cache_misses_total", 2);
    first.reset();
    await(R"(knoll_requests_total{route="/tiles/{z}/{x}/{y}@2x.{ext}",status="499"})", 1);
    EXPECT_EQ(server->metric("knoll_renders_running"), 1);
    EXPECT_EQ(server->metric("knoll_renders_stopped_total"), 0);
  }
  await("knoll_renders_stopped_total", 1);
  EXPECT_EQ(server->metric("knoll_cache_entries"), 0);
  EXPECT_EQ(server->metric("knoll_render_failures_total"), 0);
  EXPECT_EQ(server->get(tile).status, 200);
}

TEST_F(Saturated, ARequestThatWaitsTooLongIsShed) {
  start({"--queue-seconds", "0.1"});
  const Client busy = occupy();
  expect_problem(server->get(tile), 503, "queue_seconds");
}

TEST_F(Saturated, QueuedWorkIsDroppedWhenItsLastClientLeaves) {
  start({});
  const Client busy = occupy();
  Client first = ask(tile);
  {
    const Client second = ask(tile);
    await("knoll_cache_misses_total", 3);
    first.end_input();
    EXPECT_EQ(first.drain(), "");
    EXPECT_EQ(server->metric("knoll_queue_length"), 1);
  }
  await("knoll_renders_cancelled_total", 1);
  EXPECT_EQ(server->metric("knoll_queue_length"), 0);
}

TEST_F(Saturated, ARunningRenderOutlastsDeadlinesAndIsSentAndCached) {
  start({"--idle-seconds", "0.05", "--write-seconds", "0.05"});
  Client client = ask("/worlds/costly/" + brief);
  client.end_input();
  EXPECT_EQ(client.receive().body.size(), 201 * 201 * 4);
  EXPECT_EQ(server->get("/worlds/costly/" + brief).header("cache-status"), "knoll; hit");
}

TEST_F(Saturated, AViewersBurstIsQueuedAndNotShed) {
  start({"--queue-seconds", "100"});
  std::vector<Client> clients;
  clients.reserve(200);
  for (int x = 0; x < 200; ++x) {
    clients.push_back(ask("/worlds/hills/tiles/8/" + std::to_string(x) + "/0.png"));
  }
  for (Client& client : clients) EXPECT_EQ(client.receive().status, 200);
}

TEST_F(Saturated, SigtermFinishesAcceptedRequests) {
  start({"--drain-seconds", "100", "--queue-seconds", "100"});
  Client running = occupy(brief);
  Client queued = ask(tile);
  Client unfinished = server->connect();
  unfinished.send("GET /healthz HTTP/1.1\r\n");
  server->signal(SIGTERM);
  EXPECT_TRUE(eventually([&] { return server->get("/readyz").status == 503; }));
  EXPECT_TRUE(eventually([&] { return server->get("/worlds").status == 503; }));
  EXPECT_EQ(running.receive().status, 200);
  EXPECT_EQ(queued.receive().status, 200);
  unfinished.send("Host: a\r\n\r\n");
  EXPECT_EQ(unfinished.receive().header("connection"), "close");
  EXPECT_EQ(server->wait(), 0);
}

TEST_F(Saturated, DrainingHasADeadline) {
  start({"--drain-seconds", "0.1"});
  Client busy = occupy();
  server->signal(SIGTERM);
  EXPECT_EQ(server->wait(), 0);
  EXPECT_EQ(busy.receive().status, 0);
}

TEST(Operation, SigtermWaitsForANetworkThreadThatIsHeldUp) {
  Server server({"--drain-seconds", "100", "--io-threads", "1"});
  int held = 0;
  ASSERT_TRUE(eventually([&] {
    const std::string tasks = "/proc/" + std::to_string(server.pid()) + "/task";
    for (const auto& task : std::filesystem::directory_iterator(tasks)) {
      std::string name;
      std::ifstream(task.path() / "comm") >> name;
      if (name == "knoll-io") held = std::stoi(task.path().filename());
    }
    return held != 0;
  }));
  if (ptrace(PTRACE_SEIZE, held, nullptr, nullptr) != 0) GTEST_SKIP() << "ptrace is not allowed";
  ptrace(PTRACE_INTERRUPT, held, nullptr, nullptr);
  waitpid(held, nullptr, __WALL);
  Client accepted = server.connect();
  accepted.send_request("GET", tile);
  server.signal(SIGTERM);
  std::this_thread::sleep_for(std::chrono::milliseconds(400));
  if (ptrace(PTRACE_DETACH, held, nullptr, nullptr) != 0) waitpid(held, nullptr, __WALL);
  EXPECT_EQ(accepted.receive().status, 200);
  EXPECT_EQ(server.wait(), 0);
}

TEST(Operation, DuringTheDrainDelayOnlyReadinessFails) {
  const Server server({"--drain-delay-seconds", "100"});
  server.signal(SIGTERM);
  EXPECT_TRUE(eventually([&] { return server.get("/readyz").status == 503; }));
  EXPECT_EQ(server.get(tile).status, 200);
}

TEST(Operation, WorldFilesAreReloadedAndABrokenOneKeepsItsLastGoodVersion) {
  const TempDir folder;
  folder.write("my world.json", flat_world(1));
  folder.write("bad.json", "{");
  folder.write(".#my world.json", "{");
  const Server server({"--worlds", folder.path()});
  const std::string target = "/worlds/my%20world/height?x=0&z=0";
  const auto becomes = [&](const std::string& path, const std::string& words) {
    return eventually([&] { return server.get(path).body.find(words) != std::string::npos; });
  };
  const Reply first = server.get(target);
  EXPECT_THAT(first.body, HasSubstr("\"height\":1,"));
  expect_problem(server.get("/worlds/bad"), 404, "has faults");

  folder.write("my world.json", flat_world(2).substr(0, 20));
  EXPECT_TRUE(eventually([&] { return server.err().find("last good") != std::string::npos; }));
  EXPECT_THAT(server.err(), HasSubstr("my world.json:1"));
  EXPECT_EQ(server.metric("knoll_broken_world_files"), 2);
  EXPECT_EQ(server.get(target, {"If-None-Match: " + first.header("etag")}).status, 304);

  folder.write("my world.json", flat_world(2));
  EXPECT_TRUE(becomes(target, "\"height\":2,"));
  EXPECT_EQ(server.get(target, {"If-None-Match: " + first.header("etag")}).status, 200);

  folder.write("hills.json", flat_world(3));
  EXPECT_TRUE(becomes("/worlds/hills/height?x=0&z=0", "\"height\":3,"));
  std::filesystem::remove(folder / "hills.json");
  std::filesystem::remove(folder / "my world.json");
  EXPECT_TRUE(becomes(target, "unknown world"));
  EXPECT_TRUE(becomes("/worlds/hills", "perlin"));
}

TEST(Operation, AStalledLogPipeStallsNeitherServingNorStopping) {
  const TempDir folder;
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  const int pipe = open((folder / "pipe").c_str(), O_RDWR | O_CLOEXEC);
  Process process({"serve", "--port", "0", "--access-log", "text"},
                  {.stdout_path = folder / "pipe"});
  std::string line(256, '\0');
  ASSERT_GT(read(pipe, line.data(), line.size()), 0);
  Client client(announced_port(line));
  for (int batch = 0; batch < 100; ++batch) {
    for (int i = 0; i < 100; ++i) client.send_request("GET", "/healthz");
    for (int i = 0; i < 100; ++i) ASSERT_EQ(client.receive().status, 200);
  }
  EXPECT_THAT(client.get("/metrics").body,
              testing::ContainsRegex("\nknoll_log_lines_dropped_total [1-9]"));
  process.signal(SIGTERM);
  EXPECT_EQ(process.wait(), 0);
  close(pipe);
}

TEST(Commands, AFlagBeatsAVariableWhichBeatsTheFile) {
  const TempDir folder;
  folder.write("lands/flat.json", flat_world(4));
  const std::string config = folder.write("knoll.json",
                                          "\xEF\xBB\xBF// mine\r\n"
                                          R"({"Threads": "3",
      "io_threads": 3.0, "cache_mb": 3, "worlds": "lands", "default_world": "flat"})");
  const Server server({"--threads", "1"},
                      {{"KNOLL_CONFIG=" + config, "KNOLL_THREADS=2", "KNOLL_IO_THREADS=2"}});
  EXPECT_EQ(server.metric("knoll_render_threads"), 1);
  EXPECT_EQ(server.metric("knoll_io_threads"), 2);
  EXPECT_EQ(server.metric("knoll_cache_budget_bytes"), 3 << 20);
  EXPECT_THAT(server.get("/height?x=0&z=0").body, HasSubstr("\"height\":4,"));
  EXPECT_EQ(Server({"--config", KNOLL_SOURCE_DIR "/config/knoll.json"}).get(tile).status, 200);
}

TEST(Commands, AMistakeGivesOneLineAndAFailingStatus) {
  const TempDir folder;
  const Server taken;
  const auto expect_failure = [](const Arguments& arguments, const std::string& words,
                                 const Launch& launch = {}) {
    const test::Run run = run_knoll(arguments, launch);
    EXPECT_THAT(run.status, testing::AnyOf(1, 2));
    EXPECT_THAT(run.err, HasSubstr(words));
    EXPECT_EQ(std::ranges::count(run.err, '\n'), 1) << run.err;
    EXPECT_EQ(run.out, "");
  };
  expect_failure({"serv"}, "did you mean serve?");
  expect_failure({"serve", "--prot", "1"}, "did you mean --port?");
  expect_failure({"serve", "--port", "70000"}, "--port: ");
  expect_failure({"serve", "--port"}, "--port");
  expect_failure({"serve", "--port", std::to_string(taken.port())}, "already in use");
  expect_failure({"serve", "--worlds", folder / "none"}, "not a folder");
  expect_failure({"serve", "--default-world", "hils"}, "\"hills\"");
  expect_failure({"serve", "--public-url", "example.com"}, "https://");
  expect_failure({"serve", "--trusted-proxies", "10.0.0.0/33"}, "10.0.0.0/8");
  expect_failure({"serve", "--config", folder / "none"}, "No such file");
  expect_failure({"serve", "--config", folder.write("a.json", "{\n\"prot\": 1}")}, "a.json:2");
  expect_failure({"serve"}, "KNOLL_CACHE_MB", {{"KNOLL_CACHE_MB=lots"}});
  expect_failure({"--version"}, "KNOLL_SIMD", {{"KNOLL_SIMD=mmx"}});
  expect_failure({"get"}, "ROUTE");
  expect_failure({"get", "/tiles/30/0/0.png"}, "0 to 24");
  expect_failure({"get", tile, "-o", folder / "none/a.png"}, "No such file");
  expect_failure({"get", tile}, "No space", {.stdout_path = "/dev/full"});
  expect_failure({"reference", "config"}, "No space", {.stdout_path = "/dev/full"});
}

TEST(Commands, GetAndCheckWorkOnFiles) {
  const TempDir folder;
  const std::string good = folder.write("good.json", flat_world(5));
  const std::string bad = folder.write("bad.json", "{\"layers\": [],\n\"sead\": 1,\n\"range\": 4}");
  EXPECT_EQ(run_knoll({"check", good}).status, 0);
  const test::Run checked = run_knoll({"check", bad, good});
  EXPECT_EQ(checked.status, 1);
  EXPECT_THAT(checked.err, HasSubstr("bad.json:2: /sead: "));
  EXPECT_THAT(checked.err, HasSubstr("bad.json:3: /range: "));
  const std::string two =
      folder.write("two.json", R"({"layers": [{"type": "perlin"}, {"type": "perlin"}]})");
  EXPECT_THAT(run_knoll({"check", two}, {{"KNOLL_MAX_LAYERS=1"}}).err,
              HasSubstr("limit of 1 layers"));

  EXPECT_EQ(run_knoll({"get", "/height?x=0&z=0", "--world", good, "-o", folder / "out"}).status, 0);
  EXPECT_THAT(read_bytes(folder / "out"), HasSubstr("\"height\":5,"));
  EXPECT_THAT(run_knoll({"--version"}, {{"KNOLL_SIMD=scalar"}}).out, HasSubstr("scalar"));
}

}  // namespace
}  // namespace knoll::test
