// The heights along one road: near the ground, never too steep, and clear of water.
#pragma once

#include <cstddef>
#include <vector>

namespace knoll::terrain {

/// A height that the road should have at a station.
struct Pin {
  std::size_t station;
  double height;
};

/// At evenly spaced stations.
struct Section {
  std::vector<double> ground;
  std::vector<double> floor;  ///< the road is never below it
  std::vector<Pin> junctions;
  double greatest_rise;   ///< from one station to the next
  std::size_t smoothing;  ///< a change of grade is spread over twice this many stations each way
};

/// The lowest road that keeps the grade and stays above the floor, between the stations too.
std::vector<double> lowest_allowed(const Section& section);

/// The grade and the floor always hold. Within those, the road meets its junctions if it can, then
/// the ground at both ends if it can, and otherwise moves the least earth.
std::vector<double> graded(const Section& section);

}  // namespace knoll::terrain
