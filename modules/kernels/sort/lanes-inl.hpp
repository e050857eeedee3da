// Sorts one short segment in each lane. The segments are transposed into a block, whose columns are
// sorted.
#if defined(WEFT_SORT_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_SORT_LANES_INL
#undef WEFT_SORT_LANES_INL
#else
#define WEFT_SORT_LANES_INL
#endif

#include <weft/kernels/sort/networks-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace weft::sort::HWY_NAMESPACE {

template <class Word>
class LaneGroup {
 public:
  static constexpr std::size_t kWidth = kLanes<Word>;

  /// Assigns a segment of at most kLaneKeys keys to a lane.
  HWY_INLINE void place(std::size_t lane, std::span<Word> segment) {
    starts_[lane] = segment.data();
    lengths_[lane] = static_cast<Length>(segment.size());
  }

  /// Sorts the segments. Most targets store a partial vector slowly. So if the segments are in
  /// memory order, and this thread owns all of that memory up to `owned`, whole vectors are stored,
  /// and the keys that they overwrote are then restored. `owned` may be null.
  HWY_INLINE void sort(const Order<Word>& order, const Word* owned) const {
    if constexpr (!kHasMaskRegisters) {
      if (owned != nullptr && owned - end_of(kWidth - 1) >= std::ptrdiff_t{kLaneKeys}) {
        return sort_with_excess(order);
      }
    }
    sort_exactly(order);
  }

 private:
  using Length = std::make_signed_t<Word>;
  using Keys = Block<Word, kLaneKeys>;
  static constexpr Tag<Word> kTag{};

  HWY_INLINE Word* end_of(std::size_t lane) const { return starts_[lane] + lengths_[lane]; }

  /// On entry and on return, row `at + lane` holds that lane's keys from index `at` on.
  HWY_INLINE void sort_loaded(Keys& block, const Order<Word>& order) const {
    block.encode_all(order);
    transpose<kWidth>(block.rows);
    const Tag<Length> d;
    const auto lengths = hn::LoadU(d, lengths_.data());
    WEFT_UNROLL
    for (std::size_t row = 0; row < kLaneKeys; ++row) {
      const auto is_past = hn::RebindMask(kTag, hn::Set(d, static_cast<Length>(row + 1)) > lengths);
      block.rows[row] = block.rows[row] | hn::VecFromMask(kTag, is_past);
    }
    block.sort_columns();
    transpose<kWidth>(block.rows);
    block.decode_all(order);
  }

  HWY_NOINLINE void sort_with_excess(const Order<Word>& order) const {
    Keys block;
    Keys excess;
    WEFT_UNROLL
    for (std::size_t row = 0; row < kLaneKeys; ++row) {
      const std::size_t lane = row % kWidth;
      block.rows[row] = hn::LoadU(kTag, starts_[lane] + (row - lane));
      excess.rows[row] = hn::LoadU(kTag, end_of(lane) + (row - lane));
    }
    sort_loaded(block, order);
    WEFT_UNROLL
    for (std::size_t lane = 0; lane < kWidth; ++lane) {
      store_whole(block, lane, starts_[lane]);
      store_whole(excess, lane, end_of(lane));
    }
  }

  HWY_NOINLINE void sort_exactly(const Order<Word>& order) const {
    Keys block;
    WEFT_UNROLL
    for (std::size_t row = 0; row < kLaneKeys; ++row) {
      const auto [from, count] = piece(row);
      block.rows[row] = FirstLanes<Word>(count).load(from);
    }
    sort_loaded(block, order);
    if constexpr (kHasMaskRegisters) {
      WEFT_UNROLL
      for (std::size_t row = 0; row < kLaneKeys; ++row) {
        const auto [to, count] = piece(row);
        FirstLanes<Word>(count).store(block.rows[row], to);
      }
    } else {
      for (std::size_t lane = 0; lane < kWidth; ++lane) {
        std::array<Word, kLaneKeys> keys;
        store_whole(block, lane, keys.data());
        copy_few<kLaneKeys>(keys.data(), lengths_[lane], starts_[lane]);
      }
    }
  }

  HWY_INLINE std::pair<Word*, std::size_t> piece(std::size_t row) const {
    const std::size_t lane = row % kWidth;
    const auto length = static_cast<std::size_t>(lengths_[lane]);
    if (length > kLaneKeys) __builtin_unreachable();
    const std::size_t at = std::min(row - lane, length);
    return {starts_[lane] + at, length - at};
  }

  HWY_INLINE static void store_whole(const Keys& block, std::size_t lane, Word* to) {
    WEFT_UNROLL
    for (std::size_t at = 0; at < kLaneKeys; at += kWidth) {
      hn::StoreU(block.rows[at + lane], kTag, to + at);
    }
  }

  std::array<Word*, kWidth> starts_;
  std::array<Length, kWidth> lengths_;
};

}  // namespace weft::sort::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
