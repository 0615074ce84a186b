// Tiles of heights, other fields and pictures.
#include "server/export/clipping.hpp"
#include "server/export/tile_checks.hpp"
#include "server/export/tile_source.hpp"
#include "server/routes/tiles.hpp"

namespace knoll::server {
namespace {

using Holds = formats::RasterFormat::Holds;

params::Param query_description() { return params::object("query", tile_params(), ""); }

/// The length of every file of a format that is not compressed.
std::size_t plain_length(const formats::Raster& raster) {
  std::string file;
  raster.format->band_writer(
      raster, formats::sink_into(file))({.rows = static_cast<std::size_t>(raster.grid.rows),
                                         .values = std::make_unique<float[]>(raster.grid.size())});
  return file.size();
}

class RasterTiles final : public TileSource {
 public:
  RasterTiles(const terrain::Terrain& terrain, const std::string& format,
              std::span<const params::Setting> query)
      : terrain_(terrain),
        query_(params::read_settings(query, query_description())),
        format_(formats::find_raster_format(format)),
        pixels_(std::stoi(query_["size"].text)),
        model_(raster_at({})),
        plain_length_(model_.has_pixels() ? 0 : plain_length(model_)),
        clipping_(terrain, model_) {}

  std::string format() const override { return format_->extension; }

  Json settings() const override { return unusual_settings(format(), query_, query_description()); }

  Json decoding() const override {
    const std::string encoding = format_->holds == Holds::floats   ? "float32"
                                 : format_->holds == Holds::gray16 ? "gray16"
                                                                   : query_["encoding"].text;
    Json keys{{"encoding", encoding}, {"tileSize", pixels_}};
    if (model_.field.name != "height") keys["field"] = model_.field.name;
    if (const auto code = model_.code(); code && code->bytes < 3) keys["range"] = model_.range;
    return keys;
  }

  double most_bytes() const override { return 4.0 * pixels_ * pixels_; }

  std::string make(const grid::TileAddress& tile, const terrain::Call& call) override {
    const formats::Raster raster = raster_at(tile);
    return raster_file(terrain_, raster, call, [&](const formats::Band& band, int first) {
      clipping_.add(raster, band, first, call);
    });
  }

  bool looks_whole(std::string_view bytes) const override {
    if (format() == "png") return is_whole_png(bytes);
    if (format() == "webp") return has_riff_length(bytes) && !has_blank_sector(bytes);
    return bytes.size() == plain_length_ && !has_blank_sector(bytes);
  }

  bool is_damaged(std::string_view bytes, std::string_view right) const override {
    if (model_.has_pixels()) return !looks_whole(bytes);
    // Zeros prove nothing, since they may be the values of the world as it was.
    return bytes.size() < right.size() && right.starts_with(bytes);
  }

  bool are_alike(std::string_view one, std::string_view other) const override {
    return one == other || (format() == "png" && have_same_pixels(one, other));
  }

  void print_warnings() const override { clipping_.print_warnings(); }

 private:
  formats::Raster raster_at(const grid::TileAddress& tile) const {
    const grid::Grid grid = grid::tile(tile, pixels_);
    return formats::Raster::read(query_, terrain_, grid, format_, grid.spacing);
  }

  const terrain::Terrain& terrain_;
  params::Value query_;
  const formats::RasterFormat* format_;
  int pixels_;
  formats::Raster model_;
  std::size_t plain_length_;
  Clipping clipping_;
};

}  // namespace

std::unique_ptr<TileSource> raster_tiles(const terrain::Terrain& terrain, const std::string& format,
                                         std::span<const params::Setting> query) {
  return std::make_unique<RasterTiles>(terrain, format, query);
}

}  // namespace knoll::server
