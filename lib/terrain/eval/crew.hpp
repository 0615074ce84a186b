// Lets idle threads take parts of one caller's work. The caller never depends on them: it does
// whatever they leave, and they drop a part the moment that they are needed elsewhere.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <stop_token>

#include "terrain/eval/call.hpp"

namespace knoll::terrain {

/// Threads that have work of their own, and help others when they have none.
class Crew {
 public:
  /// It must not throw, and must return soon after its token fires.
  using Help = std::function<void(const std::stop_token&)>;

  virtual ~Crew() = default;

  /// Runs `own` on this thread, and `help` on up to `most` threads that are idle meanwhile. Returns
  /// when all have. A helper's token fires if `stop` does, if `own` throws, or if that thread has
  /// other work. Once a helper returns with its token unfired, no more are sent.
  virtual void together(const std::function<void()>& own, const Help& help, std::size_t most,
                        const std::stop_token& stop) = 0;
};

/// Gives a thread the number of its next part, or nothing when it is to return.
using NextPart = std::function<std::optional<std::size_t>()>;

/// Has parts 0 to count - 1 done by calls of worker(call, next), on this thread and on those of
/// call.crew. This thread starts at part 0 and helpers at the last, so that they seldom wait for
/// one region. A part at which a helper throws is done again, so it must be safe to repeat.
void share_parts(const Call& call, std::size_t count,
                 const std::function<void(const Call&, const NextPart&)>& worker);

/// Runs `own` on this thread. `other` runs once, on an idle thread meanwhile or else afterwards.
/// It cannot be called back, so it must take no more than a millisecond or so.
void side_by_side(const Call& call, const std::function<void()>& own,
                  const std::function<void()>& other);

}  // namespace knoll::terrain
