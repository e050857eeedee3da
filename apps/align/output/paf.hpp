#pragma once

#include <span>

#include "align/batch/context.hpp"
#include "align/output/text_buffer.hpp"

namespace gpualign {

/// A line of PAF for each mapped read. There is an alignment record for each read, null if it is
/// unmapped.
void write_paf(const Context& context, std::span<const AlignmentRecord* const> records,
               TextBuffer& text);

}  // namespace gpualign
