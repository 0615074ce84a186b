// The pyramids of one export, from its flags to its report. Only a site has more than one.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "server/export/pyramid_job.hpp"
#include "server/render/local_client.hpp"

namespace knoll::server {

struct Destination {
  std::filesystem::path output;
  std::string public_url;
  bool resumes_site = false;  ///< as in PyramidJob
};

class Pyramids {
 public:
  /// The flags are those of `knoll export`, and must outlive this.
  Pyramids(const params::Value& flags, const LocalClient& client, int threads);

  const world::World& world() const { return *world_; }
  const Area& area() const { return area_; }
  std::string title() const;

  /// Without --yes, refuses if the sources' tiles together are very many or very large.
  void refuse_if_huge(std::span<const std::unique_ptr<TileSource>> sources) const;
  /// Refuses a folder that write() would refuse for the tiles that it holds. It changes no tile.
  void check(TileSource& source, const Destination& folder) const;
  /// Writes the container that the output's name calls for, and prints a summary.
  void write(TileSource& source, const Destination& destination, const Area& area) const;

 private:
  void run(TileSource& source, const Destination& destination, const Area& area,
           const std::function<void(PyramidJob&)>& work) const;

  const params::Value& flags_;
  int threads_;
  std::string fingerprint_;
  std::shared_ptr<const world::World> world_;
  Area area_;
};

}  // namespace knoll::server
