#include "server/routes/points.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "params/scalar.hpp"
#include "params/text.hpp"
#include "server/routing/planner.hpp"

namespace knoll::server {
namespace {

using params::Param;

/// Takes each point as the parser finishes it. A body held whole, as a tree, would take a hundred
/// times its own size.
class PointReader {
 public:
  explicit PointReader(const std::vector<Param>& keys) : keys_(keys) {}

  void take(const params::Node& parent, const params::Node& point) {
    const auto key = std::ranges::find_if(
        keys_, [&](const Param& known) { return params::same_name(known.name, parent.key); });
    if (key == keys_.end()) return;  // reading the rest of the body reports it
    const Param& shape = key->members().front();
    const std::size_t index = taken_++;
    if (add(point, shape) || faults.size() >= most_faults) return;
    try {
      params::read_node(point, shape, fmt::format("/{}/{}", key->name, index));
    } catch (const params::InputError& error) {
      faults.insert(faults.end(), error.faults().begin(), error.faults().end());
    }
  }

  PointList list;
  std::vector<params::Fault> faults;

 private:
  static constexpr std::size_t most_faults = 100;

  bool add(const params::Node& point, const Param& shape) {
    const auto size = static_cast<double>(point.items.size());
    if (point.type != params::Node::Type::array || size < shape.min || size > shape.max)
      return false;
    for (std::size_t axis = 0; axis < list.axes.size(); ++axis) {
      const auto coordinate = axis < point.items.size() ? params::number_in(point.items[axis]) : 0;
      if (!coordinate || std::abs(*coordinate) > shape.members().front().max) return false;
      list.axes[axis].push_back(*coordinate);
    }
    return true;
  }

  const std::vector<Param>& keys_;
  std::size_t taken_ = 0;
};

std::string only_key(const params::Node& root, const std::vector<Param>& keys) {
  const params::Value body = params::read_node(root, params::object("body", keys, ""), "");
  if (std::ranges::count(body.items, true, &params::Value::given) == 1) {
    return std::ranges::find(body.items, true, &params::Value::given)->name;
  }
  std::vector<std::string> names(keys.size());
  std::ranges::transform(keys, names.begin(), &Param::name);
  throw params::InputError("", fmt::format("the body needs one key: {}", fmt::join(names, " or ")));
}

}  // namespace

Param point_list(std::string name, std::size_t fewest_axes, std::size_t most_axes, double reach,
                 const std::string& help) {
  Param point = params::list("", params::number("", -reach, reach, ""), fewest_axes, most_axes, "");
  return params::list(std::move(name), std::move(point), 0, most_points,
                      help + " The server's `max_points` limits how many.");
}

PointList read_points(const Request& request, const std::vector<Param>& keys) {
  const Config& config = request.planner.config;
  const std::string_view body = request.body;
  // Punctuation shows a body to be far too long before reading it takes many times its size.
  const auto count = [&](char c) { return static_cast<std::size_t>(std::ranges::count(body, c)); };
  const std::size_t most = config.max_points + 1000;
  if (count('[') + count('{') > most || count(',') > 3 * most) {
    throw params::InputError(
        "", fmt::format("the body is over the limit of {} points, or of {} levels of nesting",
                        config.max_points, config.world_file.max_depth));
  }
  PointReader reader(keys);
  const params::Node root =
      params::parse_syntax(params::decode_file(body), config.world_file.max_depth,
                           [&](const params::Node& parent, const params::Node& point) {
                             if (request.stop.stop_requested()) throw cache::Stopped();
                             reader.take(parent, point);
                           });
  reader.list.key = only_key(root, keys);
  if (!reader.faults.empty()) throw params::InputError(std::move(reader.faults));
  check_point_count(request, '/' + reader.list.key, reader.list.axes[0].size());
  return std::move(reader.list);
}

void check_point_count(const Request& request, const std::string& pointer, std::size_t count) {
  const std::size_t limit = request.planner.config.max_points;
  if (count > limit) {
    throw params::InputError(
        pointer, fmt::format("asks for {} points, over the limit of {} a request", count, limit));
  }
}

}  // namespace knoll::server
