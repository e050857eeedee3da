#include "align/files/bgzf.hpp"

#include <htslib/bgzf.h>

#include <weft/core/error.hpp>

namespace gpualign {
namespace {

/// htslib's own default, 6, takes several times as long for a few percent fewer bytes.
constexpr int kDefaultLevel = 2;

std::string bgzf_block_of(std::string_view text, int level) {
  std::string block(BGZF_MAX_BLOCK_SIZE, '\0');
  std::size_t size = block.size();
  if (bgzf_compress(block.data(), &size, text.data(), text.size(), level) != 0)
    throw weft::Error("htslib cannot compress the output");
  block.resize(size);
  return block;
}

}  // namespace

std::string bgzf_blocks(std::string_view text, std::optional<int> level) {
  std::string blocks;
  for (std::size_t start = 0; start < text.size(); start += BGZF_BLOCK_SIZE)
    blocks += bgzf_block_of(text.substr(start, BGZF_BLOCK_SIZE), level.value_or(kDefaultLevel));
  return blocks;
}

std::string bgzf_end_block() { return bgzf_block_of("", kDefaultLevel); }

}  // namespace gpualign
