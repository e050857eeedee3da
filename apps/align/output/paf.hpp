#pragma once

#include <span>

#include "align/batch/context.hpp"
#include "align/output/text_buffer.hpp"

namespace gpualign {

/// Appends the PAF lines of each mapped read. `records` has each read's primary record, or null if
/// the read is unmapped.
void write_paf(const Context& context, std::span<const AlignmentRecord* const> records,
               TextBuffer& text);

}  // namespace gpualign
