#include "terrain/placed/raster_source.hpp"

#include <fmt/format.h>

#include "assets/assets.hpp"
#include "rasters/drape.hpp"
#include "terrain/eval/arithmetic.hpp"
#include "terrain/eval/stack.hpp"
#include "terrain/masks/mask_list.hpp"
#include "terrain/placed/block_points.hpp"

namespace knoll::terrain {
namespace {

using namespace params;
using rasters::Georeference;
using rasters::Raster;

constexpr std::size_t most_border_bytes = 48 << 20;

/// Blames the key if it was given, and otherwise the layer or mask that lacks it.
[[noreturn]] void refuse(const Value& settings, const char* key, std::string cause) {
  const Value& blamed = settings[key];
  throw InputError(
      {{blamed.given ? blamed.line : settings.line, blamed.pointer, std::move(cause)}});
}

Georeference on_sphere(const Value& settings) {
  const std::vector<double>& bounds = settings["bounds"].numbers;
  const auto [west, north, east, south] = std::array{bounds[0], bounds[1], bounds[2], bounds[3]};
  const double most_lon = std::max(std::abs(west), std::abs(east));
  const double most_lat = std::max(std::abs(north), std::abs(south));
  const std::string form = "on a sphere it is [west, north, east, south] in degrees";
  if (most_lat > 90 || most_lon > 360) {
    const bool is_swapped = most_lon <= 90 && most_lat <= 360;
    refuse(settings, "bounds",
           (is_swapped ? "has a latitude beyond 90; are longitude and latitude swapped? Here, "
                       : "is not in degrees; ") +
               form);
  }
  const double width = east > west ? east - west : east + 360 - west;
  if (north - south < 1e-12) refuse(settings, "bounds", "must have north above south; " + form);
  if (west == east || width < 1e-12 || width > 360) {
    refuse(settings, "bounds", "must span more than 0 and at most 360 degrees of longitude");
  }
  return {.corner = {west, north}, .column_step = {width, 0}, .row_step = {0, south - north}};
}

Georeference on_plane(const Value& settings) {
  const std::vector<double>& bounds = settings["bounds"].numbers;
  if (bounds[2] - bounds[0] < 1e-6 || bounds[3] - bounds[1] < 1e-6) {
    refuse(settings, "bounds", "must be [x0, z0, x1, z1], with the lower x and z first");
  }
  return {.system = Georeference::System::mercator,
          .corner = {bounds[0], -bounds[1]},
          .column_step = {bounds[2] - bounds[0], 0},
          .row_step = {0, bounds[1] - bounds[3]}};
}

Georeference georeference_of(const Value& settings, const Context& context,
                             const assets::NamedFile& used) {
  const Raster& raster = *used.file->raster;
  if (!settings["bounds"].present) {
    if (!raster.placing_fault.empty()) {
      refuse(settings, "file", fmt::format("{}: {}", used.name, raster.placing_fault));
    }
    if (!raster.georeference) {
      refuse(settings, "bounds",
             fmt::format("is required, because {} does not say where it lies", quote(used.name)));
    }
    if (settings["flip"].flag()) refuse(settings, "flip", "needs `bounds`");
    return *raster.georeference;
  }
  Georeference place = context.dims == 3 ? on_sphere(settings) : on_plane(settings);
  if (settings["flip"].flag()) {
    place.corner[1] += place.row_step[1];
    place.row_step[1] *= -1;
  }
  place.column_step[0] /= raster.values.columns();
  place.row_step[1] /= raster.values.rows();
  return place;
}

/// A raster's distances to its gaps go by the shape of its samples, which `bounds` can change.
const rasters::Pyramid& border_of(const Value& settings, const Context& context,
                                  const assets::NamedFile& used, const Georeference& place) {
  const Raster& raster = *used.file->raster;
  if (raster.border.empty() || !settings["bounds"].present || settings["falloff"].number() == 0) {
    return raster.border;
  }
  if (!raster.georeference && context.dims == 2 &&
      std::abs(std::abs(place.column_step[0] / place.row_step[1]) - 1) < 0.01) {
    return raster.border;
  }
  if (raster.border.bytes() > most_border_bytes) {
    refuse(
        settings, "falloff",
        fmt::format(
            "cannot be measured from the gaps of {}, which is too large, once `bounds` has moved "
            "it; "
            "place it with: gdal_translate -a_srs SYSTEM -a_ullr WEST NORTH EAST SOUTH IN OUT.tif",
            quote(used.name)));
  }
  // Whatever holds the result holds the raster too, so no other raster can come to that address.
  const std::string key = fmt::format("border {} {} {} {} {}", fmt::ptr(&raster), context.dims,
                                      place.corner[1], place.column_step[0], place.row_step[1]);
  return context.assets->derived<rasters::Pyramid>(key, [&] { return raster.border_at(place); });
}

/// A raster's samples as heights or a mask's measure.
class Source {
 public:
  Source(const Value& settings, const Context& context, bool is_mask)
      : Source(settings, context, is_mask, context.assets->raster(settings)) {}

