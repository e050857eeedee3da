#pragma once

#include <string_view>

#include "align/sam/text_buffer.hpp"

namespace gpualign {

/// Copies those of a comment's fields, between tabs, that are valid SAM tags. It leaves out a
/// second of one name, those that tell of an earlier alignment, and RG if the record has its own.
/// It needs room for the comment and one byte.
void put_tags_of(std::string_view comment, bool has_read_group, TextCursor& out);

}  // namespace gpualign
