#pragma once

#include <span>

#include "align/sam/text_buffer.hpp"
#include "align/stages/context.hpp"

namespace gpualign {

/// A line of PAF for each mapped read. There is a verdict for each read, null if it is unmapped.
void write_paf(const Context& context, std::span<const Verdict* const> verdicts, TextBuffer& text);

}  // namespace gpualign
