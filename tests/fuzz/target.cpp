// Any request target is either refused with a readable 4xx or rendered. Text after a line break is
// the body of a POST.
#include <cstdint>
#include <cstdlib>

#include "params/text.hpp"
#include "server/render/content.hpp"
#include "server/routes/list.hpp"
#include "server/routing/planner.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace knoll::server;
  static const Planner planner{Config(), all_routes()};
  constexpr double affordable_cost = 3e5;
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  const std::string_view target = input.substr(0, input.find('\n'));
  const std::string_view body = input.substr(target.size());
  try {
    const Resolved resolved = planner.resolve(body.empty() ? "GET" : "POST", target);
    const Plan plan = planner.plan(planner.identify(resolved, ""), body);
    if (!(plan.cost.cold() >= 0)) std::abort();
    if (plan.cost.cold() < affordable_cost) plan.render({});
  } catch (const std::exception&) {
    const ContentPtr problem = current_problem();
    if (problem->status >= 500 || !knoll::params::is_utf8(problem->body)) std::abort();
  }
  return 0;
}
