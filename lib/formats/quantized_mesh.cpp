#include "formats/quantized_mesh.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "formats/little_endian.hpp"
#include "math/mercator.hpp"
#include "terrain/eval/waters.hpp"

namespace knoll::formats {
namespace {

constexpr int cells = grid::GeographicTile::cells;
constexpr int side = cells + 1;
constexpr double top_code = 32767;
constexpr double equator_radius_m = math::earth_radius_m;
constexpr double polar_radius_m = 6356752.3142451793;

/// Earth-centred and earth-fixed.
struct Vector {
  double x, y, z;

  Vector operator+(const Vector& other) const { return {x + other.x, y + other.y, z + other.z}; }
  Vector operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
  double dot(const Vector& other) const { return x * other.x + y * other.y + z * other.z; }
  double length() const { return std::sqrt(dot(*this)); }
};

/// Steps east and north of the tile's south-west corner.
struct Vertex {
  int column, row;
};

/// What all tiles share. The format needs vertices numbered in order of first use.
struct Topology {
  std::vector<Vertex> vertices;
  std::string triangles_and_edges;

  Topology() {
    std::vector<int> numbers(side * side, -1);
    append<std::uint32_t>(triangles_and_edges, 2 * cells * cells);
    for (int row = 0; row < cells; ++row) {
      for (int corner = row * side; corner < row * side + cells; ++corner) {
        for (const int step : {0, 1, side + 1, 0, side + 1, side}) {
          const int at = corner + step;
          const int high_water = static_cast<int>(vertices.size());
          if (numbers[at] < 0) {
            numbers[at] = high_water;
            vertices.push_back({at % side, at / side});
          }
          append<std::uint16_t>(triangles_and_edges, high_water - numbers[at]);
        }
      }
    }
    const auto add_edge = [&](int first, int stride) {
      append<std::uint32_t>(triangles_and_edges, side);
      for (int i = 0; i < side; ++i) {
        append<std::uint16_t>(triangles_and_edges, numbers[first + i * stride]);
      }
    };
    add_edge(0, side);          // west
    add_edge(0, 1);             // south
    add_edge(cells, side);      // east
    add_edge(cells * side, 1);  // north
  }
};

/// A tile's heights and their places in space.
class Ground {
 public:
  Ground(const terrain::Terrain& terrain, const grid::GeographicTile& tile, double footprint_m,
         bool is_surface, const terrain::Call& call)
      : step_m_(tile.step_m()) {
    std::vector<double> longitudes;
    std::vector<double> latitudes;
    for (int i = -1; i <= side; ++i) {
      longitudes_.push_back(math::sincos_degrees(longitudes.emplace_back(tile.longitude(i))));
      latitudes_.push_back(math::sincos_degrees(latitudes.emplace_back(tile.latitude(i))));
    }
    heights_ =
        terrain.values(terrain.field(is_surface ? "surface" : "height"),
                       terrain::Places::lonlat_grid(longitudes, latitudes, footprint_m), call);
  }

  double height(int column, int row) const { return heights_[(row + 1) * (side + 2) + column + 1]; }
  double height(Vertex vertex) const { return height(vertex.column, vertex.row); }

  /// The lowest and highest vertex.
  std::pair<double, double> span() const {
    std::pair span{height(0, 0), height(0, 0)};
    for (int at = 0; at < side * side; ++at) {
      const double here = height(at % side, at / side);
      span = {std::min(span.first, here), std::max(span.second, here)};
    }
    return span;
  }

  void raise_to(float level) {
    for (float& height : heights_) height = std::max(height, level);
  }

  Vector position(Vertex vertex) const {
    const Vector normal = up(vertex);
    constexpr double across = equator_radius_m * equator_radius_m;
    const Vector outward{across * normal.x, across * normal.y,
                         polar_radius_m * polar_radius_m * normal.z};
    return outward * (1 / std::sqrt(outward.dot(normal))) + normal * height(vertex);
  }

  /// Of any length.
  Vector normal(Vertex vertex) const {
    const auto [column, row] = vertex;
    const math::SinCos lon = longitudes_[column + 1];
    const math::SinCos lat = latitudes_[row + 1];
    if (lat.cos == 0) return up(vertex);
    const Vector east{-lon.sin, lon.cos, 0};
    const Vector north{-lat.sin * lon.cos, -lat.sin * lon.sin, lat.cos};
    return up(vertex) * (2 * step_m_) +
           east * ((height(column - 1, row) - height(column + 1, row)) / lat.cos) +
           north * (height(column, row - 1) - height(column, row + 1));
  }

