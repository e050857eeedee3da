// Runs a write-once kernel (see core/write_once.hpp) on Highway, under any compaction strategy.
//
//   items --start--> ready --expand--> [ lanes: step ] --compress--> finished --finish--> results
//                    parked <-------------------'
//
// States wait in pools on both sides of the running vector, so `start` and `finish` always work on
// full vectors, and replacing a lane costs one permutation for each field of the state.
#if defined(WEFT_CPU_WRITE_ONCE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_CPU_WRITE_ONCE_INL
#undef WEFT_CPU_WRITE_ONCE_INL
#else
#define WEFT_CPU_WRITE_ONCE_INL
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <tuple>
#include <utility>
#include <variant>

#include <weft/core/lane_rules.hpp>
#include <weft/core/write_once.hpp>
#include <weft/cpu/lanes-inl.hpp>
#include <weft/cpu/permutation-inl.hpp>
#include <weft/strategies/schedule.hpp>

HWY_BEFORE_NAMESPACE();
namespace weft::lanes::HWY_NAMESPACE {

/// A kernel's state, with the item that each lane belongs to.
template <class K>
struct Tagged {
  using Fields = decltype(std::declval<typename K::State&>().fields());
  using Word = typename StateLayout<typename K::State>::Word;
  static constexpr std::size_t kFields = std::tuple_size_v<Fields> + 1;

  Lanes<Word> item;
  typename K::State state;

  /// Replaces the bits of each field by `update(field number, bits)`.
  template <std::size_t kField = 0, class Update>
  HWY_INLINE void update_fields(const Update& update) {
    if constexpr (kField + 1 == kFields) {
      item = update(kField, item);
    } else {
      auto& field = std::get<kField>(state.fields());
      using T = hn::TFromD<typename std::remove_reference_t<decltype(field)>::Tag>;
      field = update(kField, field.template as<Word>()).template as<T>();
      update_fields<kField + 1>(update);
    }
  }
};

/// A first-in, first-out store of lane states: an array for each field.
template <class K, std::size_t kCapacity>
class Pool {
 public:
  using Word = typename Tagged<K>::Word;
  using Words = Lanes<Word>;

  std::size_t size() const { return tail_ - head_; }

  HWY_INLINE void push(Tagged<K> vector, LaneMask lanes) {
    if (tail_ > kCapacity) rewind();
    const auto pack = Permutation<Word>::packing(lanes);
    const std::size_t tail = std::exchange(tail_, tail_ + std::popcount(lanes));
    vector.update_fields([&](std::size_t field, Words bits) HWY_ATTR {
      hn::StoreU(pack(bits).raw, kTag, &words_[field][tail]);
      return bits;
    });
  }

  /// Moves the oldest states into the lowest of the free lanes, and returns those lanes.
  HWY_INLINE LaneMask pop(Tagged<K>& vector, LaneMask free) {
    while (HWY_UNLIKELY(std::cmp_greater(std::popcount(free), size()))) {
      free -= std::bit_floor(free);
    }
    if (free == first_lanes(Words::kCount)) {
      vector.update_fields([&](std::size_t field, Words) HWY_ATTR { return oldest(field); });
    } else {
      const auto spread = Permutation<Word>::spreading(free);
      const auto mask = Mask<Word>::from_bits(free);
      vector.update_fields([&](std::size_t field, Words bits)
                               HWY_ATTR { return select(mask, spread(oldest(field)), bits); });
    }
    head_ += std::popcount(free);
    return free;
  }

 private:
  static constexpr typename Words::Tag kTag{};

  HWY_INLINE Words oldest(std::size_t field) const {
    return hn::LoadU(kTag, &words_[field][head_]);
  }

  void rewind() {
    for (auto& field : words_) std::copy(&field[head_], &field[tail_], field.begin());
    tail_ -= std::exchange(head_, 0);
  }

  // Whole vectors are read past the last state, but no lane ever takes those words.
  std::array<std::array<Word, kCapacity + 2 * Words::kCount>, Tagged<K>::kFields> words_;
  std::size_t head_ = 0;
  std::size_t tail_ = 0;
};

/// The items of one run that are not in a lane.
template <class K>
class PendingItems {
 public:
  using Word = typename Tagged<K>::Word;
  static constexpr std::size_t kLanes = Lanes<Word>::kCount;

  PendingItems(const K& kernel, ItemList items, std::size_t prefetch)
      : kernel_(kernel), items_(items), prefetch_(prefetch) {}

  bool waiting() const { return started_ < items_.size() || ready_.size() + parked_.size() > 0; }

  /// Parked items are resumed once they fill a vector, or when no new item is left.
  HWY_INLINE LaneMask fill(Tagged<K>& vector, LaneMask free) {
    if (parked_.size() >= kLanes) return parked_.pop(vector, free);
    if (ready_.size() < kLanes + prefetch_ && started_ < items_.size()) start_more();
    const LaneMask filled = ready_.pop(vector, free);
    return filled == free ? free : filled | parked_.pop(vector, free & ~filled);
  }

