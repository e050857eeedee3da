#include "align/files/bgzf.hpp"

#include <htslib/bgzf.h>

#include <weft/core/error.hpp>

namespace gpualign {
namespace {

std::string bgzf_block_of(std::string_view text) {
  constexpr int kDefaultLevel = -1;
  std::string block(BGZF_MAX_BLOCK_SIZE, '\0');
  std::size_t size = block.size();
  if (bgzf_compress(block.data(), &size, text.data(), text.size(), kDefaultLevel) != 0)
    throw weft::Error("htslib cannot compress the output");
  block.resize(size);
  return block;
}

}  // namespace

std::string bgzf_blocks(std::string_view text) {
  std::string blocks;
  for (std::size_t start = 0; start < text.size(); start += BGZF_BLOCK_SIZE)
    blocks += bgzf_block_of(text.substr(start, BGZF_BLOCK_SIZE));
  return blocks;
}

std::string bgzf_end_block() { return bgzf_block_of(""); }

}  // namespace gpualign
