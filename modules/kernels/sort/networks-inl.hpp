// Sorting in registers. Comparing two vectors needs no shuffle, so keys are ranked down the columns
// and only transposed at the end:
//
//   row 0   0 4  8 12        Each column is sorted by a network of rows. For a segment in each
//   row 1   1 5  9 13        lane, that is all. For one segment across the lanes, bitonic merges
//   row 2   2 6 10 14        then join the columns in twos, in fours, and so on.
//   row 3   3 7 11 15
#if defined(WEFT_SORT_NETWORKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_SORT_NETWORKS_INL
#undef WEFT_SORT_NETWORKS_INL
#else
#define WEFT_SORT_NETWORKS_INL
#endif

#include <bit>
#include <span>

#include <weft/cpu/vectors-inl.hpp>
#include <weft/kernels/sort/network.hpp>
#include <weft/kernels/sort/order.hpp>

HWY_BEFORE_NAMESPACE();
namespace weft::sort::HWY_NAMESPACE {
using namespace vectors::HWY_NAMESPACE;

template <class Word>
HWY_INLINE Vector<Word> mirrored(const Order<Word>& order, Vector<Word> keys) {
  const Tag<Word> d;
  const auto negative = hn::BroadcastSignBit(hn::BitCast(hn::RebindToSigned<Tag<Word>>(), keys));
  return keys ^ (hn::BitCast(d, negative) & hn::Set(d, order.mirror));
}

template <class Word>
HWY_INLINE Vector<Word> encode(const Order<Word>& order, Vector<Word> keys) {
  const Tag<Word> d;
  return (mirrored(order, keys) ^ hn::Set(d, order.bias)) - hn::Set(d, order.rotation);
}

template <class Word>
HWY_INLINE Vector<Word> decode(const Order<Word>& order, Vector<Word> words) {
  const Tag<Word> d;
  return mirrored(order, (words + hn::Set(d, order.rotation)) ^ hn::Set(d, order.bias));
}

template <class V>
HWY_INLINE void compare(V& low, V& high) {
  const V lesser = hn::Min(low, high);
  high = hn::Max(low, high);
  low = lesser;
}

/// Compares lane i with lane i ^ kBits. The lane whose index has the bit kUpper gets the greater
/// key.
template <std::size_t kBits, std::size_t kUpper = kBits, class V>
HWY_INLINE void compare_lanes(V& row) {
  const V other = partners<kBits>(row);
  row = blend<kUpper>(hn::Max(row, other), hn::Min(row, other));
}

template <class Word, std::size_t kRows>
class Block {
 public:
  static constexpr std::size_t kWidth = kLanes<Word>;
  static constexpr std::size_t kPadded = std::bit_ceil(kRows);
  static constexpr std::size_t kSide = std::min(kPadded, kWidth);

  std::array<Vector<Word>, kRows> rows;

  HWY_INLINE void encode_all(const Order<Word>& order) {
    if (order.is_plain()) return;
    WEFT_UNROLL
    for (auto& row : rows) row = encode(order, row);
  }

  HWY_INLINE void decode_all(const Order<Word>& order) {
    if (order.is_plain()) return;
    WEFT_UNROLL
    for (auto& row : rows) row = decode(order, row);
  }

  HWY_INLINE void sort_columns() {
    static constexpr auto kNetwork = network<kRows>();
    WEFT_UNROLL
    for (const Comparator pair : kNetwork) compare(rows[pair.low], rows[pair.high]);
  }

  /// Afterwards the rows hold all the keys in order.
  HWY_INLINE void sort() {
    sort_columns();
    merge_columns<0, 0>();
    std::array<Vector<Word>, kPadded> squares;
    WEFT_UNROLL
    for (std::size_t row = 0; row < kPadded; ++row) squares[row] = rows[row % kRows];
    transpose<kSide>(squares);
    constexpr std::size_t kSquares = kPadded / kSide;
    if constexpr (kRows == kPadded) {
      WEFT_UNROLL
      for (std::size_t row = 0; row < kRows; ++row) {
        rows[row] = squares[row % kSquares * kSide + row / kSquares];
      }
    } else {  // each column is stored over the padding of the one before
      std::array<Word, kPadded * kWidth> keys;
      WEFT_UNROLL
      for (std::size_t i = 0; i < kPadded; ++i) {
        const std::size_t row = i % kSquares * kSide;
        if (row >= kRows) continue;
        hn::StoreU(squares[row + i / kSquares], Tag<Word>(), &keys[i / kSquares * kRows + row]);
      }
      WEFT_UNROLL
      for (std::size_t row = 0; row < kRows; ++row)
        rows[row] = hn::LoadU(Tag<Word>(), &keys[row * kWidth]);
    }
  }

 private:
  static constexpr int kLevels = std::countr_zero(kWidth);

  /// The bit of a lane's number on which columns are joined at this level. With fewer rows than
  /// lanes, the low bits come last, since the transposition makes them the number of the row.
  static constexpr std::size_t bit_at(int level) {
    return std::size_t{1} << (level + std::countr_zero(kSide)) % kLevels;
  }

