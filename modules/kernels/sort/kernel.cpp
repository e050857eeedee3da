// Chooses a sorting algorithm for each segment, from its length and the bits in which its keys
// differ.
#include <weft/kernels/sort/kernel.hpp>

#include <optional>
#include <tuple>

#include <weft/cpu/parallel.hpp>
#include <weft/cpu/scratch.hpp>
#include <weft/kernels/sort/merge_path.hpp>
#include <weft/kernels/sort/radix.hpp>
#include <weft/strategies/schedule.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "weft/kernels/sort/kernel.cpp"
#include <hwy/foreach_target.h>

#include <weft/kernels/sort/lanes-inl.hpp>
#include <weft/kernels/sort/partition-inl.hpp>

HWY_BEFORE_NAMESPACE();
namespace weft::sort::HWY_NAMESPACE {
namespace {

template <class Word>
class Sorter {
 public:
  Sorter(const Order<Word>& order, const Schedule& schedule, Counters& counters)
      : order_(order),
        method_(schedule.choice_or(kMethod, Method::partition)),
        block_(schedule.whole_or(kNetworkRows, kMaxRows) * kWidth),
        radix_bits_(schedule.whole_or(kRadixBits, kDefaultRadixBits)),
        counters_(counters) {}

  void in_lanes(const RaggedView<Word> keys, ItemList items) {
    const Word* const owned = kHasMaskRegisters ? nullptr : end_of_stretch(keys, items);
    LaneGroup<Word> group;
    std::size_t filled = 0;
    std::size_t useful = 0;
    for (const ItemIndex item : items) {
      const std::span<Word> segment = keys[item];
      if (segment.size() > kLaneKeys) {
        alone(segment);
        continue;
      }
      // A segment of at most one key is already sorted, so the next segment overwrites its lane.
      const std::size_t stays = segment.size() > 1;
      group.place(filled, segment);
      useful += stays * segment.size();
      filled += stays;
      if (filled < kWidth) continue;
      group.sort(order_, owned);
      counters_.total_lane_steps += kWidth * kLaneKeys;
      filled = 0;
    }
    if (filled > 0) {
      while (filled < kWidth) group.place(filled++, keys.values().first(0));
      group.sort(order_, nullptr);
      counters_.total_lane_steps += kWidth * kLaneKeys;
    }
    counters_.useful_lane_steps += useful;
  }

  HWY_NOINLINE void alone(std::span<Word> keys) {
    const std::size_t count = keys.size();
    if (count < 2) return;
    const std::size_t vectors = hwy::DivCeil(count, kWidth);
    counters_ += {0, count, std::min(std::bit_ceil(vectors), hwy::RoundUpTo(vectors, 4)) * kWidth};
    if (count <= block_) return sort_in_registers(keys.data(), count, keys.data(), order_);

    order_.encode_all(keys);
    sort_words(keys, spare_.of_size(count));
    order_.decode_all(keys);
  }

 private:
  static constexpr std::size_t kWidth = kLanes<Word>;

  static constexpr std::size_t kDefaultRadixBits = sizeof(Word) == 4 ? 8 : 16;

  /// Returns the end of the last item if the items are consecutive in memory, and otherwise null.
  static const Word* end_of_stretch(const RaggedView<Word>& keys, ItemList items) {
    ItemIndex gap_bits = 0;
    for (std::size_t i = 1; i < items.size(); ++i) gap_bits |= items[i] - items[i - 1] - 1;
    return gap_bits != 0 || items.empty() ? nullptr : std::to_address(keys[items.back()].end());
  }

  void sort_words(std::span<Word> keys, Word* spare) {
    if (const std::optional<Word> varying = bits_for_radix(keys)) {
      radix_sort(keys, spare, *varying);
    } else if (method_ == Method::merge) {
      merge_sort(keys.data(), spare, keys.data(), keys.size(), block_);
    } else {
      quick_sort(keys.data(), spare, keys.data(), keys.size(), block_);
    }
  }

