// A BGZF block states its size and that of its text. So one thread can deal out a file's blocks
// without inflating them, and others can inflate them in any order.
#pragma once

#include <cstddef>
#include <string>

#include "align/input/raw_input.hpp"
#include "align/input/text_chunk.hpp"

namespace gpualign {

/// Moves blocks with at least `bytes` of text into `chunk.packed`, and sizes the chunk for that
/// text. It takes only blocks that another gzip member follows, and so leaves the end of the file
/// and all that is unusual to a GzipStream. If there are too few, it returns false and takes none.
bool take_bgzf_blocks(RawInput& input, std::size_t bytes, TextChunk& chunk);

/// Fills the chunk's text from its blocks. `file` is the name for messages.
void inflate_bgzf_blocks(TextChunk& chunk, const std::string& file);

}  // namespace gpualign
