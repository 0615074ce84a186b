// One folder with all that an engine needs of an area: heights, weights and water on one grid, its
// rivers and objects, and kit.json, which names them.
#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <set>

#include "formats/weights.hpp"
#include "server/export/engines.hpp"
#include "server/export/export.hpp"
#include "server/export/flags.hpp"
#include "server/export/kit_features.hpp"
#include "server/export/progress.hpp"
#include "server/export/raster_bands.hpp"
#include "server/export/raster_grid.hpp"
#include "server/export/record.hpp"

namespace knoll::server {
namespace {

namespace fs = std::filesystem;
using formats::Raster;
using params::InputError;
using params::Value;

constexpr const char* index_name = "kit.json";

/// Files that take their names together once all are whole, so a failure changes no earlier kit.
class KitFiles {
 public:
  KitFiles(fs::path folder, bool force) : folder_(std::move(folder)), force_(force) {
    if (fs::exists(folder_) && !fs::is_directory(folder_)) {
      throw InputError("output", folder_.string() + " exists and is no folder");
    }
    fs::create_directories(folder_);
    add(index_name);
  }
  ~KitFiles() {
    for (const PartialFile& partial : files_) partial.discard();
  }

  const Descriptor& add(const std::string& name) {
    check_replaceable(folder_ / name, force_);
    const Descriptor& file = files_.emplace_back(folder_ / name).file();
    names_.insert(name);
    file.truncate();
    return file;
  }

  /// The index comes last, so a folder that has one is whole.
  void finish(const std::string& index) {
    files_.front().file().write_at(0, index);
    for (const PartialFile& partial : files_) partial.file().sync();
    if (force_) remove_earlier_kit();
    for (; !files_.empty(); files_.pop_back()) files_.back().finish(force_);
  }

 private:
  /// Leaves the files that are about to be replaced, and any that its index does not name.
  void remove_earlier_kit() const {
    const Json members = read_object(read_whole_file(folder_ / index_name).value_or("")).flatten();
    fs::remove(folder_ / index_name);
    for (const auto& [pointer, value] : members.items()) {
      if (!pointer.ends_with("/file") || !value.is_string()) continue;
      const fs::path name = value.get<std::string>();
      const bool is_stale = !name.has_parent_path() && !names_.contains(name);
      if (is_stale && fs::is_regular_file(folder_ / name)) fs::remove(folder_ / name);
    }
  }

  fs::path folder_;
  bool force_;
  std::deque<PartialFile> files_;
  std::set<fs::path> names_;
};

/// A material's name may be any text, so only its letters and digits go in a file's name.
std::string weight_file_name(std::size_t number, std::string material) {
  std::erase_if(material, [](unsigned char c) { return std::isalnum(c) == 0 || c > 127; });
  return fmt::format("weight-{}{}{}.png", number, material.empty() ? "" : "-", material);
}

Json settings_json(const ImportSettings& settings) {
  Json json{{"where", settings.where}};
  for (const auto& [name, text, numbers] : settings.rows) {
    json[name] = numbers.empty()       ? Json(text)
                 : numbers.size() == 1 ? Json(numbers[0])
                                       : Json(numbers);
  }
  return json;
}

class Kit {
 public:
  Kit(const Value& flags, const world::World& world, const Engine& engine, int threads)
      : world_(world),
        terrain_(world.terrain()),
        engine_(engine),
        threads_(threads),
        heights_(Raster::read(flags, terrain_, read_raster_grid(flags, terrain_.surface(), &engine),
                              formats::find_raster_format(engine.extensions.front()), 0)),
        surface_(heights_) {
    surface_.field = terrain_.field("surface");
    heights_.south_first = surface_.south_first = engine.south_first;
  }

  const Raster& heights() const { return heights_; }

  /// The water shares the ground's range, so that one scale in the engine serves both.
  void fit_range() {
    heights_.range = surface_.range = {fitted_range(terrain_, heights_, threads_)[0],
                                       fitted_range(terrain_, surface_, threads_)[1]};
  }

  /// Returns the members of kit.json that name the files.
  Json write(KitFiles& files, Clipping& clipping) const {
    const std::string extension = '.' + engine_.extensions.front();
    Raster kinds = picture(formats::Encoding::gray8);
    kinds.field = terrain_.field("water");
    kinds.range = {0, 255};
    kinds.precision_m = 0;
    Json json{{"heights", write_values(files, "heights" + extension, heights_, &clipping)},
              {"weights", write_weights(files)},
              {"water_level", write_values(files, "water-level" + extension, surface_, nullptr)},
              {"water", write_values(files, "water.png", kinds, nullptr)}};
    json["water"]["codes"] = {"dry", "sea", "lake", "river"};
    const grid::Grid& grid = heights_.grid;
    if (terrain_.has_rivers()) {
      const Descriptor& file = files.add("rivers.json");
      json["rivers"] = {
          {"file", "rivers.json"},
          {"count", write_rivers(terrain_, grid, heights_.footprint, file, threads_)}};
    }
    const Descriptor& file = files.add("objects.json");
    json["objects"] = {{"file", "objects.json"},
                       {"count", write_objects(world_, grid, heights_.footprint, file, threads_)}};
    return json;
  }

 private:
  Raster picture(formats::Encoding encoding) const {
    Raster raster = heights_;
    raster.format = formats::find_raster_format("png");
    raster.encoding = encoding;
    raster.south_first = false;
    return raster;
  }

