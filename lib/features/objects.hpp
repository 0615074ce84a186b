// Things that stand on the ground, scattered so that any chunk can be made alone.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include "features/cells.hpp"
#include "terrain/terrain.hpp"

namespace knoll::features {

params::Param objects_key();

struct Object {
  std::uint64_t id;
  std::string_view kind;           ///< lasts as long as the world's definition
  std::array<double, 3> position;  ///< of its centre, so its base is on the ground
  std::array<double, 3> size;
  double rotation_degrees;  ///< turning +x toward +z
  params::Color color;
};

class Objects {
 public:
  /// `rules` was read against objects_key(). Both arguments must outlive this.
  Objects(const params::Value& rules, const terrain::Terrain& terrain);

  /// About how many places in the chunk within() would try, each of which may get an object.
  double candidates(const Cells& chunk) const;
  terrain::Cost cost(const Cells& chunk, double footprint) const;
  /// Those whose centres the chunk holds.
  std::vector<Object> within(const Cells& chunk, double footprint,
                             const terrain::Call& call = {}) const;

 private:
  struct Rule {
    const params::Value* settings;
    std::uint64_t seed;
    std::shared_ptr<const terrain::MaskList> masks;
  };

  const terrain::Terrain& terrain_;
  std::vector<Rule> rules_;
};

}  // namespace knoll::features
