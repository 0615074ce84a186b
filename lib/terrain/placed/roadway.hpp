// Where a road runs, which is the same at every seed: its middle line, and stations along it.
#pragma once

#include <optional>
#include <vector>

#include "places/strip_tree.hpp"
#include "terrain/placed/survey.hpp"

namespace knoll::terrain {

/// Stations are numbered through all the lines. A position between two has a fraction.
class Roadway {
 public:
  /// A station that lies on an earlier line, or on an earlier part of its own.
  struct Junction {
    std::size_t station;
    std::size_t before;  ///< the last station of the other before that place
    double share;        ///< of the way on to the next
    double beyond_m;     ///< how far the station lies past the other's end, if it does
    std::size_t other_line;
  };

  struct Line {
    std::size_t first_station;
    std::size_t steps;  ///< one fewer than its stations
    double step_m;
    std::vector<Junction> junctions = {};
  };

  /// It follows the geometry's lines and the rings of its polygons. Throws params::InputError if
  /// there are none. With `surveys_edges`, the survey has each station's middle, left and right.
  Roadway(const places::Geometry& geometry, places::Space space, double width_m,
          double bend_radius_m, bool surveys_edges);

  const places::StripTree& tree() const { return tree_; }
  const std::vector<Line>& lines() const { return lines_; }
  const Survey& survey() const { return *survey_; }
  std::size_t bytes() const;

  const Line& line_of(const places::Strip& strip) const { return lines_[marks_[strip.first].line]; }
  /// The station at a share of the way along a strip.
  double station_at(const places::Strip& strip, double share) const {
    const double first = marks_[strip.first].station;
    return first + (marks_[strip.last].station - first) * share;
  }

 private:
  struct Mark {
    double station;
    std::size_t line;
  };

  Roadway(const std::vector<places::Path>& paths, places::Space space, double width_m,
          bool surveys_edges);
  void add_line(const places::Path& path, const std::vector<double>& along_m, double step_m,
                double edge_m, std::vector<math::Vec>& points);
  Junction junction_with(std::size_t station, const math::Vec& place,
                         const places::Strip& strip) const;
  void find_junctions(const std::vector<math::Vec>& points, std::size_t stride, double within_m);

  places::StripTree tree_;
  std::vector<Mark> marks_;  ///< for each of the tree's vertices
  std::vector<Line> lines_;
  std::optional<Survey> survey_;
};

}  // namespace knoll::terrain
