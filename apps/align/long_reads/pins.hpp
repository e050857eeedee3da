#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "align/long_reads/local_matches.hpp"
#include "align/long_reads/tandem_repeats.hpp"

namespace gpualign {

/// The most cells between two pins that are aligned, which bounds the memory for it.
inline constexpr std::int64_t kMostGapCells = std::int64_t{1} << 25;

/// The middle of an anchor. Its ends may belong across a nearby gap.
Anchor pin_of(const Anchor& anchor);

/// Chooses the pins of a chain: the exact matches that its alignment must pass through. It goes
/// along the strand that was sequenced, so that two copies of a repeat on opposite strands get the
/// same pins, and tie.
class PinFinder {
 public:
  explicit PinFinder(const Context& context) : context_(context) {}

  /// From left to right. They do not overlap.
  std::span<const Anchor> find(ReadIndex read, std::span<const Anchor> chain,
                               const TandemRepeats& repeats);

 private:
  void add_matches_between(ReadIndex read, const Anchor& left, const Anchor& right,
                           const TandemRepeats& repeats);
  void add_pin(const Anchor& anchor, bool last);
  void drop_doubtful_pins();

  const Context& context_;
  std::vector<Anchor> matches_;  ///< the chain's anchors, and local matches between them
  std::vector<Anchor> from_right_;
  std::vector<Anchor> pins_;
};

}  // namespace gpualign
