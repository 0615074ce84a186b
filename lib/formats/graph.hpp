// A line graph as SVG.
#pragma once

#include <array>
#include <span>
#include <string>

namespace knoll::formats {

/// `values`, of which there is at least one, are evenly spaced over `span`. `title` is not escaped.
std::string svg_graph(const std::string& title, std::array<double, 2> span,
                      std::span<const double> values);

}  // namespace knoll::formats
