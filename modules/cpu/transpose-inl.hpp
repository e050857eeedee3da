// Loads one member of a record for each lane, without a gather instruction. Up to 16 bytes of each
// record are loaded at once, and shuffled so that each vector holds one member. The loads and the
// shuffles for neighbouring members are the same expressions, so the compiler does them once, and a
// record of four floats costs little more than one.
#if defined(WEFT_CPU_TRANSPOSE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_CPU_TRANSPOSE_INL
#undef WEFT_CPU_TRANSPOSE_INL
#else
#define WEFT_CPU_TRANSPOSE_INL
#endif

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <weft/cpu/lanes-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace weft::lanes::HWY_NAMESPACE {

/// Returns a vector whose block number b, of 16 bytes, starts with kBytes from the record number
/// b * kStride.
template <std::size_t kBytes, std::size_t kStride, class Tag, class Record>
HWY_INLINE hn::Vec<Tag> load_blocks(Tag tag, const Record* const* records, std::size_t offset) {
  constexpr std::size_t kBlocks = hn::MaxLanes(Tag()) / 16;
  if constexpr (kBlocks == 1) {
    const auto* const bytes = reinterpret_cast<const std::uint8_t*>(records[0]) + offset;
    if constexpr (kBytes == 16) {
      return hn::LoadU(tag, bytes);
    } else {
      std::conditional_t<kBytes == 8, std::uint64_t, std::uint32_t> word;
      std::memcpy(&word, bytes, sizeof word);
      return hn::BitCast(tag, hn::InsertLane(hn::Zero(hn::Full128<decltype(word)>()), 0, word));
    }
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag,
                       load_blocks<kBytes, kStride>(half, records + kBlocks / 2 * kStride, offset),
                       load_blocks<kBytes, kStride>(half, records, offset));
  }
}

template <class Word>
HWY_INLINE Lanes<Word> interleaved(bool upper, Lanes<Word> a, Lanes<Word> b) {
  const typename Lanes<Word>::Tag tag;
  return upper ? hn::InterleaveUpper(tag, a.raw, b.raw) : hn::InterleaveLower(tag, a.raw, b.raw);
}

/// Loads the Word at `offset` in each record. The offset is a constant once this is inlined.
template <class Word, class Record>
HWY_INLINE Lanes<Word> load_transposed(const Record* const* records, std::size_t offset) {
  constexpr std::size_t kBytes = std::bit_floor(std::min<std::size_t>(sizeof(Record), 16));
  constexpr std::size_t kWordsInBlock = 16 / sizeof(Word);
  const std::size_t start = std::min(offset / kBytes * kBytes, sizeof(Record) - kBytes);
  const std::size_t word = (offset - start) / sizeof(Word);
  const auto blocks = [&](std::size_t first) HWY_ATTR {
    const hn::ScalableTag<std::uint8_t> bytes;
    return Lanes<Word>(
        hn::BitCast(typename Lanes<Word>::Tag(),
                    load_blocks<kBytes, kWordsInBlock>(bytes, records + first, start)));
  };
  if constexpr (kWordsInBlock == 2) {
    return interleaved(word == 1, blocks(0), blocks(1));
  } else {
    return interleaved(word % 2 == 1, interleaved(word >= 2, blocks(0), blocks(2)),
                       interleaved(word >= 2, blocks(1), blocks(3)));
  }
}

}  // namespace weft::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