 private:
  Vector up(Vertex vertex) const {
    const math::SinCos lon = longitudes_[vertex.column + 1];
    const math::SinCos lat = latitudes_[vertex.row + 1];
    return {lat.cos * lon.cos, lat.cos * lon.sin, lat.sin};
  }

  double step_m_;
  std::vector<math::SinCos> longitudes_;
  std::vector<math::SinCos> latitudes_;
  std::vector<float> heights_;
};

Vector box_centre(std::span<const Vector> points) {
  Vector low = points.front();
  Vector high = low;
  for (const Vector& p : points) {
    low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
  }
  return (low + high) * 0.5;
}

/// The lowest point above `centre` that is below the horizon only when all of `points` are, in the
/// frame where the ellipsoid is the unit sphere. After Kevin Ring, "Computing the horizon occlusion
/// point" (2013).
Vector horizon_point(std::span<const Vector> points, const Vector& centre) {
  const auto scaled = [](const Vector& p) {
    return Vector{p.x / equator_radius_m, p.y / equator_radius_m, p.z / polar_radius_m};
  };
  const Vector direction = scaled(centre) * (1 / scaled(centre).length());
  double least_cosine = 1;
  for (const Vector& point : points) {
    const Vector p = scaled(point);
    const double cos_apart = std::min(p.dot(direction) / p.length(), 1.0);
    const double cos_reach = 1 / std::max(p.length(), 1.0);
    const double sines = std::sqrt((1 - cos_apart * cos_apart) * (1 - cos_reach * cos_reach));
    least_cosine = std::min(least_cosine, cos_apart * cos_reach - sines);
  }
  // A whole hemisphere has no such point, and a very distant one is the limit.
  return direction * (1 / std::max(least_cosine, 1e-6));
}

void append_header(std::string& file, std::span<const Vector> points, double low, double high) {
  const Vector centre = box_centre(points);
  double radius = 0;
  for (const Vector& point : points) radius = std::max(radius, (point + centre * -1).length());
  // Quantising moves a vertex by up to half a step along each of the tile's three axes.
  radius += (2 * radius + high - low) / top_code;
  append<Vector>(file, centre);
  append<float>(file, static_cast<float>(low));
  append<float>(file, static_cast<float>(high));
  append<Vector>(file, centre);
  append<double>(file, radius);
  append<Vector>(file, horizon_point(points, centre));
}

/// One coordinate of every vertex, given from 0 to 1, as zigzag differences.
template <class Fraction>
void append_coordinates(std::string& file, std::span<const Vertex> vertices, Fraction fraction) {
  int previous = 0;
  for (const Vertex& vertex : vertices) {
    const int code = static_cast<int>(std::floor(fraction(vertex) * top_code + 0.5));
    const int step = code - previous;
    append<std::uint16_t>(file, step >= 0 ? 2 * step : -2 * step - 1);
    previous = code;
  }
}

/// Two bytes a normal, folded onto an octahedron (Cigolle et al., 2014).
std::string oct_normals(const Ground& ground, std::span<const Vertex> vertices) {
  std::string bytes;
  for (const Vertex& vertex : vertices) {
    Vector n = ground.normal(vertex);
    n = n * (1 / (std::abs(n.x) + std::abs(n.y) + std::abs(n.z)));
    if (n.z < 0) {
      n = {(1 - std::abs(n.y)) * (n.x < 0 ? -1 : 1), (1 - std::abs(n.x)) * (n.y < 0 ? -1 : 1), 0};
    }
    for (const double part : {n.x, n.y}) {
      append<std::uint8_t>(bytes, static_cast<std::uint8_t>(part * 127.5 + 128));
    }
  }
  return bytes;
}

/// 255 where the mesh lies under the sea, north row first; one byte if that is everywhere or
/// nowhere.
constexpr int mask_pixels = 256;

/// The mask's pixels are closer than the vertices, and so is the detail in them.
double mask_footprint_m(double footprint_m) { return footprint_m * cells / mask_pixels; }

/// For a world with rivers, which are too narrow to find between the vertices.
std::string sampled_water_mask(const terrain::Terrain& terrain, const grid::GeographicTile& tile,
                               double footprint_m, const terrain::Call& call) {
  const double step = tile.step_degrees() * cells / mask_pixels;
  std::vector<double> longitudes(mask_pixels);
  std::vector<double> latitudes(mask_pixels);
  for (int i = 0; i < mask_pixels; ++i) {
    longitudes[i] = tile.longitude(0) + (i + 0.5) * step;
    latitudes[i] = tile.latitude(cells) - (i + 0.5) * step;
  }
  const auto places =
      terrain::Places::lonlat_grid(longitudes, latitudes, mask_footprint_m(footprint_m));
  std::vector<float> kinds(places.size());
  std::vector<float> cover(places.size());
  const terrain::FieldSamples water{terrain.field("water"), kinds};
  terrain.sample(places, {.fields = {&water, 1}, .river_cover = cover}, call);
  std::string mask(places.size(), '\0');
  for (std::size_t i = 0; i < mask.size(); ++i) {
    const float share = kinds[i] == float{terrain::river} ? cover[i] : std::min(kinds[i], 1.0F);
    mask[i] = static_cast<char>(static_cast<std::uint8_t>(255 * share));
  }
  const bool is_uniform = mask.find_first_not_of(mask.front()) == std::string::npos;
  return is_uniform ? mask.substr(0, 1) : mask;
}

std::string water_mask(const Ground& ground, double sea_level) {
  const auto [low, high] = ground.span();
  if (low >= sea_level) return {'\0'};
  if (high < sea_level) return {'\xff'};
  constexpr int pixels = mask_pixels;
  constexpr int per_cell = pixels / cells;
  std::string mask;
  for (int y = pixels - 1; y >= 0; --y) {
    const double north = (y % per_cell + 0.5) / per_cell;
    const auto on_line = [&](int column) {
      return ground.height(column, y / per_cell) * (1 - north) +
             ground.height(column, y / per_cell + 1) * north;
    };
    for (int x = 0; x < pixels; ++x) {
      const double east = (x % per_cell + 0.5) / per_cell;
      const double height = on_line(x / per_cell) * (1 - east) + on_line(x / per_cell + 1) * east;
      mask.push_back(height < sea_level ? '\xff' : '\0');
    }
  }
  return mask;
}

void append_extension(std::string& file, std::uint8_t id, const std::string& body) {
  append<std::uint8_t>(file, id);
  append<std::uint32_t>(file, body.size());
  file += body;
}

}  // namespace

terrain::Cost quantized_mesh_cost(const terrain::Terrain& terrain, const grid::GeographicTile& tile,
                                  double footprint_m) {
  constexpr double cost_of_a_vertex = 60;
  std::array<double, side + 2> longitudes{};
  std::array<double, side + 2> latitudes{};
  for (int i = -1; i <= side; ++i) {
    longitudes[i + 1] = tile.longitude(i);
    latitudes[i + 1] = tile.latitude(i);
  }
  const auto places = terrain::Places::lonlat_grid(longitudes, latitudes, footprint_m);
  terrain::Extent extent = terrain::Extent::of(places, terrain.surface());
  const terrain::Cost mesh = terrain.cost(extent) + cost_of_a_vertex * side * side;
  if (!terrain.has_rivers()) return mesh;
  // The mask needs all the regions that the mesh does.
  extent.count = mask_pixels * mask_pixels;
  extent.footprint_m = mask_footprint_m(footprint_m);
  return terrain.cost(extent, {.fields = {terrain.field("water")}}) + mesh.sampling;
}

std::string quantized_mesh(const terrain::Terrain& terrain, const grid::GeographicTile& tile,
                           double footprint_m, bool flat_sea, const terrain::Call& call) {
  static const Topology topology;
  const std::vector<Vertex>& vertices = topology.vertices;
  Ground ground(terrain, tile, footprint_m, flat_sea && terrain.has_rivers(), call);
  const std::string water = terrain.has_rivers()
                                ? sampled_water_mask(terrain, tile, footprint_m, call)
                                : water_mask(ground, terrain.sea_level());
  if (flat_sea) ground.raise_to(static_cast<float>(terrain.sea_level()));
  std::vector<Vector> points;
  points.reserve(vertices.size());
  for (const Vertex& vertex : vertices) points.push_back(ground.position(vertex));
  const double low = ground.span().first;
  const double high = ground.span().second;

  std::string file;
  append_header(file, points, low, high);
  append<std::uint32_t>(file, vertices.size());
  append_coordinates(file, vertices, [](Vertex v) { return v.column / double{cells}; });
  append_coordinates(file, vertices, [](Vertex v) { return v.row / double{cells}; });
  append_coordinates(file, vertices, [&](Vertex v) {
    return high > low ? (ground.height(v) - low) / (high - low) : 0;
  });
  file += topology.triangles_and_edges;
  append_extension(file, 1, oct_normals(ground, vertices));
  append_extension(file, 2, water);
  return file;
}

}  // namespace knoll::formats
