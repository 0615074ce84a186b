// Each named field as a measure of the ground, for masks and for callers alike.
#pragma once

#include "terrain/eval/fields.hpp"
#include "terrain/eval/node.hpp"

namespace knoll::terrain {

/// Throws params::InputError, with no pointer, if the ground that `context` describes lacks it.
Node field_measure(const NamedField& field, const Context& context);

/// The share of each point's footprint that a river covers, 0 to 1, for pictures.
Node river_cover_measure(const Context& context);

}  // namespace knoll::terrain
