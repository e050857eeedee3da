// Quicksort that partitions from one array into another. Unlike an in-place partition, its loop has
// no branch that depends on a key.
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
  /// Partitions the keys into `to`, and returns how many are at most the pivot. There must be at
  /// least two vectors of keys.
  static std::size_t split(const Word* from, std::size_t count, Word pivot, Word* to) {
    Partition sides(to, count);
    const Vector<Word> pivots = hn::Set(kTag, pivot);
    const std::size_t odd = count % kWidth;
    const Vector<Word> first = hn::LoadU(kTag, from);
    sides.place(part(first, hn::And(hn::FirstN(kTag, odd), first > pivots)), odd);
    std::size_t at = odd;
    for (; at + kTogether * kWidth <= count; at += kTogether * kWidth) {
      std::array<Parted, kTogether> parted;
      WEFT_UNROLL
      for (std::size_t i = 0; i < kTogether; ++i) {
        const Vector<Word> keys = hn::LoadU(kTag, from + at + i * kWidth);
        parted[i] = part(keys, keys > pivots);
      }
      WEFT_UNROLL
      for (const Parted& each : parted) sides.place(each, kWidth);
    }
    for (; at < count; at += kWidth) {
      const Vector<Word> keys = hn::LoadU(kTag, from + at);
      sides.place(part(keys, keys > pivots), kWidth);
    }
    return static_cast<std::size_t>(sides.low_ - to);
  }

 private:
  static constexpr Tag<Word> kTag{};
  static constexpr std::size_t kWidth = kLanes<Word>;

  /// This many vectors are partitioned at once, so that each gets its own registers. On AMD, a
  /// Compress has a false dependency on the previous value of its destination register.
  static constexpr std::size_t kTogether = 4;

  Partition(Word* to, std::size_t count) : low_(to), high_(to + count) {}

  /// A vector of keys, with those that are at most the pivot first.
  struct Parted {
    Vector<Word> keys;
    std::size_t highs;
  };

  HWY_INLINE static Parted part(Vector<Word> keys, hn::Mask<Tag<Word>> above) {
    const std::size_t highs = hn::CountTrue(kTag, above);
    if constexpr (kWidth > 8) {
      const Vector<Word> high = hn::Reverse(kTag, hn::Compress(keys, above));
      const Vector<Word> low = hn::Compress(keys, hn::Not(above));
      return {low | high, highs};  // x86 clears the lanes that it does not fill
    } else {
      using namespace lanes::HWY_NAMESPACE;
      const LaneMask lows = Mask<Word>{above}.bits() ^ first_lanes(kWidth);
      return {Permutation<Word>::packing(lows)(keys).raw, highs};
    }
  }

  /// Stores the whole vector on both sides. The keys that do not belong on a side land in the gap.
  HWY_INLINE void place(const Parted& parted, std::size_t count) {
    hn::StoreU(parted.keys, kTag, low_);
    hn::StoreU(parted.keys, kTag, high_ - kWidth);
    low_ += count - parted.highs;
    high_ -= parted.highs;
  }

  Word* low_;
  Word* high_;
};

/// Returns a pivot: each lane takes a median of three keys, and the pivot is the median of those.
template <class Word>
HWY_INLINE Word pivot_of(const Word* keys, std::size_t count) {
  const Tag<Word> d;
  const std::size_t stride = (count - kLanes<Word>) / 6;
  auto low = hn::LoadU(d, keys + stride);
  auto high = hn::LoadU(d, keys + 5 * stride);
  compare(low, high);
  Block<Word, 1> medians{{hn::Max(low, hn::Min(high, hn::LoadU(d, keys + 3 * stride)))}};
  medians.sort();
  return hn::ExtractLane(medians.rows[0], (kLanes<Word> - 1) / 2);
}

/// Takes the same arguments as merge_sort, and falls back to it after more than `bad_splits_left`
/// badly unbalanced partitions on one path of the recursion.
template <class Word>
void quick_sort(Word* keys, Word* spare, Word* destination, std::size_t count, std::size_t block,
                int bad_splits_left = 8) {
  while (count > block) {
    if (bad_splits_left < 0) return merge_sort(keys, spare, destination, count, block);
    const Word pivot = pivot_of(keys, count);
    std::size_t lows = Partition<Word>::split(keys, count, pivot, spare);
    std::size_t highs = count - lows;
    if (highs == 0) {  // the pivot is the maximum, so its copies need no more sorting
      lows = pivot == 0 ? 0 : Partition<Word>::split(keys, count, pivot - 1, spare);
      std::fill(destination + lows, destination + count, pivot);
    }
    if (std::max(lows, highs) > count - count / 16) --bad_splits_left;
    std::swap(keys, spare);
    quick_sort(keys + lows, spare + lows, destination + lows, highs, block, bad_splits_left);
    count = lows;
  }
  sort_in_registers(keys, count, destination);
}

}  // namespace weft::sort::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
