#include "cache/lru.hpp"

#include <gtest/gtest.h>

#include <atomic>
#include <future>
#include <latch>
#include <thread>
#include <vector>

namespace knoll::cache {
namespace {

using Numbers = Lru<int>;

Numbers::Weighed weighed(int number, std::size_t bytes = 1000) {
  return {std::make_shared<int>(number), bytes};
}

TEST(Lru, AnEvictedValueCountsUntilItsLastUserLetsGo) {
  Numbers lru(25000);
  auto held = lru.get_or_make("held", {}, [] { return weighed(1, 10000); });
  for (const char* key : {"a", "b", "c"}) lru.insert(key, std::make_shared<int>(2), 10000);
  EXPECT_EQ(lru.find("held"), nullptr);
  EXPECT_EQ(lru.usage().entries, 1U);
  EXPECT_GT(lru.usage().bytes, 20000U);
  EXPECT_LE(lru.usage().bytes, 25000U);
  held.reset();
  EXPECT_LT(lru.usage().bytes, 11000U);
}

TEST(Lru, AReplacedValueCountsOnlyWhileItIsInUse) {
  Numbers lru(1000000);
  lru.replace("key", std::make_shared<int>(1), 10000);
  auto old = lru.find("key");
  lru.replace("key", std::make_shared<int>(2), 30000);
  EXPECT_EQ(*old, 1);
  EXPECT_EQ(*lru.find("key"), 2);
  EXPECT_EQ(lru.usage().entries, 1U);
  EXPECT_GT(lru.usage().bytes, 40000U);
  old.reset();
  EXPECT_LT(lru.usage().bytes, 31000U);
}

TEST(Lru, ThreadsThatTakeTurnsLoseNoUpdate) {
  Numbers lru(1000000);
  lru.insert("count", std::make_shared<int>(0), 4);
  const auto count = [&] {
    for (int k = 0; k < 200; ++k) {
      lru.take_turn("count", {}, [&] {
        const int before = *lru.find("count");
        std::this_thread::yield();
        lru.replace("count", std::make_shared<int>(before + 1), 4);
      });
    }
  };
  {
    const std::jthread other(count);
    count();
  }
  EXPECT_EQ(*lru.find("count"), 400);
}

TEST(Lru, AValueTooLargeToKeepIsSharedWhileInUse) {
  Numbers lru(0);
  auto first = lru.get_or_make("key", {}, [] { return weighed(1); });
  EXPECT_EQ(lru.get_or_make("key", {}, [] { return weighed(2); }), first);
  first.reset();
  EXPECT_EQ(lru.usage().bytes, 0U);
  EXPECT_EQ(*lru.get_or_make("key", {}, [] { return weighed(3); }), 3);
}

TEST(Lru, CallersThatAskTogetherShareOneMaking) {
  Numbers lru(100000);
  std::atomic<int> makings = 0;
  std::latch ready(4);
  {
    std::vector<std::jthread> threads(4);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        ready.count_down();
        const auto make = [&] {
          ready.wait();
          return weighed(++makings);
        };
        EXPECT_EQ(*lru.get_or_make("key", {}, make), 1);
      });
    }
  }
  EXPECT_EQ(makings, 1);
}

TEST(Lru, AWaiterCanBeStoppedOrTakeOverFromAMakerThatWasStopped) {
  Numbers lru(100000);
  std::latch making(1);
  std::latch give_up(1);
  auto maker = std::async(std::launch::async, [&] {
    lru.get_or_make("key", {}, [&]() -> Numbers::Weighed {
      making.count_down();
      give_up.wait();
      throw Stopped();
    });
  });
  making.wait();
  auto heir = std::async(std::launch::async,
                         [&] { return *lru.get_or_make("key", {}, [] { return weighed(2); }); });
  std::stop_source impatient;
  impatient.request_stop();
  EXPECT_THROW(lru.get_or_make("key", impatient.get_token(), [] { return weighed(3); }), Stopped);
  give_up.count_down();
  EXPECT_THROW(maker.get(), Stopped);
  EXPECT_EQ(heir.get(), 2);
}

}  // namespace
}  // namespace knoll::cache
