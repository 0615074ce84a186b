#include "terrain/eval/drawn_width.hpp"

#include <algorithm>

#include "assets/assets.hpp"
#include "places/space.hpp"

namespace knoll::terrain {
namespace {

/// The longer side of a rectangle around it.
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
    take(feature.points);
    std::ranges::for_each(feature.lines, take);
    for (const places::Polygon& polygon : feature.polygons) take(polygon.front());
  }
  return std::max(high.x - low.x, high.y - low.y);
}

/// From where the mask starts to vary on one side of its place to the same on the other.
double width_of(const params::Value& mask, const Context& context) {
  const params::Value& limit = mask["max"].present ? mask["max"] : mask["min"];
  const double beyond_m = (limit.present ? limit.number() : 0) + mask["falloff"].number();
  return width_of(*context.assets->place(mask["place"]).geometry) + 2 * std::max(beyond_m, 0.0);
}

double widest_mask_m(std::span<const params::Value> layers, const Context& context) {
  double widest_m = 0;
  for (const params::Value& layer : layers) {
    if (layer["mute"].flag()) continue;
    if (layer.text == "group") {
      widest_m = std::max(widest_m, widest_mask_m(layer["layers"].items, context));
    }
    for (const params::Value& mask : layer["mask"].items) {
      if (mask.text == "place") widest_m = std::max(widest_m, width_of(mask, context));
    }
  }
  return widest_m;
}

}  // namespace

double widest_or_drawn_m(double widest_m, const Context& context) {
  return widest_m > 0 ? widest_m : widest_mask_m(context.layers_below, context);
}

}  // namespace knoll::terrain