  /// Returns the bits that vary if radix sort should be used, and otherwise nullopt. Looking at the
  /// first few keys rules out most segments.
  std::optional<Word> bits_for_radix(std::span<const Word> keys) const {
    constexpr std::size_t kWorthCounting = 1024;
    if (method_ == Method::radix) return varying_bits(keys);
    const auto are_few = [&](Word bits) { return std::cmp_less_equal(span_of(bits), radix_bits_); };
    if (keys.size() < kWorthCounting || !are_few(varying_bits(keys.first(16)))) return std::nullopt;
    const Word varying = varying_bits(keys);
    return are_few(varying) ? std::optional(varying) : std::nullopt;
  }

  const Order<Word>& order_;
  const Method method_;
  const std::size_t block_;
  const std::size_t radix_bits_;
  Counters& counters_;
  Scratch<Word> spare_;
};

template <class Word>
void sort_items(const Segments<Word>& batch, ItemList items, const Schedule& schedule,
                Counters& counters) {
  Sorter<Word> sorter(batch.order, schedule, counters);
  if (schedule.variant != kPerVector) return sorter.in_lanes(batch.keys, items);
  for (const ItemIndex item : items) sorter.alone(batch.keys[item]);
}

template <class Word>
void merge_runs(std::span<const Word> a, std::span<const Word> b, Word* to) {
  merge<Word>({a.data(), a.size()}, {b.data(), b.size()}, to);
}

}  // namespace

auto routines() {
  return std::tuple(std::pair(&sort_items<std::uint32_t>, &merge_runs<std::uint32_t>),
                    std::pair(&sort_items<std::uint64_t>, &merge_runs<std::uint64_t>));
}

}  // namespace weft::sort::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft::sort {
namespace {

HWY_EXPORT(routines);

template <class Word>
auto routines_for() {
  return std::get<sizeof(Word) / 8>(HWY_DYNAMIC_DISPATCH(routines)());
}

/// Merges the sorted runs whose boundaries are `edges` into `destination`, which is either `keys`
/// or `spare`. Threads share each merge by splitting its merge path.
template <class Word>
void merge_all(Word* keys, Word* spare, Word* destination, std::span<const std::size_t> edges) {
  const std::size_t begin = edges.front();
  const std::size_t count = edges.back() - begin;
  if (edges.size() == 2) {
    if (destination != keys) std::copy_n(keys + begin, count, destination + begin);
    return;
  }
  Word* const runs = destination == keys ? spare : keys;
  const std::size_t half = edges.size() / 2;
  merge_all(keys, spare, runs, edges.first(half + 1));
  merge_all(keys, spare, runs, edges.subspan(half));
  const RunPair<Word> pair{{runs + begin, runs + edges[half]},
                           {runs + edges[half], runs + edges.back()}};
  constexpr std::size_t kSlice = 1 << 14;
  for_each_task((count + kSlice - 1) / kSlice, [&](std::size_t slice) {
    const auto [a, b] = pair.slice(slice * kSlice, std::min(count, (slice + 1) * kSlice));
    routines_for<Word>().second(a, b, destination + begin + slice * kSlice);
  });
}

}  // namespace

template <class Word>
void Segments<Word>::run(ItemList items, const Schedule& schedule, Counters& counters) const {
  routines_for<Word>().first(*this, items, schedule, counters);
}

template <class Word>
std::size_t Segments<Word>::run_part(ItemIndex item, std::uint32_t begin, std::uint32_t end,
                                     const Schedule& schedule, Counters& counters) const {
  const std::array<std::size_t, 2> edges{begin, end};
  const Segments part{{keys[item], edges}};
  const ItemIndex only = 0;
  order.encode_all(part.keys[only]);
  part.run({&only, 1}, schedule, counters);
  return end;
}

template <class Word>
void Segments<Word>::join(ItemIndex item, std::span<const Part> parts) const {
  std::vector<std::size_t> edges{0};
  edges.insert(edges.end(), parts.begin(), parts.end());
  const std::span<Word> segment = keys[item];
  Scratch<Word> scratch;
  Word* const spare = scratch.of_size(segment.size());
  merge_all(segment.data(), spare, spare, edges);
  for_each_item(segment.size(), [segment, spare, codec = order](std::size_t i) {
    segment[i] = codec.decode(spare[i]);
  });
}

template struct Segments<std::uint32_t>;
template struct Segments<std::uint64_t>;

}  // namespace weft::sort
#endif
