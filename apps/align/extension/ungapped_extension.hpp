#pragma once

#include <cstdint>
#include <span>

#include <weft/core/write_once.hpp>

#include "align/index/packed_bases.hpp"

namespace gpualign {

/// The bases of a read between `from` and `to`, which may lie on either side, and the bases of the
/// reference that are `shift` further along.
struct Ray {
  Position from = 0;
  Position to = 0;
  Position shift = 0;
};

/// The best start of a ray; of equals, the shortest.
struct Reach {
  std::int32_t length = 0;
  std::int32_t score = 0;
  std::int32_t deepest_dip = 0;  ///< below the best score so far, anywhere on the way

  bool operator==(const Reach&) const = default;
};

struct UngappedScores {
  int match = 1;
  int mismatch = 4;
  int end_bonus = 0;  ///< favours going all the way, and is not part of the score
  int drop_off = 20;  ///< the deepest dip that is followed further
};

/// Extends along each ray with no gaps, until it ends or the score drops off.
struct UngappedExtension : weft::WriteOnce<40, 16> {
  const std::uint8_t* reads;
  const std::uint8_t* reference;
  UngappedScores scores;
  std::span<const Ray> rays;
  std::span<Reach> reaches;

  /// The bases are the bytes of PackedBases.
  UngappedExtension(std::span<const std::uint8_t> read_bases,
                    std::span<const std::uint8_t> reference_bases, UngappedScores scoring,
                    std::span<const Ray> wanted, std::span<Reach> results)
      : reads(read_bases.data()),
        reference(reference_bases.data()),
        scores(scoring),
        rays(wanted),
        reaches(results) {}

  std::size_t size() const { return rays.size(); }
  void run(weft::ItemList items, const weft::Schedule& schedule, weft::Counters& counters) const;

  /// The definition, in scalar code.
  void run_reference() const;
};

}  // namespace gpualign
