#pragma once

#include <span>
#include <vector>

#include "align/chaining/anchor.hpp"

namespace gpualign {

/// Chooses the pins of a chain: the exact matches that its alignment must pass through. It works
/// along the strand that was sequenced, so that two copies of a repeat on opposite strands get the
/// same pins, and therefore the same score.
class PinFinder {
 public:
  explicit PinFinder(const Reference& reference) : reference_(reference) {}

  /// The chain and the pins are ordered from left to right. Pins do not overlap.
  std::span<const Anchor> find(std::span<const Anchor> chain);

 private:
  void add_pin(const Anchor& anchor, bool last);
  void drop_pins_between_shifts();

  const Reference& reference_;
  std::vector<Anchor> pins_;
};

}  // namespace gpualign
