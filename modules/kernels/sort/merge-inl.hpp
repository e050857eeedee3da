// Merge sort: blocks are sorted in registers, and runs then merged a vector at a time.
#if defined(WEFT_SORT_MERGE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_SORT_MERGE_INL
#undef WEFT_SORT_MERGE_INL
#else
#define WEFT_SORT_MERGE_INL
#endif

#include <utility>

#include <weft/kernels/sort/networks-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace weft::sort::HWY_NAMESPACE {

/// Sorts a vector whose keys rise and then fall, or the other way round.
template <std::size_t kBit, class V>
HWY_INLINE void sort_bitonic(V& keys) {
  compare_lanes<kBit>(keys);
  if constexpr (kBit > 1) sort_bitonic<kBit / 2>(keys);
}

/// The unread part of a sorted run. Past its end it reads as the maximum word.
template <class Word>
struct Run {
  const Word* next;
  std::size_t left;

  HWY_INLINE Word head() const { return left > 0 ? *next : ~Word{0}; }

  HWY_INLINE Vector<Word> peek() const {
    if (left >= kLanes<Word>) return hn::LoadU(Tag<Word>(), next);
    const FirstLanes<Word> some(left);
    return some.pad(some.load(next), hn::Set(Tag<Word>(), ~Word{0}));
  }

  HWY_INLINE void skip(std::size_t count) {
    count = std::min(count, left);
    next += count;
    left -= count;
  }
};

template <class Word>
void merge(Run<Word> a, Run<Word> b, Word* to) {
  constexpr std::size_t kWidth = kLanes<Word>;
  const std::size_t count = a.left + b.left;
  Vector<Word> held = a.peek();
  a.skip(kWidth);
  for (std::size_t at = 0; at < count; at += kWidth) {
    // Either run is as likely as the other, so a branch would be mispredicted.
    const std::size_t from_b = a.left == 0 || b.head() < a.head();
    const std::array runs{a, b};
    Vector<Word> lesser = partners<kWidth - 1>(runs[from_b].peek());
    a.skip(kWidth * (1 - from_b));
    b.skip(kWidth * from_b);
    compare(lesser, held);
    sort_bitonic<kWidth / 2>(lesser);
    sort_bitonic<kWidth / 2>(held);
    if (at + kWidth <= count) {
      hn::StoreU(lesser, Tag<Word>(), to + at);
    } else {
      FirstLanes<Word>(count - at).store(lesser, to + at);
    }
  }
}

/// Writes the sorted keys to `destination`, which is either `keys` or `spare`.
template <class Word>
void merge_sort(Word* keys, Word* spare, Word* destination, std::size_t count, std::size_t block) {
  if (count <= block) return sort_in_registers(keys, count, destination);
  const std::size_t half = (count / 2 + block - 1) / block * block;
  Word* const runs = destination == keys ? spare : keys;
  merge_sort(keys, spare, runs, half, block);
  merge_sort(keys + half, spare + half, runs + half, count - half, block);
  merge<Word>({runs, half}, {runs + half, count - half}, destination);
}

}  // namespace weft::sort::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
