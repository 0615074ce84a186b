// Numbers appended to a binary file.
#pragma once

#include <bit>
#include <string>
#include <type_traits>

namespace knoll::formats {

static_assert(std::endian::native == std::endian::little);

/// Name the type, so that the width on file is plain at the call.
template <class Number>
void append(std::string& file, std::type_identity_t<Number> number) {
  file.append(reinterpret_cast<const char*>(&number), sizeof number);
}

/// Every element of a contiguous container.
template <class Items>
void append_all(std::string& file, const Items& items) {
  file.append(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(*items.data()));
}

}  // namespace knoll::formats