  template <int kLevel, std::size_t kJoined>
  HWY_INLINE void merge_columns() {
    if constexpr (kLevel < kLevels) {
      compare_mirrored<kJoined | bit_at(kLevel), bit_at(kLevel)>();
      compare_columns<kLevel>();
      compare_rows<kRows>();
      merge_columns<kLevel + 1, kJoined | bit_at(kLevel)>();
    }
  }

  /// Sorts the bitonic runs of this many rows in each column.
  template <std::size_t kRun>
  HWY_INLINE void compare_rows() {
    WEFT_UNROLL
    for (std::size_t first = 0; first < kRows; first += kRun) {
      if constexpr (kRun == 3) {
        compare(rows[first], rows[first + 2]);
        compare(rows[first], rows[first + 1]);
        compare(rows[first + 1], rows[first + 2]);
      } else {
        WEFT_UNROLL
        for (std::size_t i = first; i < first + kRun / 2; ++i) compare(rows[i], rows[i + kRun / 2]);
      }
    }
    if constexpr (kRun > 3) compare_rows<kRun / 2>();
  }

  /// Compares the first key of a run with the last key of the next run, and so on inwards.
  template <std::size_t kBits, std::size_t kUpper>
  HWY_INLINE void compare_mirrored() {
    if constexpr (kRows == 1) compare_lanes<kBits, kUpper>(rows[0]);
    WEFT_UNROLL
    for (std::size_t row = 0; row < kRows / 2; ++row) {
      auto low = rows[row];
      auto high = partners<kBits>(rows[kRows - 1 - row]);
      compare(low, high);
      rows[row] = blend<kUpper>(high, low);
      rows[kRows - 1 - row] = partners<kBits>(blend<kUpper>(low, high));
    }
  }

  template <int kLevel>
  HWY_INLINE void compare_columns() {
    if constexpr (kLevel > 0) {
      WEFT_UNROLL
      for (auto& row : rows) compare_lanes<bit_at(kLevel - 1)>(row);
      compare_columns<kLevel - 1>();
    }
  }
};

/// Sorts the keys that fill kWhole rows and some of the others.
template <std::size_t kWhole, std::size_t kRows, class Word>
HWY_NOINLINE void sort_block(const Word* from, std::size_t count, Word* to,
                             const Order<Word>& order) {
  constexpr std::size_t kWidth = kLanes<Word>;
  const Tag<Word> d;
  const auto last = hn::Set(d, order.decode(~Word{0}));
  Block<Word, kRows> block;
  WEFT_UNROLL
  for (std::size_t row = 0; row < kRows; ++row) {
    const std::size_t at = std::min(row * kWidth, count);
    const FirstLanes<Word> some(count - at);
    block.rows[row] =
        row < kWhole ? hn::LoadU(d, from + row * kWidth) : some.pad(some.load(from + at), last);
  }
  block.encode_all(order);
  block.sort();
  block.decode_all(order);
  WEFT_UNROLL
  for (std::size_t row = 0; row < kWhole; ++row) hn::StoreU(block.rows[row], d, to + row * kWidth);
  if constexpr (kRows == kWhole + 1 || kHasMaskRegisters) {
    WEFT_UNROLL
    for (std::size_t row = kWhole; row < kRows; ++row) {
      const std::size_t at = std::min(row * kWidth, count);
      FirstLanes<Word>(count - at).store(block.rows[row], to + at);
    }
  } else {  // masked stores are slow here, so the rows past the end overlap the last whole one
    std::array<Word, kRows * kWidth> keys;
    WEFT_UNROLL
    for (std::size_t row = kWhole - 1; row < kRows; ++row) {
      hn::StoreU(block.rows[row], d, &keys[row * kWidth]);
    }
    WEFT_UNROLL
    for (std::size_t row = kWhole; row < kRows; ++row) {
      const std::size_t at = std::min(row * kWidth, count - kWidth);
      hn::StoreU(hn::LoadU(d, &keys[at]), d, to + at);
    }
  }
}

inline constexpr std::size_t kMaxRows = 16;

/// Sorts at most kMaxRows vectors of keys, in the smallest block that holds them.
template <class Word>
HWY_INLINE void sort_in_registers(const Word* from, std::size_t count, Word* to,
                                  const Order<Word>& order = {}) {
  static constexpr std::array kBlocks{sort_block<0, 1, Word>,  sort_block<1, 2, Word>,
                                      sort_block<2, 4, Word>,  sort_block<4, 8, Word>,
                                      sort_block<8, 12, Word>, sort_block<12, kMaxRows, Word>};
  if (count == 0) return;
  const std::size_t whole = (count - 1) / kLanes<Word>;
  kBlocks[std::bit_width(whole) + (whole >= 12 ? 1 : 0)](from, count, to, order);
}

}  // namespace weft::sort::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
