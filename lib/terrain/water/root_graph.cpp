#include "terrain/water/root_graph.hpp"

#include <numeric>

#include "terrain/water/neighbours.hpp"
#include "terrain/water/reach.hpp"

namespace knoll::terrain {
namespace {

using Role = RootGraph::Role;

/// A node belongs to the province that it reaches in this many steps straight downhill. So borders
/// follow ridges, where water would part anyway.
constexpr int descent_steps = 20;
/// On level ground a border wanders by up to this many cells instead.
constexpr int border_wander = 9;
static_assert(descent_steps + border_wander + longest_reach + 1 + Lattice::site_overhang <=
              province_fringe);

void add_nodes(RootGraph& graph, std::span<const CellSpan> spans, const Lattice& lattice,
               const Bedrock& bedrock, float sea_level) {
  std::size_t count = 0;
  for (const auto& [first, last] : spans) {
    count += (last.row - first.row + 1) * (last.column - first.column + 1);
  }
  // Growing by doubling would leave megabytes idle in the thread's heap.
  graph.nodes.reserve(count);
  std::vector<Vec> points;
  points.reserve(count);
  for (const auto& [first, last] : spans) {
    for (Cell cell = first; cell.row <= last.row; ++cell.row) {
      for (cell.column = first.column; cell.column <= last.column; ++cell.column) {
        graph.nodes.push_back({lattice.site(cell), Role::land, 0});
        points.push_back(graph.nodes.back().site.at);
      }
    }
  }
  const std::vector<float> ground = bedrock.heights(points, lattice.cell_m());
  for (std::size_t k = 0; k < points.size(); ++k) {
    graph.nodes[k].ground = ground[k];
    if (ground[k] <= sea_level) graph.nodes[k].role = Role::sea;
  }
}

/// Links the land among the first `own` of `members`. The rest are the nodes around those.
void link(RootGraph& graph, std::span<const std::uint32_t> members, std::size_t own,
          const Window& window, double cell_m) {
  std::vector<Vec> points(members.size());
  for (std::size_t k = 0; k < members.size(); ++k) points[k] = graph.nodes[members[k]].site.at;
  const Neighbours neighbours(points, window, cell_m);
  Surroundings around;
  for (std::uint32_t k = 0; k < own; ++k) {
    RootGraph::Node& node = graph.nodes[members[k]];
    if (node.role != Role::land) continue;
    around.look(neighbours, k, longest_reach * cell_m);
    node.first_link = graph.links.size();
    for (const Surroundings::Near& near : around.all()) {
      if (around.is_clear(near))
        graph.links.push_back({members[near.index], std::sqrt(near.square_m)});
    }
    // Sums over a node's links must not depend on the order in which they were found.
    std::ranges::sort(std::span(graph.links).subspan(node.first_link), {}, &RootGraph::Link::to);
    node.link_count = graph.links.size() - node.first_link;
    graph.land.push_back(members[k]);
  }
}

/// Smooth noise from -1 to 1, with features about `size` cells wide.
double drift(const Lattice& lattice, const Cell& cell, int size, int part) {
  const auto split = [size](std::int64_t index) {
    const std::int64_t within = (index % size + size) % size;
    return std::pair{index - within, static_cast<double>(within) / size};
  };
  const auto [row, down] = split(cell.row);
  const auto [column, across] = split(cell.column);
  double sum = 0;
  for (int k = 0; k < 4; ++k) {
    const std::uint64_t id = lattice.site({0, row + k / 2 * size, column + k % 2 * size}).id;
    sum += swing(id, part) * (k / 2 == 0 ? 1 - down : down) * (k % 2 == 0 ? 1 - across : across);
  }
  return sum;
}

/// Makes foreign the land that drains toward another province.
void draw_border(RootGraph& graph, const CellSpan& span, const Lattice& lattice) {
  constexpr int side = province_cells + 2 * province_fringe;
  std::vector<int> downhill(graph.nodes.size());
  for (int k = 0; k < side * side; ++k) {
    downhill[k] = k;
    const bool is_at_edge =
        std::min(k / side, k % side) == 0 || std::max(k / side, k % side) == side - 1;
    if (is_at_edge || graph.nodes[k].role == Role::sea) continue;
    for (const int step : {-side - 1, -side, -side + 1, -1, 1, side - 1, side, side + 1}) {
      if (graph.nodes[k + step].ground < graph.nodes[downhill[k]].ground) downhill[k] = k + step;
    }
  }
  const auto is_inside = [](double index, double slack) {
    return index >= province_fringe - slack && index < province_fringe + province_cells + slack;
  };
  const auto is_ours = [&](int k) {
    const int row = k / side;
    const int column = k % side;
    if (!is_inside(row, border_wander) || !is_inside(column, border_wander)) return false;
    if (is_inside(row, -border_wander) && is_inside(column, -border_wander)) return true;
    const Cell cell{0, span.first.row + row, span.first.column + column};
    const auto shift = [&](int part) {
      return std::floor(0.65 * border_wander * drift(lattice, cell, 23, part) +
                        0.3 * border_wander * drift(lattice, cell, 7, part) + 0.5);
    };
    return is_inside(row + shift(2), 0) && is_inside(column + shift(3), 0);
  };
  for (int k = 0; k < side * side; ++k) {
    int end = k;
    for (int step = 0; step < descent_steps && downhill[end] != end; ++step) end = downhill[end];
    if (graph.nodes[k].role == Role::land && !is_ours(end)) graph.nodes[k].role = Role::foreign;
  }
}

}  // namespace

CellSpan province_span(std::int64_t row, std::int64_t column) {
  constexpr int half = province_cells / 2 + province_fringe;
  return {{0, row * province_cells - half, column * province_cells - half},
          {0, row * province_cells + half - 1, column * province_cells + half - 1}};
}

void RootGraph::read_conditions(std::span<const std::uint32_t> some, const Bedrock& bedrock,
                                double cell_m) {
  std::vector<Vec> points(some.size());
  for (std::size_t k = 0; k < points.size(); ++k) points[k] = nodes[some[k]].site.at;
  const std::vector<Setting> settings = bedrock.settings(points, cell_m);
  for (std::size_t k = 0; k < points.size(); ++k) {
    nodes[some[k]].plateau = settings[k].plateau;
    nodes[some[k]].rain_mm = settings[k].thawed_mm(settings[k].ground);
    nodes[some[k]].rock = settings[k].rock;
  }
}

RootGraph RootGraph::of_province(std::int64_t row, std::int64_t column, const Lattice& lattice,
                                 const Bedrock& bedrock, float sea_level) {
  RootGraph graph;
  const CellSpan span = province_span(row, column);
  add_nodes(graph, {&span, 1}, lattice, bedrock, sea_level);
  draw_border(graph, span, lattice);
  std::vector<std::uint32_t> members(graph.nodes.size());
  std::iota(members.begin(), members.end(), 0);
  link(graph, members, members.size(), lattice.covering(span), lattice.cell_m());
  graph.read_conditions(graph.land, bedrock, lattice.cell_m());
  return graph;
}

RootGraph RootGraph::of_sphere(const Lattice& lattice, const Bedrock& bedrock, float sea_level) {
  constexpr int patch = 24;
  const std::int64_t side = lattice.cells_a_side();
  std::vector<CellSpan> faces(6);
  for (int face = 0; face < 6; ++face) faces[face] = {{face, 0, 0}, {face, side - 1, side - 1}};
  RootGraph graph;
  graph.nodes.reserve(6 * side * side);
  add_nodes(graph, faces, lattice, bedrock, sea_level);

  // Neighbours are found a patch at a time, since no one view takes in a whole sphere.
  const auto link_patch = [&](const CellSpan& own) {
    bedrock.visit().call().check();
    const Window window = lattice.covering(own).grown((longest_reach + 2 * Lattice::site_overhang) *
                                                      lattice.cell_m());
    std::vector<std::uint32_t> members;
    std::vector<std::uint32_t> others;
    for (const auto& [first, last] : lattice.cells_under(window)) {
      for (std::int64_t row = first.row; row <= last.row; ++row) {
        for (std::int64_t column = first.column; column <= last.column; ++column) {
          const bool is_own = first.face == own.first.face && row >= own.first.row &&
                              row <= own.last.row && column >= own.first.column &&
                              column <= own.last.column;
          (is_own ? members : others).push_back((first.face * side + row) * side + column);
        }
      }
    }
    const std::size_t own_count = members.size();
    members.insert(members.end(), others.begin(), others.end());
    link(graph, members, own_count, window, lattice.cell_m());
  };
  for (int face = 0; face < 6; ++face) {
    for (std::int64_t row = 0; row < side; row += patch) {
      for (std::int64_t column = 0; column < side; column += patch) {
        link_patch({{face, row, column},
                    {face, std::min(row + patch, side) - 1, std::min(column + patch, side) - 1}});
      }
    }
  }
  graph.read_conditions(graph.land, bedrock, lattice.cell_m());
  return graph;
}

}  // namespace knoll::terrain
