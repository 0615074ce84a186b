#include "terrain/placed/drawn_width.hpp"

#include <algorithm>

#include "assets/assets.hpp"
#include "places/space.hpp"

namespace knoll::terrain {
namespace {

/// The longer side of a rectangle around its lines and polygons.
double width_of(const places::Geometry& geometry) {
  const places::Tracer tracer({}, geometry.is_lonlat);
  math::Vec low = {1e30, 1e30};
  math::Vec high = {-1e30, -1e30};
  const auto take = [&](const places::Line& line) {
    for (const places::Position& position : line) {
      const math::Vec point = tracer.point(position);
      low = {std::min(low.x, point.x), std::min(low.y, point.y)};
      high = {std::max(high.x, point.x), std::max(high.y, point.y)};
    }
  };
  for (const places::Feature& feature : geometry.features) {
    std::ranges::for_each(feature.lines, take);
    for (const places::Polygon& polygon : feature.polygons) take(polygon.front());
  }
  return std::max(high.x - low.x, high.y - low.y);
}

}  // namespace

double widest_or_drawn_m(double widest_m, const Context& context) {
  if (widest_m > 0) return widest_m;
  for (const params::Value& layer : context.layers_below) {
    if (layer["mute"].flag()) continue;
    for (const assets::Place* place : context.assets->places_named_in(layer)) {
      widest_m = std::max(widest_m, width_of(*place->geometry));
    }
  }
  return widest_m;
}

}  // namespace knoll::terrain
