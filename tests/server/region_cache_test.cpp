// Render threads share one region cache. The tsan preset runs this to look for races in it.
#include <thread>

#include "tests/server/expectations.hpp"

namespace knoll::server {
namespace {

TEST(RegionCache, RepliesDoNotDependOnOtherThreadsEvictionsOrClientsThatLeave) {
  // Neighbours in the list need the same regions, and the budget holds those of about one target.
  const std::vector<std::string> targets{
      "/worlds/terra/tiles/12/1804/2548.f32?seed=2",
      "/worlds/terra/tiles/12/1805/2548.png?seed=2&encoding=relief",
      "/worlds/terra/downstream?seed=2&lon=-21.4&lat=-40.1",
      "/worlds/highlands/tiles/13/4096/4096.f32?seed=2",
      "/worlds/highlands/tiles/13/4097/4096.png?seed=2&encoding=relief",
      "/worlds/highlands/downstream?seed=2&x=2000&z=2000"};
  constexpr int budget_mb = 16;
  const test::Server alone({"--threads", "1"});
  std::vector<std::string> expected;
  for (const std::string& target : targets) {
    const test::Reply reply = alone.get(target);
    ASSERT_EQ(reply.status, 200) << target << reply.body;
    expected.push_back(reply.body);
  }
  ASSERT_GT(alone.metric("knoll_region_cache_bytes"), budget_mb << 20);

  const test::Server busy({"--threads", "4", "--cache-mb", "0", "--queue-seconds", "600",
                           "--region-cache-mb", std::to_string(budget_mb)});
  std::jthread leaver([&](const std::stop_token& stop) {
    for (std::size_t i = 0; !stop.stop_requested(); ++i) {
      const test::Client client = busy.connect();
      client.send_request("GET", targets[i % targets.size()]);
      std::this_thread::sleep_for(std::chrono::milliseconds(1 + 7 * (i % 5)));
    }
  });
  constexpr std::size_t stayer_count = 3;
  std::vector<std::jthread> stayers;
  stayers.reserve(stayer_count);
  for (std::size_t first = 0; first < stayer_count; ++first) {
    stayers.emplace_back([&, first] {
      for (std::size_t i = first; i < targets.size(); i += stayer_count) {
        const test::Reply reply = busy.get(targets[i]);
        EXPECT_TRUE(reply.body == expected[i]) << targets[i] << " gave " << reply.status;
      }
    });
  }
  stayers.clear();
  EXPECT_TRUE(test::eventually([&] { return busy.metric("knoll_renders_stopped_total") > 0; }));
  EXPECT_EQ(busy.metric("knoll_render_failures_total"), 0);
}

TEST(RegionCache, IdleThreadsShareTheRegionsOfOneLargeRender) {
  const test::Server alone({"--threads", "1"});
  const test::Server helped({"--threads", "4"});
  const std::string target = "/worlds/terra/tiles/11/902/1274.f32?size=512&seed=2";
  const test::Reply expected = alone.get(target);
  ASSERT_EQ(expected.status, 200) << expected.body;
  {
    // This render is deserted while its regions are half made.
    const test::Client leaver = helped.connect();
    leaver.send_request("GET", target + "&footprint=20");
    ASSERT_TRUE(test::eventually([&] { return helped.metric("knoll_region_cache_bytes") > 0; }));
  }
  EXPECT_TRUE(helped.get(target).body == expected.body);
  EXPECT_EQ(helped.metric("knoll_render_failures_total"), 0);
}

}  // namespace
}  // namespace knoll::server
