#include <weft/core/clock.hpp>
#include <weft/select/machine.hpp>

#include <algorithm>
#include <cstring>
#include <limits>
#include <vector>

#include <weft/cpu/parallel.hpp>
#include <weft/cpu/plan.hpp>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "weft/select/machine.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace weft::HWY_NAMESPACE {

/// A timing loop of six vector instructions per round, in three dependency chains. That is about
/// the instruction-level parallelism of a real kernel.
std::int32_t spin_vectors(std::int32_t rounds) {
  namespace hn = hwy::HWY_NAMESPACE;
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

}  // namespace weft::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weft {
namespace {

HWY_EXPORT(spin_vectors);

}  // namespace

Machine Machine::calibrate() {
  constexpr std::int32_t kRounds = 1 << 17;
  constexpr std::size_t kBytes = 1 << 22;
  constexpr std::size_t kItems = 1 << 13;
  std::vector<char> memory(2 * kBytes, 1);
  std::vector<Shape> shapes(kItems);
  for (std::uint32_t i = 0; i < kItems; ++i) shapes[i].length = i * i % 251;
  const Schedule sorted;

  const auto spin = [] { return HWY_DYNAMIC_DISPATCH(spin_vectors)(kRounds); };
  const auto copy = [&] { return *std::copy_n(memory.begin() + kBytes, kBytes, memory.begin()); };
  const auto plan = [&](std::size_t items) {
    return Plan(items, std::span(shapes).first(items), sorted, {}, 1).shares();
  };
  const auto launch = [] {
    for_each_task(tbb::this_task_arena::max_concurrency(), [](std::size_t /*task*/) {});
    return 0;
  };
  return {.vectors_per_second = 6 * kRounds / fastest_seconds(spin),
          .bytes_per_second = 2 * kBytes / fastest_seconds(copy),
          .binning_seconds = fastest_seconds([&] { return plan(kItems); }) / kItems,
          .firing_seconds = fastest_seconds([&] { return plan(2); }),
          .launch_seconds = fastest_seconds(launch)};
}

}  // namespace weft
#endif