  /// Returns false, and leaves both unset, if the block lies well outside the raster.
  bool read(const Block& block, const Field& value, const Field& weight) const {
    const places::Ball ball = ball_around(block.points);
    const places::Ball& bounds = drape_.bounds();
    if (length(ball.centre - bounds.centre) > ball.radius_m + bounds.radius_m) return false;
    const Coordinates& position = block.points.coordinates();
    places::Packet points{};
    places::Lanes<double> footprints_m;
    for (std::size_t first = 0; first < value.count; first += places::packet_size) {
      std::copy_n(position[0] + first, places::packet_size, points.x.begin());
      std::copy_n(position[1] + first, places::packet_size, points.y.begin());
      if (block.dims() == 3)
        std::copy_n(position[2] + first, places::packet_size, points.z.begin());
      for (std::size_t k = 0; k < places::packet_size; ++k) {
        footprints_m[k] = footprint_at(block.detail, first + k);
      }
      std::size_t i = first;
      for (const auto& [own, share] : drape_.read(points, footprints_m, value.axes > 0)) {
        store(value, i, share.value > 0 ? black_ + own.value * step_ : 0, own.gradient * step_);
        store(weight, i++, share.value, share.gradient);
      }
    }
    return true;
  }

  Traits traits;

 private:
  Source(const Value& settings, const Context& context, bool is_mask, const assets::NamedFile& used)
      : Source(settings, context, is_mask, used, georeference_of(settings, context, used)) {}

  Source(const Value& settings, const Context& context, bool is_mask, const assets::NamedFile& used,
         const Georeference& place)
      : drape_(*used.file->raster,
               is_mask ? used.file->raster->border : border_of(settings, context, used, place),
               place, space_of(context), is_mask ? 0 : settings["falloff"].number()) {
    const Raster& raster = *used.file->raster;
    read_range(settings, is_mask, used);
    const auto [low, high] = raster.values.range();
    const bool is_flat = context.dims == 2 && place.system == Georeference::System::mercator;
    const double projecting = is_flat ? 0 : place.system == Georeference::System::utm ? 70 : 40;
    const double planes = 1 + (raster.border.empty() ? 0 : 1) + (raster.alpha.empty() ? 0 : 1);
    // A sketch shows one landform. Real elevation has its own valleys, which drainage should keep.
    const double widest_share = raster.white == 255 ? 1 : 0.5;
    traits = {
        .cost = 15 + 25 * planes + projecting,
        .whole_at_m = drape_.whole_at_m(),
        .widest_m = drape_.width_m() * widest_share,
        .amplitude_m = std::max(std::abs(black_ + low * step_), std::abs(black_ + high * step_))};
  }

