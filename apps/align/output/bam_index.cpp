#include "align/output/bam_index.hpp"

#include <htslib/bgzf.h>
#include <htslib/hts_endian.h>
#include <htslib/sam.h>

#include <algorithm>
#include <new>

#include <weft/core/error.hpp>

#include "align/output/bam_record.hpp"

namespace gpualign {
namespace {

/// The bins of the lowest level span 2^14 bases, and each level's are 8 times as long. BAI has five
/// levels, and six reach beyond any contig.
constexpr int kSmallestBinBits = 14;
constexpr int kLevelsOfBai = 5;
constexpr Position kLongestInBai = Position{1} << (kSmallestBinBits + 3 * kLevelsOfBai);

/// A virtual offset is a block's position in the file, above a position in the block's text.
constexpr std::uint64_t virtual_offset(std::uint64_t block, std::size_t in_block = 0) {
  return block << 16 | in_block;
}

std::size_t size_of_first(std::string_view blocks) {
  constexpr std::size_t kSizeOffset = 16;
  return std::size_t{1} + le_to_u16(reinterpret_cast<const std::uint8_t*>(&blocks[kSizeOffset]));
}

}  // namespace

BamIndex::BamIndex(std::span<const Contig> contigs, std::uint64_t header_bytes, bool wants_csi)
    : file_bytes_(header_bytes) {
  const bool is_bai = !wants_csi && std::ranges::all_of(contigs, [](const Contig& contig) {
    return contig.span.length() < kLongestInBai;
  });
  index_ = {hts_idx_init(static_cast<int>(contigs.size()), is_bai ? HTS_FMT_BAI : HTS_FMT_CSI,
                         virtual_offset(file_bytes_), kSmallestBinBits,
                         is_bai ? kLevelsOfBai : kLevelsOfBai + 1),
            hts_idx_destroy};
  if (!index_) throw std::bad_alloc();
}

void BamIndex::add(std::string_view records, std::string_view blocks) {
  for (std::size_t in_block = 0; !records.empty();) {
    const BamRecord record = BamRecord::take(records);
    in_block += record.bytes().size();
    while (in_block >= BGZF_BLOCK_SIZE || (records.empty() && in_block > 0)) {
      in_block -= std::min<std::size_t>(in_block, BGZF_BLOCK_SIZE);
      file_bytes_ += size_of_first(blocks);
      blocks.remove_prefix(size_of_first(blocks));
    }
    const auto [begin, end] = record.span();
    if (hts_idx_push(index_.get(), record.contig(), begin, end,
                     virtual_offset(file_bytes_, in_block), record.has(BAM_FUNMAP) ? 0 : 1) != 0)
      throw weft::Error("htslib cannot index the records");
  }
}

SortedFileIndex BamIndex::finish(const ScratchFile& scratch) {
  const int format = hts_idx_fmt(index_.get());
  if (hts_idx_finish(index_.get(), virtual_offset(file_bytes_)) != 0 ||
      hts_idx_save_as(index_.get(), "", scratch.path().c_str(), format) != 0)
    scratch.fail();
  return {format == HTS_FMT_BAI ? ".bai" : ".csi", scratch.contents()};
}

}  // namespace gpualign
