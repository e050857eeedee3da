// BGZF is gzip in blocks that are compressed one by one, and so on any thread.
#pragma once

#include <string>
#include <string_view>

namespace gpualign {

std::string bgzf_blocks(std::string_view text);

/// The empty block that ends a complete file.
std::string bgzf_end_block();

}  // namespace gpualign
