#include <weft/core/clock.hpp>
#include <weft/select/machine.hpp>

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include <weft/cpu/parallel.hpp>
#include <weft/cpu/plan.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "weft/select/machine.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace weft::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// A timing loop of six vector instructions per round, in three dependency chains. That is about
/// the instruction-level parallelism of a real kernel.
std::int32_t spin_vectors(std::int32_t rounds) {
  const hn::ScalableTag<std::int32_t> tag;
  const auto step = hn::Iota(tag, rounds);
  auto a = step;
  auto b = a + a;
  auto c = a + b;
  for (std::int32_t round = 0; round < rounds; ++round) {
    a = hn::Xor(a + step, b);
    b = hn::Xor(b + step, c);
    c = hn::Xor(c - step, step);
  }
  return hn::GetLane(hn::MaxOfLanes(tag, a));
}

/// Reads `count` words in order, from `first` on, and wraps around at the end of `words`. All three
/// sizes are multiples of 64, and that of `words` is a power of two.
std::int32_t stream_words(std::span<const std::int32_t> words, std::size_t first,
                          std::size_t count) {
  const hn::ScalableTag<std::int32_t> tag;
  auto sum = hn::Zero(tag);
  for (std::size_t i = first; i < first + count; i += hn::Lanes(tag))
    sum = sum + hn::LoadU(tag, &words[i & (words.size() - 1)]);
  return hn::GetLane(hn::MaxOfLanes(tag, sum));
}

/// Like `stream_words`, but gathers the words from places that are hashes of their numbers.
std::int32_t gather_words(std::span<const std::int32_t> words, std::size_t first,
                          std::size_t count) {
  const hn::ScalableTag<std::int32_t> tag;
  const hn::RebindToUnsigned<decltype(tag)> unsigned_tag;
  const auto multiplier = hn::Set(unsigned_tag, 0x9E3779B1U);
  const auto last = hn::Set(unsigned_tag, static_cast<std::uint32_t>(words.size() - 1));
  auto sum = hn::Zero(tag);
  for (std::size_t i = first; i < first + count; i += hn::Lanes(tag)) {
    const auto hash = hn::Iota(unsigned_tag, static_cast<std::uint32_t>(i)) * multiplier;
    const auto places = hn::And(hn::ShiftRight<8>(hash), last);
    sum = sum + hn::GatherIndex(tag, words.data(), hn::BitCast(tag, places));
  }
  return hn::GetLane(hn::MaxOfLanes(tag, sum));
}

}  // namespace weft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft {
namespace {

HWY_EXPORT(spin_vectors);
HWY_EXPORT(stream_words);
HWY_EXPORT(gather_words);

/// Each repeat reads other words than the one before, so that it finds them in a cache only if the
/// whole working set fits there.
Machine::Memory measure_memory(std::span<const std::int32_t> words) {
  constexpr std::size_t kStreamed = 1 << 18;
  constexpr std::size_t kGathered = 1 << 14;
  std::size_t next = 0;
  const auto seconds_per_word = [&](auto read, std::size_t count) {
    return fastest_seconds([&] { return read(words, std::exchange(next, next + count), count); }) /
           static_cast<double>(count);
  };
  return {seconds_per_word(HWY_DYNAMIC_DISPATCH(stream_words), kStreamed) / sizeof(std::int32_t),
          seconds_per_word(HWY_DYNAMIC_DISPATCH(gather_words), kGathered)};
}

/// Returns the time to plan a batch of `items` items, whose lengths vary from 0 to 250.
double measure_planning(std::size_t items, const Binning& binning, std::size_t workers) {
  std::vector<Shape> shapes(items);
  for (std::uint32_t i = 0; i < items; ++i) shapes[i].length = i * i % 251;
  const Schedule schedule{.binning = binning};
  return fastest_seconds([&] {
    const Plan plan(items, shapes, schedule, {}, workers);
    plan.for_each_bin(0, [](ItemList /*items*/, const Schedule& /*schedule*/) {});
    return plan.shares();
  });
}

}  // namespace

Machine Machine::calibrate() {
  constexpr std::int32_t kRounds = 1 << 17;
  constexpr std::size_t kItems = 1 << 13;
  const auto spin = [] { return HWY_DYNAMIC_DISPATCH(spin_vectors)(kRounds); };
  const auto launch = [] {
    for_each_task(tbb::this_task_arena::max_concurrency(), [](std::size_t /*task*/) {});
    return 0;
  };
  Machine machine{.vectors_per_second = 6 * kRounds / fastest_seconds(spin),
                  .balancing_seconds = measure_planning(kItems, binning::None{}, 2) / kItems,
                  .firing_seconds = measure_planning(2, binning::Sorted{}, 1),
                  .launch_seconds = fastest_seconds(launch)};
  for (const Binning& binning : alternates<Binning>())
    machine.binning_seconds[binning.index()] = measure_planning(kItems, binning, 1) / kItems;
  for (std::size_t i = 0; i < kWorkingSets.size(); ++i)
    machine.memory[i] = measure_memory(std::vector<std::int32_t>(kWorkingSets[i] / 4, 1));
  return machine;
}

Machine::Memory Machine::memory_for(double bytes) const {
  std::size_t upper = 1;
  while (upper + 1 < kWorkingSets.size() && static_cast<double>(kWorkingSets[upper]) < bytes)
    ++upper;
  const auto smaller = static_cast<double>(kWorkingSets[upper - 1]);
  const auto larger = static_cast<double>(kWorkingSets[upper]);
  const double share =
      std::log(std::clamp(bytes, smaller, larger) / smaller) / std::log(larger / smaller);
  return {std::lerp(memory[upper - 1].byte_seconds, memory[upper].byte_seconds, share),
          std::lerp(memory[upper - 1].gather_seconds, memory[upper].gather_seconds, share)};
}

}  // namespace weft
#endif
