// Descriptions as JSON Schema, for editors, the viewer's forms and OpenAPI.
#pragma once

#include <string>
#include <string_view>

#include "params/param.hpp"

namespace knoll::params {

/// A whole draft-07 document. A variant is a `oneOf` of objects, each with a `const` type; shared
/// parameters sit under `definitions`. Beyond the standard, a number may carry `x-unit`,
/// `x-logarithmic` and `x-usual` ([low, high] for a slider), and a string `"format": "color"`.
std::string schema_document(const Param& root, std::string_view title);

/// One parameter's schema with nothing referred to.
std::string schema_fragment(const Param& param);

}  // namespace knoll::params
