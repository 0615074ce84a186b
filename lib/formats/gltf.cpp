#include "formats/gltf.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "formats/little_endian.hpp"
#include "math/elementary.hpp"

namespace knoll::formats {
namespace {

using Json = nlohmann::json;

// glTF names things by their OpenGL constants.
constexpr int unsigned_short = 5123;
constexpr int unsigned_int = 5125;
constexpr int float32 = 5126;
constexpr int nearest = 9728;
constexpr int clamp_to_edge = 33071;
constexpr int vertex_buffer = 34962;
constexpr int index_buffer = 34963;

/// glTF's vertex colours are linear, and 8 bits of that would band in the dark.
std::vector<std::array<std::uint16_t, 4>> linear_colors(const Mesh& mesh) {
  static const std::array<std::uint16_t, 256> linear = [] {
    std::array<std::uint16_t, 256> table{};
    for (int code = 0; code < 256; ++code) {
      const double srgb = code / 255.0;
      const double light =
          srgb <= 0.04045 ? srgb / 12.92 : math::exp(2.4 * math::log((srgb + 0.055) / 1.055));
      table[code] = static_cast<std::uint16_t>(std::floor(light * 65535 + 0.5));
    }
    return table;
  }();
  std::vector<std::array<std::uint16_t, 4>> colors;
  colors.reserve(mesh.colors.size());
  for (const auto& [r, g, b] : mesh.colors)
    colors.push_back({linear[r], linear[g], linear[b], 65535});
  return colors;
}

/// The most that the meshes' arrays take in a file.
std::size_t array_bytes(std::span<const Mesh> meshes) {
  std::size_t bytes = 0;
  for (const Mesh& mesh : meshes) {
    bytes += 12 * (mesh.positions.size() + mesh.normals.size()) +
             8 * (mesh.uvs.size() + mesh.colors.size()) +
             (mesh.positions.size() > 65535 ? 4 : 2) * mesh.indices.size();
  }
  return bytes;
}

class Document {
 public:
  /// The arrays are written once, into what becomes the file.
  explicit Document(std::size_t bytes) { buffer_.reserve(bytes + 4096); }

  /// Returns the primitive.
  Json add_mesh(const Mesh& mesh) {
    Json attributes{{"POSITION", add_positions(mesh)}};
    if (!mesh.normals.empty()) attributes["NORMAL"] = add_accessor(mesh.normals, "VEC3", float32);
    if (!mesh.uvs.empty()) attributes["TEXCOORD_0"] = add_accessor(mesh.uvs, "VEC2", float32);
    if (!mesh.colors.empty()) {
      attributes["COLOR_0"] = add_accessor(linear_colors(mesh), "VEC4", unsigned_short);
      json_["accessors"].back()["normalized"] = true;
    }
    return {{"attributes", attributes},
            {"indices", add_indices(mesh)},
            {"material", add_material(mesh)}};
  }

  void add_texture(const std::string& png) {
    add("images", {{"bufferView", add_view(png)}, {"mimeType", "image/png"}});
    add("samplers", {{"magFilter", nearest},
                     {"minFilter", nearest},
                     {"wrapS", clamp_to_edge},
                     {"wrapT", clamp_to_edge}});
    add("textures", {{"sampler", 0}, {"source", 0}});
  }

  /// Appends to one of the document's lists, and returns the index.
  std::size_t add(const char* list, Json item) {
    json_[list].push_back(std::move(item));
    return json_[list].size() - 1;
  }

  std::string file() {
    if (!buffer_.empty()) add("buffers", {{"byteLength", buffer_.size()}});
    std::string text = json_.dump(-1, ' ', false, Json::error_handler_t::replace);
    text.append(-text.size() % 4, ' ');
    const std::size_t size = 20 + text.size() + (buffer_.empty() ? 0 : 8 + buffer_.size());
    std::string bytes = "glTF";
    append<std::uint32_t>(bytes, 2);
    append<std::uint32_t>(bytes, size);
    append<std::uint32_t>(bytes, text.size());
    bytes.append("JSON").append(text);
    if (buffer_.empty()) return bytes;
    append<std::uint32_t>(bytes, buffer_.size());
    return std::move(buffer_.insert(0, bytes.append("BIN", 4)));
  }

 private:
  template <class Items>
  std::size_t add_view(const Items& items) {
    const std::size_t offset = buffer_.size();
    append_all(buffer_, items);
    const std::size_t length = buffer_.size() - offset;
    buffer_.append(-length % 4, '\0');
    return add("bufferViews", {{"buffer", 0}, {"byteOffset", offset}, {"byteLength", length}});
  }

  template <class Items>
  std::size_t add_accessor(const Items& items, const char* type, int component,
                           int target = vertex_buffer) {
    const std::size_t view = add_view(items);
    json_["bufferViews"].back()["target"] = target;
    return add("accessors", {{"bufferView", view},
                             {"type", type},
                             {"componentType", component},
                             {"count", items.size()}});
  }

  std::size_t add_positions(const Mesh& mesh) {
    std::array<float, 3> low = mesh.positions.front();
    std::array<float, 3> high = low;
    for (const auto& position : mesh.positions) {
      for (int axis = 0; axis < 3; ++axis) {
        low[axis] = std::min(low[axis], position[axis]);
        high[axis] = std::max(high[axis], position[axis]);
      }
    }
    const std::size_t accessor = add_accessor(mesh.positions, "VEC3", float32);
    json_["accessors"].back().update({{"min", low}, {"max", high}});
    return accessor;
  }

  std::size_t add_indices(const Mesh& mesh) {
    if (mesh.positions.size() > 65535) {  // the index 65535 itself is reserved
      return add_accessor(mesh.indices, "SCALAR", unsigned_int, index_buffer);
    }
    const std::vector<std::uint16_t> narrow(mesh.indices.begin(), mesh.indices.end());
    return add_accessor(narrow, "SCALAR", unsigned_short, index_buffer);
  }

  std::size_t add_material(const Mesh& mesh) {
    Json material{{"name", mesh.name}};
    Json& surface = material["pbrMetallicRoughness"] = {{"metallicFactor", 0}};
    if (!mesh.uvs.empty()) surface["baseColorTexture"] = {{"index", 0}};
    if (mesh.opacity < 1) {
      surface["baseColorFactor"] = {1, 1, 1, mesh.opacity};
      material["alphaMode"] = "BLEND";
    }
    return add("materials", std::move(material));
  }

  Json json_{{"asset", {{"version", "2.0"}, {"generator", "knoll"}}}, {"scene", 0}};
  std::string buffer_;
};

}  // namespace

std::string glb(std::span<const Mesh> meshes, std::array<double, 3> origin,
                const std::string& texture_png) {
  Document document(array_bytes(meshes) + texture_png.size());
  Json primitives = Json::array();
  bool is_textured = false;
  for (const Mesh& mesh : meshes) {
    if (mesh.indices.empty()) continue;
    primitives.push_back(document.add_mesh(mesh));
    is_textured = is_textured || !mesh.uvs.empty();
  }
  if (is_textured) document.add_texture(texture_png);
  Json node{{"extras", {{"origin", origin}}}};
  if (!primitives.empty()) node["mesh"] = document.add("meshes", {{"primitives", primitives}});
  document.add("scenes", {{"nodes", Json::array({document.add("nodes", std::move(node))})}});
  return document.file();
}

}  // namespace knoll::formats
