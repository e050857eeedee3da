// Compresses output as BGZF: gzip in independent blocks, which any thread can compress.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gpualign {

/// Compresses `text` into as many BGZF blocks as it needs, without the end block. All but the last
/// hold 65,280 bytes of it. A level is from 0 to 9.
std::string bgzf_blocks(std::string_view text, std::optional<int> level = {});

/// The empty block that ends a complete file.
std::string bgzf_end_block();

}  // namespace gpualign