  static Json described(const std::string& name, const std::string& encoding,
                        const Raster& raster) {
    return {{"file", name},
            {"encoding", encoding},
            {"first_row", raster.south_first ? "south" : "north"}};
  }

  Json write_values(KitFiles& files, const std::string& name, const Raster& raster,
                    Clipping* clipping) const {
    write_raster(terrain_, raster, files.add(name), threads_, clipping);
    const auto code = raster.code();
    return described(name, !code ? "float32" : code->bytes == 2 ? "gray16" : "gray8", raster);
  }

  /// The materials are painted once for all the files.
  Json write_weights(KitFiles& files) const {
    const std::vector<std::string> names = formats::material_names(terrain_);
    const std::size_t each = engine_.takes_splats ? 4 : 1;
    // A picture of materials is the one whose pixels are plain bytes.
    const Raster raster =
        picture(engine_.takes_splats ? formats::Encoding::splat : formats::Encoding::material);
    std::vector<formats::SplatChannels> channels;
    std::vector<formats::BandWriter> writers;
    Json list;
    for (std::size_t first = 0; first < names.size(); first += each) {
      const auto group = std::span(names).subspan(first, std::min(each, names.size() - first));
      const std::string name = engine_.takes_splats ? fmt::format("splat-{}.png", list.size())
                                                    : weight_file_name(first, group[0]);
      channels.push_back(formats::splat_channels(group, terrain_));
      writers.push_back(band_writer(raster, files.add(name)));
      list.emplace_back(
          described(name, engine_.takes_splats ? "splat" : "gray8", raster))["materials"] = group;
    }
    each_band(raster, threads_, [&](int first, int count, const terrain::Call& call) {
      const grid::Grid grid = raster.grid.band(first, count);
      const std::vector<std::uint8_t> weights =
          formats::sample_weights(terrain_, grid, raster.footprint, call);
      const auto bands = std::make_shared<std::vector<formats::Band>>();
      for (const formats::SplatChannels& file : channels) {
        auto pixels = std::make_unique<std::uint8_t[]>(each * grid.size());
        formats::pack_weights(weights, terrain_.materials().size(), std::span(file).first(each),
                              pixels.get());
        bands->push_back({static_cast<std::size_t>(count), std::move(pixels)});
      }
      return [&writers, bands] {
        for (std::size_t k = 0; k < writers.size(); ++k) writers[k]((*bands)[k]);
      };
    });
    return list;
  }

  const world::World& world_;
  const terrain::Terrain& terrain_;
  const Engine& engine_;
  int threads_;
  Raster heights_;
  Raster surface_;
};

void check_flags(const Value& flags) {
  if (!flags["engine"].given) throw InputError("kit", "needs --engine");
  if (formats::find_raster_format(extension_of(flags["output"].text)) != nullptr) {
    throw InputError("output", "must be a folder with --kit");
  }
  std::vector<params::Param> fixed = formats::raster_params("");
  std::erase_if(fixed, [](const params::Param& flag) {
    return flag.name == "footprint" || flag.name == "range";
  });
  fixed.push_back(params::flag("flip", ""));
  refuse_flags(flags, fixed, "cannot go with --kit, which decides it");
}

Json grid_json(const world::World& world, const Raster& raster, const Heightmap& map) {
  Json materials;
  for (const terrain::Material& material : world.terrain().materials()) {
    materials.push_back({{"name", material.name}, {"color", params::color_text(material.color)}});
  }
  return {{"title", world.definition().title()},
          {"seed", world.seed()},
          {"columns", map.samples},
          {"rows", map.rows},
          {"bounds", raster.grid.bounds()},
          {"step", raster.grid.spacing},
          {"spacing", map.spacing_m},
          {"footprint", raster.footprint},
          {"range", raster.range},
          {"sea_level", world.terrain().sea_level()},
          {"materials", materials}};
}

}  // namespace

void export_kit(const Value& flags, const world::World& world, int threads) {
  constexpr double many_candidates = 2e7;
  check_flags(flags);
  const Engine& engine = *chosen_engine(flags["engine"]);
  Kit kit(flags, world, engine, threads);
  const double candidates = object_candidates(world, kit.heights().grid);
  if (candidates > many_candidates && !flags["yes"].flag()) {
    throw InputError(
        "", fmt::format("this kit would try {:.2g} places for objects; add --yes to go ahead",
                        candidates));
  }
  const fs::path folder = flags["output"].text;
  KitFiles files(folder, flags["force"].flag());
  if (!flags["range"].given) kit.fit_range();
  Clipping clipping(world.terrain(), kit.heights());
  const Heightmap map(kit.heights(), world.terrain());
  const ImportSettings settings = engine.import_settings(map);
  Json index{{"engine", engine.name}};
  index.update(grid_json(world, kit.heights(), map));
  index.update(kit.write(files, clipping));
  index["import"] = settings_json(settings);
  files.finish(Json::parse(json_text(index)).dump(2) + '\n');

  fmt::print("{}: {} x {} samples {:.9g} m apart, {} materials and {} objects\n",
             (folder / index_name).string(), map.samples, map.rows, map.spacing_m,
             formats::material_names(world.terrain()).size(), index["objects"]["count"].dump());
  report_resizing(flags, kit.heights().grid, &engine);
  settings.print();
  clipping.print_warnings();
}

}  // namespace knoll::server
