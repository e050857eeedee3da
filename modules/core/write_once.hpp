// A write-once kernel is written once, and runs on every SIMD target and on a GPU. It is two
// structs. The first holds the batch and derives from WriteOnce:
//
//   struct Mine : weft::WriteOnce<operations of a step, bytes of a step> {
//     std::size_t size() const;
//     void run(ItemList, const Schedule&, Counters&) const;  // defined by weft_add_kernel
//     void arrays(auto& visit);  // for a GPU: passes it the spans that the kernel reads and writes
//   };
//
// The second, `MineLanes : Mine`, says what to compute, using the types of cpu/lanes-inl.hpp:
//
//   struct State { ...; auto fields() { return std::tie(...); } };
//   State start(U32 item) const;             has no side effects: it may see an item twice
//   Mask32 step(State&, Mask32 live) const;  runs at least once; returns the lanes that are done
//   void finish(const State&, U32 item, Mask32 live) const;
//   void anticipate(ItemIndex item) const;   optional: prefetches what `start` will read
//
// A kernel with 64-bit state uses U64 and Mask64. A lane is live while it holds an unfinished item;
// the other lanes hold garbage.
#pragma once

#include <cstdint>
#include <vector>

#include <weft/core/kernel.hpp>

namespace weft {

/// How many items are started ahead of the running ones. The kernel's `anticipate` is called the
/// same number of items further ahead.
inline constexpr Parameter kPrefetch{"prefetch", 0, 256};

template <int kOperationsPerStep, int kBytesPerStep>
struct WriteOnce {
  static constexpr std::uint64_t kGrain = 1 << 14;

  static std::vector<Variant> variants() {
    const auto demand = [](Shape shape) {
      const auto steps = static_cast<double>(shape.cost());
      return Demand{steps * kOperationsPerStep, steps * kBytesPerStep, steps * kBytesPerStep / 4};
    };
    return {{.name = kPerLane, .parameters = {kPrefetch}, .demand = demand}};
  }
};

}  // namespace weft
