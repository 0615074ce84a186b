#include "formats/chunk_mesh.hpp"

#include <algorithm>
#include <cmath>

namespace knoll::formats {
namespace {

void add_vertices(Mesh& mesh, const terrain::Terrain& terrain, const grid::Grid& grid,
                  double footprint, const terrain::Call& call) {
  const grid::Grid wider = grid.grown(1);
  const std::vector<double> x = wider.column_x();
  const std::vector<double> z = wider.row_z();
  std::vector<float> heights(wider.size());
  std::vector<params::Color> colors(wider.size());
  terrain.sample(terrain::Places::grid(x, z, footprint), {.heights = heights, .colors = colors},
                 call);

  const double step_m = grid.spacing * terrain.ground_scale(grid.middle_z());
  for (int row = 0; row < grid.rows; ++row) {
    call.check();
    // By the row's own latitude, which the chunk on the other side of an edge shares.
    const double run = 2 * grid.spacing * terrain.ground_scale(grid.z(row));
    for (int column = 0; column < grid.columns; ++column) {
      const std::size_t at = (row + 1) * x.size() + column + 1;
      const double east = double{heights[at - 1]} - heights[at + 1];
      const double south = double{heights[at - x.size()]} - heights[at + x.size()];
      const double up = std::max(run, 1e-30);
      const double length = std::sqrt(east * east + up * up + south * south);
      mesh.positions.push_back(
          {static_cast<float>(column * step_m), heights[at], static_cast<float>(row * step_m)});
      mesh.normals.push_back({static_cast<float>(east / length), static_cast<float>(up / length),
                              static_cast<float>(south / length)});
      mesh.colors.push_back(colors[at]);
    }
  }
}

/// The corners go counter-clockwise.
void add_quad(Mesh& mesh, std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d) {
  mesh.indices.insert(mesh.indices.end(), {a, b, c, a, c, d});
}

/// The edge's vertices, counter-clockwise from above, starting at the north-west.
std::vector<std::uint32_t> rim(const grid::Grid& grid) {
  const int last_column = grid.columns - 1;
  const int last_row = grid.rows - 1;
  std::vector<std::uint32_t> vertices;
  const auto add = [&](int column, int row) { vertices.push_back(row * grid.columns + column); };
  for (int row = 0; row < last_row; ++row) add(0, row);
  for (int column = 0; column < last_column; ++column) add(column, last_row);
  for (int row = last_row; row > 0; --row) add(last_column, row);
  for (int column = last_column; column > 0; --column) add(column, 0);
  return vertices;
}

void add_skirt(Mesh& mesh, const grid::Grid& grid, float depth_m) {
  const std::vector<std::uint32_t> top = rim(grid);
  const std::uint32_t hem = mesh.positions.size();
  for (std::uint32_t i = 0; i < top.size(); ++i) {
    const auto [x, y, z] = mesh.positions[top[i]];
    mesh.positions.push_back({x, y - depth_m, z});
    mesh.normals.push_back(mesh.normals[top[i]]);
    mesh.colors.push_back(mesh.colors[top[i]]);
    const std::uint32_t next = (i + 1) % top.size();
    add_quad(mesh, top[i], hem + i, hem + next, top[next]);
  }
}

}  // namespace

Mesh chunk_mesh(const terrain::Terrain& terrain, const grid::Grid& grid, double footprint,
                double skirt_m, const terrain::Call& call) {
  Mesh mesh;
  mesh.name = "ground";
  const std::size_t vertices = grid.size() + (skirt_m > 0 ? 2 * (grid.columns + grid.rows) : 0);
  mesh.positions.reserve(vertices);
  mesh.normals.reserve(vertices);
  mesh.colors.reserve(vertices);
  mesh.indices.reserve(6 * vertices);
  add_vertices(mesh, terrain, grid, footprint, call);
  for (int row = 0; row + 1 < grid.rows; ++row) {
    call.check();
    for (int column = 0; column + 1 < grid.columns; ++column) {
      const std::uint32_t corner = row * grid.columns + column;
      add_quad(mesh, corner, corner + grid.columns, corner + grid.columns + 1, corner + 1);
    }
  }
  if (skirt_m > 0) add_skirt(mesh, grid, static_cast<float>(skirt_m));
  return mesh;
}

}  // namespace knoll::formats
