#pragma once

#include <atomic>
#include <cstdint>
#include <span>

#include <weft/core/write_once.hpp>

namespace weft::testing {

/// A write-once kernel of 64-bit state and known shapes. Item i stirs a hash `length + 1` times,
/// each time with the entry of `table` that the hash points at.
struct Walk : WriteOnce<6, 8> {
  static constexpr std::uint64_t kTableSize = 64;

  struct Result {
    std::uint64_t hash = 0;
    std::atomic<int> anticipated = 0;
    std::atomic<int> finished = 0;
  };

  std::span<const Shape> shapes;
  std::span<const std::uint64_t, kTableSize> table;
  std::span<Result> results;

  std::size_t size() const { return shapes.size(); }
  Shape shape(ItemIndex item) const { return shapes[item]; }
  void run(ItemList items, const Schedule& schedule, Counters& counters) const;
};

}  // namespace weft::testing
