// Judging a stored tile by its own bytes.
#pragma once

#include <string_view>

namespace knoll::server {

/// Whether every chunk matches its checksum, up to the one that ends the file.
bool is_whole_png(std::string_view bytes);

/// False if either is no PNG, or if they differ in size, depth or colour type.
bool have_same_pixels(std::string_view png, std::string_view other_png);

/// Whether a WebP file is as long as its header says. It has no checksum.
bool has_riff_length(std::string_view bytes);

/// Whether one of the file's disk sectors holds only zeros, as one does that a crash kept from
/// being written. Level ground at a height of 0 looks the same.
bool has_blank_sector(std::string_view bytes);

}  // namespace knoll::server
