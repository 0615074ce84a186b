#include "formats/graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace knoll::formats {
namespace {

constexpr double left = 70;
constexpr double width = 910;
constexpr double middle = 160;
constexpr double half_height = 120;

constexpr const char* page =
    R"(<svg xmlns="http://www.w3.org/2000/svg" width="1000" height="310" viewBox="0 0 1000 310")"
    R"( font-family="sans-serif" font-size="13" fill="#444">
<title>{title}</title>
<rect width="1000" height="310" fill="#fff"/>
<text x="70" y="24">{title}</text>
<path d="M70 40H980M70 160H980M70 280H980" stroke="#ccc"/>
<g text-anchor="end">
<text x="62" y="44">{peak:.4g}</text><text x="62" y="164">0</text>
<text x="62" y="284">-{peak:.4g}</text><text x="980" y="299">{last:.10g}</text>
</g>
<text x="70" y="299">{first:.10g}</text>
<polyline fill="none" stroke="#2b6cb0" stroke-width="1.5" stroke-linejoin="round" points="{points}"/>
</svg>
)";

}  // namespace

std::string svg_graph(const std::string& title, std::array<double, 2> span,
                      std::span<const double> values) {
  double peak = 0;
  for (const double value : values) peak = std::max(peak, std::abs(value));
  if (peak == 0) peak = 1;
  const double step = width / std::max(static_cast<double>(values.size()) - 1, 1.0);
  std::string points;
  for (std::size_t i = 0; i < values.size(); ++i) {
    points +=
        fmt::format("{}{:.2f},{:.2f}", i == 0 ? "" : " ", left + static_cast<double>(i) * step,
                    middle - values[i] / peak * half_height);
  }
  return fmt::format(page, fmt::arg("title", title), fmt::arg("peak", peak),
                     fmt::arg("first", span[0]), fmt::arg("last", span[1]),
                     fmt::arg("points", points));
}

}  // namespace knoll::formats
