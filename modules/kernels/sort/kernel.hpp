// Segmented sort as a kernel that `weft::execute` can schedule. Users call it through sort.hpp.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include <weft/core/kernel.hpp>
#include <weft/core/ragged.hpp>
#include <weft/kernels/sort/order.hpp>

namespace weft::sort {

/// The algorithm for a segment that does not fit in registers.
enum class Method { partition, merge, radix };

inline constexpr Parameter kMethod = Parameter::one_of("method", "partition merge radix");
/// The maximum size, in vectors, of a segment that is sorted in registers.
inline constexpr Parameter kNetworkRows{"network", 2, 16};
/// A long segment is radix-sorted, whatever the method, if its keys differ only within a range of
/// at most this many bits.
inline constexpr Parameter kRadixBits{"radix_bits", 0, 64};

/// `per_lane` gives each short segment a lane, and treats the others as `per_vector` does.
std::vector<Variant> variants();

/// Sorts each segment of a batch in place.
template <class Word>
struct Segments {
  static constexpr std::uint64_t kGrain = 1 << 19;  // comparisons: some tens of microseconds
  static constexpr std::uint64_t kOverhead = 24;
  using Part = std::size_t;  ///< where a run of sorted, encoded keys ends

  RaggedView<Word> keys;
  Order<Word> order;

  static std::vector<Variant> variants() { return sort::variants(); }

  std::size_t size() const { return keys.size(); }
  Shape shape(ItemIndex item) const {
    const auto length = static_cast<std::uint32_t>(keys[item].size());
    return {length, static_cast<std::uint32_t>(std::bit_width(length | 1))};
  }

  void run(ItemList items, const Schedule& schedule, Counters& counters) const;
  Part run_part(ItemIndex item, std::uint32_t begin, std::uint32_t end, const Schedule& schedule,
                Counters& counters) const;
  void join(ItemIndex item, std::span<const Part> parts) const;
};

}  // namespace weft::sort
