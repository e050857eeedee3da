#pragma once

#include <cstddef>
#include <string_view>

#include "align/output/text_buffer.hpp"

namespace gpualign {

/// An upper bound on the bytes that a tag takes in BAM. An element of an array may grow from two
/// bytes, such as ",0", to four.
constexpr std::size_t room_for_bam_tag(std::string_view tag) { return 2 * tag.size(); }

/// Writes a valid SAM tag, such as "NM:i:3", in BAM's form.
void put_bam_tag(TextCursor& out, std::string_view tag);

}  // namespace gpualign
