// Compresses output as BGZF: gzip in independent blocks, which any thread can compress.
#pragma once

#include <string>
#include <string_view>

namespace gpualign {

/// Compresses `text` into as many BGZF blocks as it needs, without the end block.
std::string bgzf_blocks(std::string_view text);

/// The empty block that ends a complete file.
std::string bgzf_end_block();

}  // namespace gpualign