  void read_range(const Value& settings, bool is_mask, const assets::NamedFile& used) {
    const Raster& raster = *used.file->raster;
    const Value& range = settings["range"];
    if (range.present && raster.white == 0) {
      refuse(settings, "range",
             fmt::format("is for the greys of a picture, and {} holds heights; leave it out, and "
                         "scale them with a `remap` layer",
                         quote(used.name)));
    }
    const bool is_picture =
        raster.white > 0 && !raster.georeference && raster.placing_fault.empty();
    if (range.present) {
      black_ = range.numbers[0];
      step_ = (range.numbers[1] - range.numbers[0]) / raster.white;
    } else if (is_picture && is_mask) {
      step_ = 1 / raster.white;
    } else if (is_picture) {
      refuse(settings, "range",
             fmt::format("is required: the heights of black and white in {}", quote(used.name)));
    }
  }

  rasters::Drape drape_;
  double black_ = 0;
  double step_ = 1;
};

/// The value, weighed by how much the raster covers each point.
Node faded_raster(const Source& source) {
  return {[source](const Ground& ground, const Field& out) {
            Scratch scratch;
            const Field weight = scratch.field_like(out);
            source.read(ground.block(), out, weight) ? multiply(out, weight) : fill(out, 0);
          },
          source.traits};
}

Node compile_mask(const Value& settings, const Context& context) {
  const Source source(settings, context, true);
  if (!settings["min"].present && !settings["max"].present) return faded_raster(source);
  // With no data there is nothing to compare, so the measure is put outside every span.
  const auto run = [source](const Ground& ground, const Field& out) {
    Scratch scratch;
    const Field weight = scratch.field_like(out);
    if (!source.read(ground.block(), out, weight)) return fill(out, no_bearing);
    each_point(out.count, [=](std::size_t i) {
      const float value = out.value[i];
      out.value[i] = weight.value[i] >= 0.5F ? value : no_bearing;
    });
  };
  return {run, source.traits};
}

std::vector<Param> raster_keys(std::string range_help) {
  return {
      text("file", 1024,
           "A GeoTIFF, PNG, `.hgt`, `.r16`, `.raw` or `.f32` in or below the world file's folder.")
          .required(),
      numbers("bounds", 4, -1e9, 1e9,
              "Its outer edges: x0, z0, x1, z1, or on a sphere west, north, east, south in "
              "degrees. A GeoTIFF or `.hgt` needs none, and is moved if it is given them."),
      numbers("range", 2, -1e7, 1e7, std::move(range_help)).usually(-2000, 5000),
      choice("encoding", {"gray", "terrarium", "mapbox"}, "How a picture's colours hold values.")
          .otherwise("gray"),
      flag("flip", "The file's first row is the southern one."),
      numbers("size", 2, 1, 1e6,
              "The columns and rows of a file with no header that is not square.")
          .whole(),
      flag("big_endian", "A file with no header has its most significant bytes first.")};
}

}  // namespace

Node blended_raster(const Value& layer, const Context& context, Mix how) {
  const Source source(layer, context, false);
  Traits traits{.is_smooth = how != Mix::min && how != Mix::max, .reads = {{}}};
  traits.include(source.traits);
  const auto run = [source, how](const Ground& ground, const Field& out) {
    copy(ground.at(), out);
    Scratch scratch;
    const Field value = scratch.field_like(out);
    const Field weight = scratch.field_like(out);
    if (source.read(ground.block(), value, weight)) mix(how, out, value, weight, 1);
  };
  return {run, traits};
}

SourceType raster_layer_type() {
  std::vector<Param> keys = raster_keys("The heights of black and white, which a picture needs.");
  keys.insert(
      keys.begin() + 3,
      number("falloff", 0, 1e7, "How far inside its edges, and from gaps, it has full effect.")
          .otherwise("0")
          .in("m")
          .usually(0, 5000));
  return {"raster",
          "Heights from a file. Outside it, and where it has no data, the layer does nothing.",
          std::move(keys), [](const Value& settings, const Context& context) {
            return faded_raster(Source(settings, context, false));
          }};
}

SourceType raster_mask_type() {
  return {
      "raster",
      "Values from a file. With neither `min` nor `max`, the value itself is the weight. Outside "
      "the file, and where it has no data, the weight is 0.",
      raster_keys("The values of black and white. For a picture, 0 and 1 by default."),
      compile_mask};
}

}  // namespace knoll::terrain
