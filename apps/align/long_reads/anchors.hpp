#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "align/stages/context.hpp"

namespace gpualign {

/// An exact match of a read: the seeds that overlap on one diagonal.
struct Anchor {
  Position position;
  std::int32_t offset;
  std::int32_t length;
  bool reverse;

  Position diagonal() const { return position - offset; }
  Position position_end() const { return position + length; }
  std::int32_t offset_end() const { return offset + length; }
};

/// Follows the hits of a read's seeds. Each stretch of the read has a budget that the rarest seeds
/// get first, so a repeat costs a bounded time for each base, and is still crossed.
class AnchorFinder {
 public:
  explicit AnchorFinder(const Context& context)
      : context_(context), index_(context.index().table()) {}

  /// The seeds come from left to right, and are reordered. The anchors go by strand and position.
  std::span<const Anchor> find(ReadIndex read, std::span<SeedHits> seeds);

 private:
  static constexpr int kSlotBits = 10;

  static std::span<SeedHits> affordable(std::span<SeedHits> stretch);
  void add(const Anchor& seed);

  const Context& context_;
  const SeedTable index_;
  std::vector<Anchor> anchors_;
  std::array<std::uint32_t, 1U << kSlotBits> latest_{};  ///< anchor, by a hash of its diagonal
};

}  // namespace gpualign