  HWY_INLINE void park(const Tagged<K>& vector, LaneMask lanes) { parked_.push(vector, lanes); }

  HWY_INLINE void retire(const Tagged<K>& vector, LaneMask lanes) {
    finished_.push(vector, lanes);
    if (finished_.size() >= kBurst) finish_down_to(kLanes - 1);
  }

  HWY_NOINLINE HWY_FLATTEN void finish_down_to(std::size_t left) {
    while (finished_.size() > left) {
      Tagged<K> vector{};
      const LaneMask live = finished_.pop(vector, first_lanes(kLanes));
      kernel_.finish(vector.state, vector.item, Mask<Word>::from_bits(live));
    }
  }

 private:
  /// Items are started and finished this many at a time, to keep those paths out of the hot loop.
  static constexpr std::size_t kBurst = 32;
  static constexpr auto kMaxReady = static_cast<std::size_t>(kPrefetch.most) + 2 * kBurst;

  HWY_NOINLINE HWY_FLATTEN void start_more() {
    while (ready_.size() < prefetch_ + kBurst && started_ < items_.size()) {
      const std::size_t count = std::min(kLanes, items_.size() - started_);
      if constexpr (requires { kernel_.anticipate(ItemIndex{}); }) {
        const std::size_t horizon = std::min(started_ + count + prefetch_, items_.size());
        while (anticipated_ < horizon) kernel_.anticipate(items_[anticipated_++]);
      }
      const Lanes<Word> item = next_items(count);
      ready_.push({item, kernel_.start(item)}, first_lanes(count));
      started_ += count;
    }
  }

  /// Returns the indexes of the next `count` items. A partial vector is padded with its last item.
  HWY_INLINE Lanes<Word> next_items(std::size_t count) const {
    const typename Lanes<Word>::Tag tag;
    std::array<ItemIndex, kLanes> padded;
    const ItemIndex* items = &items_[started_];
    if (count < kLanes) {
      std::fill(std::copy_n(items, count, padded.begin()), padded.end(), items_.back());
      items = padded.data();
    }
    if constexpr (sizeof(Word) == sizeof(ItemIndex)) {
      return hn::LoadU(tag, items);
    } else {
      return hn::PromoteTo(tag, hn::LoadU(hn::Rebind<ItemIndex, decltype(tag)>(), items));
    }
  }

  const K& kernel_;
  ItemList items_;
  std::size_t prefetch_;
  std::size_t started_ = 0;
  std::size_t anticipated_ = 0;
  Pool<K, kMaxReady> ready_;
  Pool<K, 4 * kLanes> parked_;
  Pool<K, 4 * kBurst> finished_;
};

/// The running vector, as a LaneSet. It is separate from PendingItems' arrays so that it can stay
/// in registers.
template <class K>
struct WriteOnceLanes {
  static constexpr std::size_t kLanes = PendingItems<K>::kLanes;

  const K& kernel;
  PendingItems<K>& pending;
  Tagged<K> vector{};
  Counters counters{};

  bool waiting() const { return pending.waiting(); }
  LaneMask fill(LaneMask free) { return pending.fill(vector, free); }
  void park(LaneMask lanes) { pending.park(vector, lanes); }

  /// Steps until some item is done, because a compaction strategy has nothing to decide before
  /// then.
  LaneMask step(LaneMask live) {
    const auto mask = Mask<typename Tagged<K>::Word>::from_bits(live);
    static_assert(
        std::same_as<decltype(kernel.step(vector.state, mask)), std::decay_t<decltype(mask)>>,
        "step must return a mask of the State's width");
    LaneMask done = 0;
    std::uint64_t steps = 0;
    for (; done == 0; ++steps) done = kernel.step(vector.state, mask).bits() & live;
    counters.useful_lane_steps += steps * std::popcount(live);
    counters.total_lane_steps += steps * kLanes;
    pending.retire(vector, done);
    return done;
  }
};

template <class K, class Strategy>
HWY_NOINLINE HWY_FLATTEN Counters run_compacted(K kernel, PendingItems<K>& pending,
                                                Strategy strategy) {
  WriteOnceLanes<K> lanes{kernel, pending};
  strategy(lanes);
  pending.finish_down_to(0);
  return lanes.counters;
}

template <class K>
void run_write_once(const K& kernel, ItemList items, const Schedule& schedule, Counters& counters) {
  constexpr double kUsualPrefetch = 32;  // about what a core can have in flight from its L2 cache
  const double prefetch = schedule.value_or(kPrefetch, kUsualPrefetch);
  kPrefetch.check(prefetch);
  // If the State is invalid, this makes the compiler print only StateLayout's message.
  if constexpr (StateLayout<typename K::State>::kOneWidth) {
    PendingItems<K> pending(kernel, items, static_cast<std::size_t>(prefetch));
    counters += std::visit([&](auto strategy) { return run_compacted(kernel, pending, strategy); },
                           schedule.compaction);
  }
}

}  // namespace weft::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
