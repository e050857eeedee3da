// A write-once kernel is two structs. The plain one holds the batch and derives from WriteOnce:
//
//   struct Mine : weft::WriteOnce<operations of a step, bytes of a step> {
//     std::size_t size() const;
//     void run(ItemList, const Schedule&, Counters&) const;  // defined by weft_add_kernel
//     void arrays(auto& visit);  // for a GPU: passes it the spans that the kernel reads and writes
//   };
//
// The other, `MineLanes : Mine`, says what to compute, over the types of lanes-inl.hpp:
//
//   struct State { ...; auto fields() { return std::tie(...); } };
//   State start(U32 item) const;             has no side effects: it may see an item twice
//   Mask32 step(State&, Mask32 live) const;  runs at least once; returns the lanes that are done
//   void finish(const State&, U32 item, Mask32 live) const;
//   void anticipate(ItemIndex item) const;   optional: prefetches what `start` will read
//
// A kernel with 64-bit state uses U64 and Mask64. Lanes that are not live hold garbage.
#pragma once

#include <cstdint>
#include <vector>

#include <weft/core/kernel.hpp>

namespace weft {

/// How many items ahead of the running ones are started, and again as many anticipated.
inline constexpr Parameter kPrefetch{"prefetch", 0, 256};

template <int kOperationsPerStep, int kBytesPerStep>
struct WriteOnce {
  static constexpr std::uint64_t kGrain = 1 << 14;

  static std::vector<Variant> variants() {
    const auto demand = [](Shape shape) {
      const auto steps = static_cast<double>(shape.cost());
      return Demand{steps * kOperationsPerStep, steps * kBytesPerStep};
    };
    return {{.name = kPerLane, .parameters = {kPrefetch}, .demand = demand}};
  }
};

}  // namespace weft
