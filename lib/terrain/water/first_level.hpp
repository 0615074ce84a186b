// The pages of a network's first level, which are cut from a whole sphere or whole provinces.
#pragma once

#include "terrain/water/bedrock.hpp"
#include "terrain/water/landform.hpp"
#include "terrain/water/shelf.hpp"

namespace knoll::terrain {

struct FirstLevel {
  const Lattice& lattice;
  const Landform& landform;
  const Bedrock& bedrock;
  Shelf::KeyOf key_of_province;

  /// The whole page that starts at `corner`.
  std::shared_ptr<const Page> page(const Cell& corner, const std::string& key) const;
};

}  // namespace knoll::terrain
