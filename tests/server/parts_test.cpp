// The parts whose behaviour the real program cannot be made to show on demand.
#include <future>
#include <semaphore>

#include "server/config/cpus.hpp"
#include "server/render/render_pool.hpp"
#include "tests/server/expectations.hpp"

namespace knoll::server {
namespace {

struct Listener : Waiter {
  void deliver(ContentPtr content) override { promise.set_value(std::move(content)); }
  ContentPtr await() { return promise.get_future().get(); }
  std::promise<ContentPtr> promise;
};

/// A pool of one thread, held until the gate is released.
class Pool : public testing::Test {
 protected:
  Pool() {
    pool.submit(
        "",
        {0, [this](const std::stop_token&) { return gate.acquire(), std::make_shared<Content>(); }},
        holder);
  }

  std::shared_ptr<Listener> submit(
      const std::string& key, double cost,
      std::function<double(const std::stop_token&)> appraise = nullptr) {
    auto listener = std::make_shared<Listener>();
    const auto work = [this, key](const std::stop_token&) {
      order += key;
      if (key == "!") throw std::runtime_error("broken");
      return std::make_shared<Content>();
    };
    pool.submit(key, {cost, work, std::move(appraise)}, listener);
    return listener;
  }

  std::binary_semaphore gate{0};
  std::shared_ptr<Listener> holder = std::make_shared<Listener>();
  std::string order;
  RenderPool pool{{1, 1 << 20, 4, std::chrono::hours(1)}};
};

TEST_F(Pool, AFailedRenderAnswersEveryWaiterAndIsNotCached) {
  const auto first = submit("!", 0);
  const auto second = submit("!", 0);
  gate.release();
  EXPECT_EQ(first->await()->status, 500);
  EXPECT_THAT(second->await()->body, testing::HasSubstr("broken"));
  EXPECT_EQ(submit("!", 0)->await()->status, 500);
  EXPECT_EQ(order, "!!");
  EXPECT_EQ(pool.cache().usage().entries, 0);
}

TEST_F(Pool, CheapWorkGoesBeforeCostlyWorkAndTakesItsPlaceInAFullQueue) {
  submit("A", 1e9);
  const auto last_kept = submit("B", 1e9);
  const auto displaced = submit("C", 1e9);
  submit("a", 1e6);
  submit("b", 1e6);
  EXPECT_EQ(displaced->await()->status, 503);
  gate.release();
  last_kept->await();
  EXPECT_EQ(order, "abAB");
}

TEST_F(Pool, WorkThatProvesCostlyQueuesAgainBehindCheapWork) {
  const auto costly = submit("A", 0, [](const std::stop_token&) { return 1e9; });
  submit("a", 1e6);
  gate.release();
  EXPECT_EQ(costly->await()->status, 200);
  EXPECT_EQ(order, "aA");
}

TEST_F(Pool, CostlyWorkIsNotStarvedByAStreamOfCheapWork) {
  /// Submits another cheap job each time one is done, until the costly one has run.
  struct Stream : Waiter, std::enable_shared_from_this<Stream> {
    Stream(RenderPool& target, const std::string& log) : pool(target), order(log) {}
    void submit() {
      pool.submit("", {1e6, [](const std::stop_token&) { return std::make_shared<Content>(); }},
                  shared_from_this());
    }
    void deliver(ContentPtr /*content*/) override {
      if (order.empty() && ++served < 10'000) submit();
    }
    RenderPool& pool;
    const std::string& order;
    int served = 0;
  };
  const auto costly = submit("A", 1e7);
  const auto stream = std::make_shared<Stream>(pool, order);
  for (int i = 0; i < 3; ++i) stream->submit();
  gate.release();
  costly->await();
  pool.stop();
  EXPECT_THAT(stream->served, testing::AllOf(testing::Gt(10), testing::Lt(400)));
}

TEST(Cpus, TheTightestCgroupQuotaCountsRoundedUp) {
  const test::TempDir v2;
  v2.write("proc/self/cgroup", "0::/a/b\n");
  v2.write("sys/fs/cgroup/a/b/cpu.max", "max 100000\n");
  EXPECT_EQ(cgroup_cpus(v2.path()), std::nullopt);
  v2.write("sys/fs/cgroup/a/cpu.max", "250000 100000\n");
  v2.write("sys/fs/cgroup/cpu.max", "800000 100000\n");
  EXPECT_EQ(cgroup_cpus(v2.path()), 3);

  const test::TempDir v1;
  v1.write("proc/self/cgroup", "5:cpuset:/\n4:cpu,cpuacct:/docker/hidden\n");
  v1.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "50000\n");
  v1.write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(cgroup_cpus(v1.path()), 1);
}

TEST(Cpus, ThreadsFollowAffinity) {
  cpu_set_t all;
  sched_getaffinity(0, sizeof all, &all);
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  sched_setaffinity(0, sizeof one, &one);
  const test::Server server;
  sched_setaffinity(0, sizeof all, &all);
  EXPECT_EQ(server.metric("knoll_render_threads"), 1);
}

}  // namespace
}  // namespace knoll::server
