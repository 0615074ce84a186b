// How large a plane's land is, for the parts of a world that pick a cell to suit it.
#pragma once

#include "terrain/eval/node.hpp"

namespace knoll::terrain {

/// `widest_m` if that is above 0. Otherwise the land can only have been drawn, and this gives the
/// width of the widest `place` mask of the layers below, or 0 if they have none.
double widest_or_drawn_m(double widest_m, const Context& context);

}  // namespace knoll::terrain
