// A raster laid over a plane or a sphere.
#pragma once

#include "places/packet.hpp"
#include "places/space.hpp"
#include "rasters/raster.hpp"
#include "rasters/utm.hpp"

namespace knoll::rasters {

/// A number and its gradient for each metre, along the axes of places::Space.
struct Graded {
  double value = 0;
  math::Vec gradient = {};
};

class Drape {
 public:
  struct Sample {
    Graded value;
    Graded weight;  ///< 0 outside the raster and where it has no data
  };

  /// The weight rises from 0 to 1 over `falloff_m` inward of every edge. `border` is the raster's
  /// own, or one that suits the georeference better. Both must outlive this.
  Drape(const Raster& raster, const Pyramid& border, const Georeference& georeference,
        places::Space space, double falloff_m);

  /// The weight is 0 outside it.
  const places::Ball& bounds() const { return bounds_; }
  /// About how far the raster stretches.
  double width_m() const { return width_m_; }
  /// Nothing is averaged at a finer footprint than this.
  double whole_at_m() const { return whole_at_m_; }

  /// With no gradients, those of the samples are 0.
  places::Lanes<Sample> read(const places::Packet& points,
                             const places::Lanes<double>& footprints_m, bool with_gradients) const;

 private:
  /// A place that the projection cannot show has an easting that is not a number.
  using Projections = places::Lanes<Projected>;

  void measure();
  math::Vec point_at(double column, double row) const;
  Projections from_plane(const places::Packet& points) const;
  Projections from_sphere(const places::Packet& points) const;
  Projected in_zone(const math::SinCos& longitude, const math::SinCos& latitude) const;
  Sample sample_at(const math::Vec& point, const Projected& at, double footprint_m,
                   bool with_gradient) const;
  double nearest_turn(double easting) const;
  Sloped weight_at(const Probe& probe, double columns_a_metre, double rows_a_metre) const;

  const Raster& raster_;
  const Pyramid& border_;
  Georeference place_;
  places::Space space_;
  double falloff_m_;
  double middle_easting_;
  Georeference::Offset to_column_;  ///< from an offset in the projection
  Georeference::Offset to_row_;
  math::SinCos meridian_;  ///< of a UTM zone
  Edges edges_;
  std::array<bool, 2> has_no_edge_ = {};  ///< at the first row and the last, which reach a pole
  places::Ball bounds_;
  double width_m_ = 0;
  double whole_at_m_ = 0;
};

}  // namespace knoll::rasters
