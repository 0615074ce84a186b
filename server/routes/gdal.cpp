// The GDAL_WMS description that makes the Float32 tiles one raster.
#include <fmt/format.h>

#include "formats/raster.hpp"
#include "math/mercator.hpp"
#include "server/routes/list.hpp"

namespace knoll::server {
namespace {

constexpr const char* xml_type = "application/xml";

constexpr std::string_view description = R"(<GDAL_WMS>
  <Service name="TMS">
    <ServerUrl>{url}</ServerUrl>
  </Service>
  <DataWindow>
    <UpperLeftX>-{edge}</UpperLeftX>
    <UpperLeftY>{edge}</UpperLeftY>
    <LowerRightX>{edge}</LowerRightX>
    <LowerRightY>-{edge}</LowerRightY>
    <TileLevel>{zoom}</TileLevel>
    <TileCountX>1</TileCountX>
    <TileCountY>1</TileCountY>
    <YOrigin>top</YOrigin>
  </DataWindow>
  <Projection>EPSG:3857</Projection>
  <BlockSizeX>256</BlockSizeX>
  <BlockSizeY>256</BlockSizeY>
  <BandsCount>1</BandsCount>
  <DataType>Float32</DataType>
  <MaxConnections>8</MaxConnections>
</GDAL_WMS>
)";

std::string xml_escaped(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    escaped += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string(1, c);
  }
  return escaped;
}

Plan plan_description(const Request& request) {
  request.world->terrain().field(request.query["field"].text);  // refuses one that the world lacks
  std::vector<params::Setting> settings = given_settings(request.query);
  std::erase_if(settings, [](const params::Setting& setting) { return setting.first == "zoom"; });
  const std::string url = request.links().to_world("/tiles/${z}/${x}/${y}.tif", settings);
  const std::string body = fmt::format(description, fmt::arg("url", xml_escaped(url)),
                                       fmt::arg("edge", math::circumference_m / 2),
                                       fmt::arg("zoom", request.query["zoom"].integer()));
  return instant_plan(xml_type, body);
}

}  // namespace

void add_gdal_routes(Routes& routes) {
  // GDAL counts pixels in an int, which 256 * 2^23 would overflow.
  std::vector<params::Param> query{
      params::integer("zoom", 0, 22, "The zoom of the raster's own pixels; the rest are overviews.")
          .otherwise("22")};
  for (params::Param& param : formats::raster_params("one pixel")) {
    if (param.name == "field" || param.name == "footprint" || param.name == "precision") {
      query.push_back(std::move(param));
    }
  }
  routes.push_back({
      .pattern = "/gdal.xml",
      .in_world = true,
      .summary = "The whole world as one Float32 raster, for GDAL and QGIS.",
      .query = std::move(query),
      .content_types = {xml_type},
      .delivery = {.has_links = true},
      .plan = plan_description,
  });
}

}  // namespace knoll::server
