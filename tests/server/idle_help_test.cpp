// Idle render threads take parts of a render, and give them back when they are needed.
#include <atomic>
#include <future>
#include <latch>
#include <semaphore>
#include <thread>

#include "server/render/render_pool.hpp"
#include "terrain/eval/crew.hpp"
#include "tests/server/expectations.hpp"

namespace knoll::server {
namespace {

using terrain::Call;
using terrain::NextPart;

struct Answer : Waiter {
  void deliver(ContentPtr content) override { promise.set_value(std::move(content)); }
  ContentPtr await() { return promise.get_future().get(); }
  std::promise<ContentPtr> promise;
};

void wait_until_stopped(const Call& call) {
  std::binary_semaphore stopped(0);
  const std::stop_callback on_stop(call.stop, [&] { stopped.release(); });
  stopped.acquire();
  call.check();
}

class TwoThreads : public testing::Test {
 protected:
  struct Submitted {
    std::shared_ptr<Answer> answer;
    RenderPool::Ticket ticket;
  };

  Submitted submit(std::function<void(const Call&)> render) {
    const auto work = [this, render = std::move(render)](const std::stop_token& stop) {
      render({.stop = stop, .crew = pool.crew()});
      return std::make_shared<Content>();
    };
    const auto answer = std::make_shared<Answer>();
    return {answer, pool.submit("", {0, work}, answer)};
  }

  /// A render of two parts, which begin together: `first` on its own thread and `second` on the
  /// helper. `again` runs if the second part is handed out once more.
  Submitted submit_pair(const std::function<void(const Call&)>& first,
                        const std::function<void(const Call&)>& second,
                        const std::function<void()>& again = {}) {
    return submit([=, this](const Call& outer) {
      terrain::share_parts(outer, 2, [&](const Call& call, const NextPart& next) {
        while (const auto part = next()) {
          if (*part == 1 && tries++ > 0) {
            again();
            continue;
          }
          begun.arrive_and_wait();
          (*part == 0 ? first : second)(call);
        }
      });
    });
  }

  std::latch begun{2};
  std::atomic<int> tries = 0;
  RenderPool pool{{2, 1 << 20, 4, std::chrono::hours(1)}};
};

TEST_F(TwoThreads, BothWorkOnOneRender) {
  std::array<std::thread::id, 2> threads;
  const auto render = submit_pair([&](const Call&) { threads[0] = std::this_thread::get_id(); },
                                  [&](const Call&) { threads[1] = std::this_thread::get_id(); });
  EXPECT_EQ(render.answer->await()->status, 200);
  EXPECT_NE(threads[0], threads[1]);
  EXPECT_EQ(tries, 1);
}

TEST_F(TwoThreads, AHelperLeavesForANewRequestAndItsPartIsStillDone) {
  std::binary_semaphore other_was_served(0);
  bool was_done = false;
  const auto render = submit_pair([&](const Call&) { other_was_served.acquire(); },
                                  wait_until_stopped, [&] { was_done = true; });
  begun.wait();
  EXPECT_EQ(submit([](const Call&) {}).answer->await()->status, 200);
  other_was_served.release();
  EXPECT_EQ(render.answer->await()->status, 200);
  EXPECT_TRUE(was_done);
}

TEST_F(TwoThreads, ADesertedRenderStopsItsHelper) {
  std::binary_semaphore helper_left(0);
  const auto second = [&](const Call& call) {
    EXPECT_THROW(wait_until_stopped(call), cache::Stopped);
    helper_left.release();
  };
  const auto render = submit_pair([](const Call&) {}, second);
  begun.wait();
  pool.withdraw(render.ticket, *render.answer);
  EXPECT_TRUE(helper_left.try_acquire_for(std::chrono::minutes(1)));
  pool.stop();
}

TEST_F(TwoThreads, AFailedRenderStopsItsHelper) {
  const auto render =
      submit_pair([](const Call&) { throw std::runtime_error("broken"); }, wait_until_stopped);
  EXPECT_THAT(render.answer->await()->body, testing::HasSubstr("broken"));
}

TEST_F(TwoThreads, AFaultInAHelpersPartFailsTheRender) {
  const auto fail = [](auto&&...) { throw std::runtime_error("broken"); };
  const auto render = submit_pair([](const Call&) {}, fail, fail);
  EXPECT_THAT(render.answer->await()->body, testing::HasSubstr("broken"));
}

TEST_F(TwoThreads, WorkOnTheSideIsNeverRepeated) {
  const auto render = submit([&](const Call& call) {
    const auto other = [&] {
      if (tries++ == 0) begun.arrive_and_wait();
      throw std::runtime_error("broken");
    };
    terrain::side_by_side(
        call, [&] { begun.arrive_and_wait(); }, other);
  });
  EXPECT_EQ(render.answer->await()->status, 500);
  EXPECT_EQ(tries, 1);
}

TEST(IdleHelp, RepliesDoNotDependOnTheThreadsEvenWhileHelpersAreCalledBack) {
  const test::Server alone({"--threads", "1"});
  const test::Server helped({"--threads", "3", "--cache-mb", "0"});
  const std::jthread others([&](const std::stop_token& stop) {
    test::Client client = helped.connect();
    while (!stop.stop_requested()) {
      EXPECT_EQ(client.get("/worlds/hills/tiles/9/1/1.png").status, 200);
      std::this_thread::sleep_for(std::chrono::milliseconds(3));
    }
  });
  for (const char* target :
       {"/worlds/hills/tiles/12/5/7.png?size=1024", "/worlds/planet/tiles/3/4/4.tif?size=512",
        "/worlds/planet/tiles/6/38/36.png?encoding=relief",
        "/worlds/wilds/tiles/11/1024/1023.png?encoding=relief"}) {
    const test::Reply expected = alone.get(target);
    ASSERT_EQ(expected.status, 200) << expected.body;
    EXPECT_TRUE(helped.get(target).body == expected.body) << target;
  }
}

}  // namespace
}  // namespace knoll::server
