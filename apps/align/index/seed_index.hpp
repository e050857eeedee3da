// Every seed of a reference, sorted by key, in two flat arrays:
//
//   key      [ bucket | rest of the core's hash | context ]
//   starts   for each bucket, its first entry
//   entry             [ rest of the core's hash | context | position | flipped ]
//
// There is an 8-byte entry for about every 4 bases, and a 4-byte bucket for every 8 to 16. A longer
// reference needs more bits for a position, but has more buckets, so an entry stores that many
// fewer bits of the key.
#pragma once

#include <cstdint>
#include <span>

#include "align/index/large_array.hpp"
#include "align/index/reference.hpp"
#include "align/index/seed_shape.hpp"

namespace gpualign {

/// A range of entries of a seed index: the places where one seed occurs.
struct Hits {
  std::uint32_t first = 0;
  std::uint32_t count = 0;

  bool operator==(const Hits&) const = default;
};

/// How keys and positions are split into bits.
struct IndexLayout {
  int bucket_bits = 0;
  int rest_bits = 0;   ///< the bits of a key below its bucket
  int place_bits = 0;  ///< the bits of an entry below its key: position and `flipped`

  IndexLayout(const SeedShape& shape, Position axis_length);

  constexpr std::uint64_t bucket(std::uint64_t key) const { return key >> rest_bits; }
  constexpr std::uint64_t entry(std::uint64_t key, Position position, bool flipped) const {
    return (key & ((std::uint64_t{1} << rest_bits) - 1)) << place_bits | position << 1 | flipped;
  }
  constexpr Position position(std::uint64_t entry) const {
    return static_cast<Position>((entry & ((std::uint64_t{1} << place_bits) - 1)) >> 1);
  }
  static constexpr bool flipped(std::uint64_t entry) { return (entry & 1) != 0; }
};

/// A view of a SeedIndex that owns nothing. Its arrays may be on a GPU.
struct SeedTable {
  IndexLayout layout;
  int seed_length;
  const std::uint32_t* starts;
  const std::uint64_t* entries;
};

class SeedIndex {
 public:
  /// Builds the index on the threads of the current oneTBB arena, in little more than its final
  /// memory. Throws if there are 2^32 seeds or more, which takes a reference of about 17 Gb.
  explicit SeedIndex(const Reference& reference);

  /// Takes the arrays of an index that was built on this reference. Throws if their sizes are
  /// wrong.
  SeedIndex(const Reference& reference, LargeArray<std::uint32_t> starts,
            LargeArray<std::uint64_t> entries);

  const SeedShape& shape() const { return shape_; }
  const IndexLayout& layout() const { return layout_; }
  std::span<const std::uint32_t> starts() const { return starts_.span(); }
  std::span<const std::uint64_t> entries() const { return entries_.span(); }
  SeedTable table() const { return {layout_, shape_.length(), starts().data(), entries().data()}; }

 private:
  void sort_part(const PackedBases& bases, std::uint64_t first_bucket, std::uint64_t buckets,
                 std::span<std::uint64_t> positions);

  SeedShape shape_;
  IndexLayout layout_;
  LargeArray<std::uint32_t> starts_;
  LargeArray<std::uint64_t> entries_;
};

}  // namespace gpualign
