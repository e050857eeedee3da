// Quicksort between two arrays. Unlike one in place, its loop has no branch that depends on a key.
//
//   to:  | at most the pivot ->      a gap of whole vectors      <- above the pivot |
#if defined(WEFT_SORT_PARTITION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_SORT_PARTITION_INL
#undef WEFT_SORT_PARTITION_INL
#else
#define WEFT_SORT_PARTITION_INL
#endif

#include <weft/cpu/permutation-inl.hpp>
#include <weft/kernels/sort/merge-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace weft::sort::HWY_NAMESPACE {

template <class Word>
class Partition {
 public:
  /// Returns how many are at most the pivot. There are at least two vectors of keys.
  static std::size_t split(const Word* from, std::size_t count, Word pivot, Word* to) {
    Partition sides(to, count);
    const Vector<Word> pivots = hn::Set(kTag, pivot);
    const std::size_t odd = count % kWidth;
    const Vector<Word> first = hn::LoadU(kTag, from);
    sides.place(first, hn::And(hn::FirstN(kTag, odd), first > pivots), odd);
#pragma GCC unroll 2
    for (std::size_t at = odd; at < count; at += kWidth) {
      const Vector<Word> keys = hn::LoadU(kTag, from + at);
      sides.place(keys, keys > pivots, kWidth);
    }
    return static_cast<std::size_t>(sides.low_ - to);
  }

 private:
  static constexpr Tag<Word> kTag{};
  static constexpr std::size_t kWidth = kLanes<Word>;

  Partition(Word* to, std::size_t count) : low_(to), high_(to + count) {}

  /// Whole vectors are stored, and what does not belong falls into the gap.
  HWY_INLINE void place(Vector<Word> keys, hn::Mask<Tag<Word>> above, std::size_t count) {
    const std::size_t highs = hn::CountTrue(kTag, above);
    if constexpr (kHasMaskRegisters) {
      hn::StoreU(hn::Compress(keys, hn::Not(above)), kTag, low_);
      FirstLanes<Word>(highs).store(hn::Compress(keys, above), high_ - highs);
    } else {
      using namespace lanes::HWY_NAMESPACE;
      const LaneMask lows = Mask<Word>{above}.bits() ^ first_lanes(kWidth);
      const Vector<Word> parted = Permutation<Word>::packing(lows)(keys).raw;
      hn::StoreU(parted, kTag, low_);
      hn::StoreU(parted, kTag, high_ - kWidth);
    }
    low_ += count - highs;
    high_ -= highs;
  }

  Word* low_;
  Word* high_;
};

/// The middle one of a vector of medians of three.
template <class Word>
HWY_INLINE Word pivot_of(const Word* keys, std::size_t count) {
  const Tag<Word> d;
  const std::size_t stride = (count - kLanes<Word>) / 6;
  auto low = hn::LoadU(d, keys + stride);
  auto high = hn::LoadU(d, keys + 5 * stride);
  compare(low, high);
  Block<Word, 1> medians{{hn::Max(low, hn::Min(high, hn::LoadU(d, keys + 3 * stride)))}};
  medians.sort();
  return hn::ExtractLane(medians.ranked(0), (kLanes<Word> - 1) / 2);
}

/// As merge_sort, which takes over where `patience` lopsided splits have come in a row of calls.
template <class Word>
void quick_sort(Word* keys, Word* spare, Word* home, std::size_t count, std::size_t block,
                int patience = 8) {
  while (count > block) {
    if (patience < 0) return merge_sort(keys, spare, home, count, block);
    const Word pivot = pivot_of(keys, count);
    std::size_t lows = Partition<Word>::split(keys, count, pivot, spare);
    std::size_t highs = count - lows;
    if (highs == 0) {  // the pivot is the greatest key, so its copies are done with
      lows = pivot == 0 ? 0 : Partition<Word>::split(keys, count, pivot - 1, spare);
      std::fill(home + lows, home + count, pivot);
    }
    if (std::max(lows, highs) > count - count / 16) --patience;
    std::swap(keys, spare);
    quick_sort(keys + lows, spare + lows, home + lows, highs, block, patience);
    count = lows;
  }
  sort_in_registers(keys, count, home);
}

}  // namespace weft::sort::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
