#pragma once

#include <cstdint>
#include <span>

#include <weft/core/write_once.hpp>

#include "align/index/packed_bases.hpp"

namespace gpualign {

/// One direction of an extension. It compares the read bases from `from` towards `to`, which may be
/// the lower or the higher position, with the reference bases `shift` positions further on.
struct Ray {
  Position from = 0;
  Position to = 0;
  Position shift = 0;
};

/// The prefix of a ray that scores highest; the shortest one, if several do.
struct Reach {
  std::int32_t length = 0;
  std::int32_t score = 0;
  std::int32_t max_score_drop = 0;  ///< the largest drop below the best score so far

  bool operator==(const Reach&) const = default;
};

struct UngappedScores {
  int match = 1;
  int mismatch = 4;
  int end_bonus = 0;  ///< favours reaching the ray's end, and is not part of the score
  int drop_off = 20;  ///< the extension stops once the score has dropped by more than this
};

/// Extends along each ray with no gaps, until it ends or the score drops off.
struct UngappedExtension : weft::WriteOnce<40, 16> {
  const std::uint8_t* reads;
  const std::uint8_t* reference;
  UngappedScores scores;
  std::span<const Ray> rays;
  std::span<Reach> reaches;

  constexpr UngappedExtension(PackedView read_bases, PackedView reference_bases,
                              UngappedScores scoring, std::span<const Ray> wanted,
                              std::span<Reach> results)
      : reads(read_bases.bytes),
        reference(reference_bases.bytes),
        scores(scoring),
        rays(wanted),
        reaches(results) {}

  constexpr std::size_t size() const { return rays.size(); }
  void run(weft::ItemList items, const weft::Schedule& schedule, weft::Counters& counters) const;

  /// The definition, in scalar code.
  void run_reference() const;
};

}  // namespace gpualign
