// HTTP itself: caching, ranges, CORS, proxies, and clients that misbehave.
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <chrono>
#include <fstream>
#include <thread>

#include "tests/server/expectations.hpp"

namespace knoll::test {
namespace {

using namespace std::chrono_literals;

/// 16 MiB, too much for a socket's buffers when the client's is small.
const std::string large = "/worlds/hills/tiles/0/0/0@2x.f32?size=1024&footprint=1e9";
const std::string post_head = "POST /worlds/hills/height HTTP/1.1\r\nHost: a\r\n";
const std::string chunked_head = post_head + "Transfer-Encoding: chunked\r\n\r\n";

Reply send_raw(const Server& server, const std::string& bytes) {
  Client client = server.connect();
  client.send(bytes);
  return client.receive();
}

TEST(Caching, AHundredSimultaneousRequestsCauseOneRender) {
  const Server server({"--threads", "4", "--io-threads", "3"});
  std::vector<Client> clients;
  clients.reserve(100);
  for (int i = 0; i < 100; ++i) clients.push_back(server.connect());
  for (const Client& client : clients) client.send_request("GET", tile + "?size=512");
  const std::string first = server.get(tile + "?size=512").body;
  for (Client& client : clients) EXPECT_TRUE(client.receive().body == first);
  EXPECT_EQ(server.metric("knoll_renders_total"), 1);
}

TEST(Caching, TheLeastRecentlyUsedGoesFirst) {
  const Server server({"--cache-mb", "1"});
  const auto status_of = [&](int x) {  // each is 256 KiB, so three fit
    const std::string target = "/worlds/hills/tiles/9/" + std::to_string(x) + "/0.f32";
    return server.get(target).header("cache-status").substr(7);
  };
  for (const int x : {1, 2, 3}) EXPECT_EQ(status_of(x), "fwd=miss");
  EXPECT_EQ(status_of(1), "hit");
  EXPECT_EQ(status_of(4), "fwd=miss");
  for (const int x : {1, 3, 4}) EXPECT_EQ(status_of(x), "hit");
  EXPECT_EQ(status_of(2), "fwd=miss");
  EXPECT_EQ(server.metric("knoll_cache_hits_total"), 4);
  EXPECT_NEAR(server.metric("knoll_cache_bytes"), 3 << 18, 10'000);
}

TEST(Caching, MuchWantedRepliesStayRightAsTheirCopiesComeAndGo) {
  const Server server({"--cache-mb", "24"});  // room for hot copies of four of these tiles
  Client client = server.connect();
  Client slow(server.port(), 4096);
  std::string first;
  for (int x = 0; x < 7; ++x) {
    const std::string target = "/worlds/hills/tiles/9/" + std::to_string(x) + "/0.f32";
    const std::string body = client.get(target).body;
    for (int i = 0; i < 20; ++i) ASSERT_TRUE(client.get(target).body == body);
    EXPECT_EQ(client.get(target, {"Range: bytes=5000-5009"}).body, body.substr(5000, 10));
    EXPECT_EQ(client.request("HEAD", target).status, 200);
    if (x > 0) continue;
    first = body;
    for (int i = 0; i < 30; ++i) slow.send_request("GET", target);
  }
  EXPECT_GT(server.metric("knoll_cache_bytes"), 11 << 18);
  for (int i = 0; i < 30; ++i) ASSERT_TRUE(slow.receive().body == first);
}

TEST(Caching, EqualMeaningsShareAnEntryAndOthersDoNot) {
  const Server server({"--default-world", "hills"});
  const Reply first = server.get(tile);
  const Reply same = server.get("/tiles/12/2048/2048.png?encoding=terrarium&seed=0&_=9");
  EXPECT_EQ(same.header("cache-status"), "knoll; hit");
  EXPECT_EQ(same.header("etag"), first.header("etag"));
  for (const char* query : {"?seed=1", "?footprint=500", "?encoding=mapbox"}) {
    const Reply other = server.get(tile + query);
    EXPECT_NE(other.header("etag"), first.header("etag")) << query;
    EXPECT_FALSE(other.body == first.body) << query;
  }
}

TEST(Caching, ARevalidationRendersNothingEvenWithTheCacheOff) {
  const Server server({"--cache-mb", "0"});
  Client client = server.connect();
  const Reply first = client.get(tile + "?v=stale");
  EXPECT_EQ(first.header("cache-control"), "public, no-cache");
  const Reply again = client.get(tile, {"If-None-Match: \"x\", W/" + first.header("etag")});
  EXPECT_EQ(again.status, 304);
  EXPECT_EQ(again.header("etag"), first.header("etag"));
  EXPECT_FALSE(again.headers.contains("content-length"));
  EXPECT_EQ(server.metric("knoll_renders_total"), 1);
  EXPECT_EQ(client.get(tile, {"If-None-Match: \"x\""}).header("cache-status"), "knoll; fwd=miss");
  expect_problem(client.get(tile, {"If-Match: \"x\""}), 412, "If-Match");
}

TEST(Http, PipelinedRequestsAreAnsweredInOrderAndHeadHasNoBody) {
  const Server server;
  Client client = server.connect();
  client.send_request("GET", tile);
  client.send_request("HEAD", tile);
  client.send_request("HEAD", "/nowhere");
  client.send_request("POST", "/height", {}, R"({"points": [[0, 0]]})");
  for (int i = 0; i < 1500; ++i) client.send_request("GET", "/healthz");
  client.end_input();
  const Reply whole = client.receive();
  EXPECT_THAT(whole.header("date"), testing::EndsWith(" GMT"));
  EXPECT_EQ(client.receive(true).header("content-length"), std::to_string(whole.body.size()));
  EXPECT_EQ(client.receive(true).status, 404);
  EXPECT_THAT(client.receive().body, HasSubstr("heights"));
  for (int i = 0; i < 1500; ++i) ASSERT_EQ(client.receive().status, 200);
  EXPECT_EQ(client.drain(), "");
}

TEST(Http, OldClientsAndConnectionCloseAreHonoured) {
  const Server server;
  Client client = server.connect();
  client.send("GET /worlds/hills HTTP/1.0\r\nConnection: keep-alive\r\n\r\n");
  const Reply kept = client.receive();
  EXPECT_EQ(kept.header("connection"), "keep-alive");
  EXPECT_THAT(kept.body, HasSubstr(server.url() + "/worlds/hills"));
  EXPECT_EQ(client.get("/healthz", {"Connection: close"}).header("connection"), "close");
  EXPECT_EQ(client.drain(), "");
}

TEST(Http, OneRangeIsServed) {
  const Server server;
  const Reply whole = server.get(tile);
  const std::string size = std::to_string(whole.body.size());
  const Reply part = server.get(tile, {"Range: bytes=1-3", "If-Range: " + whole.header("etag")});
  EXPECT_EQ(part.status, 206);
  EXPECT_EQ(part.body, "PNG");
  EXPECT_EQ(part.header("content-range"), "bytes 1-3/" + size);
  EXPECT_EQ(server.get(tile, {"Range: bytes=-8"}).body.substr(0, 4), "IEND");
  EXPECT_TRUE(server.get(tile, {"Range: bytes=9-99999999999999999999999"}).body ==
              whole.body.substr(9));
  const Reply past = server.get(tile, {"Range: bytes=" + size + "-"});
  expect_problem(past, 416, size);
  EXPECT_EQ(past.header("content-range"), "bytes */" + size);
  for (const std::string ignored : {"bytes=0-1,5-6", "bytes=5-1", "rows=0-1", "bytes=-", "-"}) {
    EXPECT_EQ(server.get(tile, {"Range: " + ignored}).status, 200) << ignored;
  }
  EXPECT_EQ(server.get(tile, {"Range: bytes=1-3", "If-Range: \"old\""}).status, 200);
}

TEST(Http, CorsFollowsTheListOfOrigins) {
  const Server server({"--cors-origins", "https://a.example,https://b.example/"});
  const Reply listed = server.connect().request(
      "OPTIONS", "/worlds",
      {"Origin: https://b.example", "Access-Control-Request-Headers: content-type"});
  EXPECT_EQ(listed.status, 204);
  EXPECT_EQ(listed.header("access-control-allow-origin"), "https://b.example");
  EXPECT_EQ(listed.header("access-control-allow-headers"), "content-type");
  const Reply other = server.get(tile, {"Origin: https://c.example"});
  EXPECT_EQ(other.header("access-control-allow-origin"), "");
  EXPECT_EQ(other.header("vary"), "Origin");
}

TEST(Http, ForwardedHeadersCountOnlyFromTrustedProxies) {
  const HeaderLines headers{"X-Forwarded-Proto: https", "X-Forwarded-Host: maps.example",
                            "X-Forwarded-Prefix: /terrain/"};
  const std::string target = "/worlds/hills";
  const Server direct({"--trusted-proxies", "10.0.0.0/8,::1"});
  EXPECT_THAT(direct.get(target, headers).body, Not(HasSubstr("maps.example")));

  const Server proxied({"--trusted-proxies", "127.0.0.0/9"});
  const Reply reply = proxied.get(target, headers);
  EXPECT_THAT(reply.body, HasSubstr("\"https://maps.example/terrain/worlds/hills/tiles.json?"));
  EXPECT_NE(reply.header("etag"), proxied.get(target).header("etag"));
  EXPECT_THAT(proxied.get(target, {"Forwarded: proto=https;host=\"b.example:8\""}).body,
              HasSubstr("\"https://b.example:8/worlds"));
  expect_problem(proxied.get(target, {"X-Forwarded-Prefix: /<b>"}), 400, "X-Forwarded-Prefix");

  const Server fixed({"--public-url", "https://c.example/x/", "--trusted-proxies", "127.0.0.1"});
  EXPECT_THAT(fixed.get(target, headers).body, HasSubstr("\"https://c.example/x/worlds/hills?"));
}

TEST(Http, AForwardedPortReplacesTheOneInHost) {
  const Server proxied({"--trusted-proxies", "127.0.0.1"});
  const auto links = [&](const HeaderLines& headers) {
    return proxied.get("/worlds", headers).body;
  };
  const std::string host = "X-Forwarded-Host: a.example";
  EXPECT_THAT(links({host, "X-Forwarded-Port: 8443"}), HasSubstr("http://a.example:8443/worlds/"));
  EXPECT_THAT(links({"X-Forwarded-Port: 81"}), HasSubstr("http://127.0.0.1:81/worlds/"));
  EXPECT_THAT(links({host, "X-Forwarded-Port: 443", "X-Forwarded-Proto: https"}),
              HasSubstr("https://a.example/worlds/"));
  EXPECT_THAT(links({host + ":7", "X-Forwarded-Port: 8"}), HasSubstr("http://a.example:7/worlds/"));
  EXPECT_THAT(links({"X-Forwarded-Host: [::1]", "X-Forwarded-Port: 8"}),
              HasSubstr("http://[::1]:8/"));
  expect_problem(proxied.get("/worlds", {"X-Forwarded-Port: 70000"}), 400, "X-Forwarded-Port");
  EXPECT_THAT(Server().get("/worlds", {"X-Forwarded-Port: 81"}).body, Not(HasSubstr(":81/")));
}

TEST(Http, IfMatchComparesStronglyAndOnlyForWhatExists) {
  const Server server;
  const std::string etag = server.get(tile).header("etag");
  EXPECT_EQ(server.get(tile, {"If-Match: " + etag}).status, 200);
  EXPECT_EQ(server.get(tile, {"If-Match: *"}).status, 200);
  expect_problem(server.get(tile, {"If-Match: W/" + etag}), 412, "If-Match");
  EXPECT_EQ(server.get(tile, {"If-None-Match: W/" + etag}).status, 304);
  EXPECT_EQ(server.get("/tiles/1/1/0.png", {"If-None-Match: *"}).status, 304);
  EXPECT_EQ(server.get("/tiles/1/2/0.png", {"If-None-Match: *"}).status, 404);
  EXPECT_EQ(server.get("/tiles/1/2/0.png", {"If-Match: " + etag}).status, 404);
}

/// Binds or connects a new socket to a port of ::1, and closes it.
bool on_ipv6_loopback(int (*act)(int, const sockaddr*, socklen_t), int port) {
  sockaddr_in6 address{
      .sin6_family = AF_INET6, .sin6_port = htons(port), .sin6_addr = in6addr_loopback};
  const int descriptor = socket(AF_INET6, SOCK_STREAM, 0);
  const bool worked = act(descriptor, reinterpret_cast<sockaddr*>(&address), sizeof address) == 0;
  close(descriptor);
  return worked;
}

TEST(Http, LocalhostIsBothLoopbacksAndAnAddressMayHaveBrackets) {
  if (!on_ipv6_loopback(bind, 0)) GTEST_SKIP() << "this machine has no IPv6";
  const Server both;
  EXPECT_EQ(both.get("/healthz").status, 200);
  EXPECT_TRUE(on_ipv6_loopback(connect, both.port()));
  const Server bracketed({"--host", "[::1]"});
  EXPECT_TRUE(on_ipv6_loopback(connect, bracketed.port()));
}

TEST(OddClients, MalformedAndOversizedRequestsGetAReadableRefusal) {
  const Server server;
  const std::string get = "GET /healthz HTTP/1.1\r\n";
  const std::string padding(70'000, 'a');
  std::string many_headers;
  for (int i = 0; i < 3000; ++i) many_headers += "A: b\r\n";
  const std::tuple<std::string, int, std::string> cases[] = {
      {"\x16\x03\x01 hello\r\n\r\n", 400, "not valid HTTP"},
      {"GET /healthz HTTP/1.1\nHost: a\n\n", 400, "not valid HTTP"},
      {get + "\r\n", 400, "Host"},
      {get + "Host: a\r\nHost: b\r\n\r\n", 400, "Host"},
      {get + "Host: a\"b\r\n\r\n", 400, "Host"},
      {"GET healthz HTTP/1.1\r\nHost: a\r\n\r\n", 400, "start with /"},
      {"GET /" + padding + " HTTP/1.1\r\nHost: a\r\n\r\n", 414, "16384"},
      {get + "A: " + padding + "\r\n\r\n", 431, "16384"},
      {get + "Host: a\r\n" + many_headers + "\r\n", 431, "16384"},
      {post_head + "Content-Length: 1\r\nContent-Length: 2\r\n\r\n", 400, "Content-Length"},
      {post_head + "Content-Length: -1\r\n\r\n", 400, "Content-Length"},
      {post_head + "Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n", 400, "chunked"},
      {post_head + "Transfer-Encoding: chunked\r\nContent-Length: 1\r\n\r\n", 400, "chunked"},
      {post_head + "Transfer-Encoding: gzip\r\n\r\n", 400, "chunked"},
      {post_head + "Expect: more\r\n\r\n", 417, "100-continue"},
      {post_head + "Content-Length: 5000000\r\n\r\n" + std::string(5'000'000, ' '), 413, "4194304"},
      {chunked_head + "500000\r\n", 413, "4194304"},
      {chunked_head + "xyz\r\n", 400, "chunk"},
      {chunked_head + "1;" + padding + "\r\n", 431, "extensions"},
      {chunked_head + "1\r\n{\r\n0\r\nA: " + padding + "\r\n\r\n", 431, "trailers"},
  };
  for (const auto& [bytes, status, words] : cases) {
    SCOPED_TRACE(bytes.substr(0, 120));
    expect_problem(send_raw(server, bytes), status, words);
  }
  EXPECT_EQ(
      send_raw(server, get + "Host: a\r\nA: " + padding.substr(0, 16'300) + "\r\n\r\n").status,
      200);
}

TEST(OddClients, ChunkedBodiesAndContinueWorkEvenAByteAtATime) {
  const Server server;
  const std::string expected = server.post("/worlds/hills/height", R"({"points":[[1,2]]})").body;
  Client client = server.connect();
  client.send(post_head + "Expect: 100-continue\r\nContent-Length: 18\r\n\r\n");
  EXPECT_EQ(client.receive().status, 100);
  client.send("{\"points\":[[1,2]]}\r\n");
  EXPECT_EQ(client.receive().body, expected);
  for (const char c :
       chunked_head + "a;x=y\r\n{\"points\":\r\n8\r\n[[1,2]]}\r\n0\r\nHost: b\r\n\r\n") {
    client.send({&c, 1});
    std::this_thread::sleep_for(200us);
  }
  EXPECT_EQ(client.receive().body, expected);

  std::string body = R"({"points":[[1,2]]})" + std::string(0x20000 - 18, ' ');
  client.send(chunked_head + "10000\r\n" + body.substr(0, 0x10000) + "\r\n10000\r\n" +
              body.substr(0x10000) + "\r\n0\r\n\r\n");
  EXPECT_EQ(client.receive().body, expected);
}

TEST(OddClients, SilentDribblingAndIdleClientsAreClosed) {
  const Server server({"--head-seconds", "0.3", "--body-seconds", "0.3", "--idle-seconds", "0.3"});
  Client silent = server.connect();
  Client idle = server.connect();
  EXPECT_EQ(idle.get("/healthz").status, 200);
  for (const std::string& start :
       {post_head + "A: ", post_head + "Content-Length: 99999\r\n\r\n"}) {
    Client dribbling = server.connect();
    dribbling.send(start);
    EXPECT_TRUE(eventually([&] { return dribbling.is_readable() || !dribbling.send("a"); }));
    expect_problem(dribbling.receive(), 408, "too slowly");
  }
  EXPECT_EQ(silent.drain(), "");
  EXPECT_EQ(idle.drain(), "");
}

TEST(OddClients, OneThatNeverReadsIsClosed) {
  const Server server({"--write-seconds", "0.2"});
  Client client(server.port(), 4096);
  client.send_request("GET", large);
  EXPECT_TRUE(eventually([&] { return client.is_readable(); }));
  EXPECT_TRUE(eventually([&] { return server.metric("knoll_connections") == 1; }));
  EXPECT_EQ(client.receive().status, 0);
  EXPECT_EQ(server.metric("knoll_buffered_bytes"), 0);
}

TEST(OddClients, SlowReadersAndBodiesShareOneBudget) {
  const Server server({"--max-buffered-mb", "40"});
  ASSERT_EQ(server.get(large).body.size(), 16 << 20);
  std::vector<Client> readers;
  for (int i = 0; i < 2; ++i) {
    readers.emplace_back(server.port(), 4096).send_request("GET", large);
    EXPECT_TRUE(eventually([&] { return readers.back().is_readable(); }));
  }
  const Reply refused = server.get(large);
  expect_problem(refused, 503, "max_buffered_mb");
  EXPECT_EQ(refused.header("retry-after"), "1");
  EXPECT_EQ(server.get("/healthz").status, 200);
  // Under this pressure a stalled reader is closed long before its usual deadline.
  EXPECT_TRUE(eventually([&] { return server.metric("knoll_buffered_bytes") <= 16 << 20; }));
  EXPECT_EQ(server.get(large).status, 200);

  const Server small({"--max-buffered-mb", "1"});
  const std::string unfinished = post_head + "Content-Length: 4000000\r\n\r\n";
  Client first = small.connect();
  first.send(unfinished + std::string(300'000, ' '));
  EXPECT_TRUE(eventually([&] { return small.metric("knoll_buffered_bytes") >= 300'000; }));
  expect_problem(send_raw(small, unfinished + std::string(900'000, ' ')), 503, "max_buffered_mb");
}

TEST(OddClients, RunningOutOfDescriptorsNeitherSpinsNorStops) {
  const Server server({"--io-threads", "1"}, {.max_descriptors = 40});
  const auto cpu_ticks = [&] {
    long user = 0;
    long system = 0;
    std::ifstream stat("/proc/" + std::to_string(server.pid()) + "/stat");
    for (int field = 1; field < 14; ++field) stat.ignore(256, ' ');
    stat >> user >> system;
    return user + system;
  };
  Client early = server.connect();
  EXPECT_EQ(early.get("/healthz").status, 200);
  std::vector<Client> crowd;
  crowd.reserve(60);
  for (int i = 0; i < 60; ++i) crowd.push_back(server.connect());
  ASSERT_TRUE(eventually([&] { return server.err().find("cannot accept") != std::string::npos; }));
  const long before = cpu_ticks();
  std::this_thread::sleep_for(400ms);
  EXPECT_LT(cpu_ticks() - before, 10) << "hundredths of a second of CPU";
  EXPECT_EQ(early.get("/healthz").status, 200);
  crowd.clear();
  EXPECT_EQ(server.get("/healthz").status, 200);
}

TEST(OddClients, ConnectionsOverTheLimitWaitTheirTurn) {
  const Server server({"--max-connections", "1"});
  Client first = server.connect();
  Client second = server.connect();
  second.send_request("GET", "/healthz");
  EXPECT_THAT(first.get("/metrics").body, HasSubstr("\nknoll_connections 1\n"));
  EXPECT_FALSE(second.is_readable());
  first.end_input();
  EXPECT_EQ(second.receive().status, 200);
}

}  // namespace
}  // namespace knoll::test
