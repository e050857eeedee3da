// The score by which a long read's placements are ranked, and the limit that their error rates put
// on MAPQ.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

#include "align/batch/batch_view.hpp"
#include "align/chaining/qualities.hpp"

namespace gpualign {

/// A read whose error rate is below this counts as accurate.
inline constexpr ErrorRate kAccurate = 2 * kPercent;

/// A long read's `adjusted_score`: the placement's score, as if each long gap were one event. Such
/// a gap costs little more than a short one. Inserted bases count as aligned, up to the number of
/// bases on the shorter side of the insertion.
WEFT_PORTABLE inline int adjusted_score_of(const BatchView& batch, const Placement& placement) {
  constexpr std::uint32_t kLongGap = 16;
  const TwoPieceScores& scores = batch.options.long_scores;
  std::int64_t adjusted_score = placement.score;
  std::int64_t aligned = placement.bases();
  std::int64_t credited = 0;
  batch.for_each_run(placement, [&](CigarRun run, int offset, Position /*position*/) {
    if (run.edit == Edit::match || run.length <= kLongGap) return;
    const int doublings = weft::significant_bits(run.length / kLongGap);
    adjusted_score += std::max(scores.of_gap(run.edit, run.length) -
                                   scores.of_gap(run.edit, kLongGap) - doublings * scores.match,
                               0);
    if (run.edit != Edit::insertion) return;
    const auto length = static_cast<int>(run.length);
    aligned -= length;
    credited += std::min({length, offset - placement.begin, placement.end - offset - length});
  });
  return static_cast<int>(adjusted_score + adjusted_score * credited / aligned);
}

/// The error rate to expect of a placement: the higher of the input's typical rate and the rate
/// that the placement's base qualities predict. `qualities` are the read's, and may be empty.
WEFT_PORTABLE inline ErrorRate expected_errors(const BatchView& batch,
                                               std::span<const char> qualities,
                                               const Placement& placement) {
  constexpr ErrorRate kNoisy = 12 * kPercent;  // assumed if nothing is known
  const ErrorRate typical = batch.options.typical_errors;
  if (qualities.empty()) return typical == kUnknownErrors ? kNoisy : typical;
  const Interval bases = sequenced_bases(placement, batch.length(placement.read));
  return std::max(typical, error_rate_of(qualities.subspan(bases.begin, bases.length())));
}

/// Whether `bases` is at least 90% of the read's length.
constexpr bool span_the_read(const BatchView& batch, ReadIndex read, std::int64_t bases) {
  return 10 * bases >= std::int64_t{9} * batch.length(read);
}

/// How many bases of the read lie in any of its placements.
WEFT_PORTABLE inline std::int64_t bases_in(const BatchView& batch,
                                           std::span<const Placement> placements,
                                           ScratchSpace& scratch) {
  ScratchVector<Interval> parts(scratch, placements.size());
  for (const Placement& placement : placements)
    parts.push_back(sequenced_bases(placement, batch.length(placement.read)));
  ranges::sort(parts);
  std::int64_t bases = 0;
  for (Position done = 0; const Interval part : parts) {
    bases += std::max<Position>(part.end - std::max(part.begin, done), 0);
    done = std::max(done, part.end);
  }
  return bases;
}

/// Lowers the MAPQ limit, `max_mapq`, of each of a read's placements that has far more errors
/// than expected. Such a placement is likely to be on another copy of a repeat whose true copy is
/// not in the reference. `errors` has the error rate of each placement.
///
/// The limit falls from 60 to 0 as the error rate rises 4% above what is allowed. If half of a
/// noisy read aligns, the rate of its best placement is taken as the read's own. For an accurate
/// read, 90% must align, and the rate is capped at the divergence of a related genome.
WEFT_PORTABLE inline void limit_mapq_by_error_rate(const BatchView& batch,
                                                   std::span<const char> qualities,
                                                   std::span<Placement> placements,
                                                   std::span<const ErrorRate> errors,
                                                   ScratchSpace& scratch) {
  constexpr ErrorRate kSlope = 4 * kPercent;
  constexpr ErrorRate kRelated = 5 * kPercent;
  const auto allowed = [](ErrorRate expected) { return 2 * expected + 3 * kPercent; };
  ErrorRate own = std::max(batch.options.typical_errors, 0);
  if (ranges::max(errors) <= allowed(own)) return;

  const auto best = ranges::max_element(placements, {}, &Placement::score);
  const ErrorRate of_best = errors[best - placements.begin()];
  const std::int64_t aligned = bases_in(batch, placements, scratch);
  if (expected_errors(batch, qualities, *best) >= kAccurate) {
    if (2 * aligned >= batch.length(best->read)) own = std::max(own, of_best);
  } else if (span_the_read(batch, best->read, aligned)) {
    own = std::max(own, std::min(of_best, +kRelated));
  }
  for (std::size_t i = 0; i < placements.size(); ++i) {
    if (errors[i] <= allowed(own)) continue;
    const ErrorRate excess =
        errors[i] - allowed(std::max(own, expected_errors(batch, qualities, placements[i])));
    const int mapq_limit = std::max(kMaxMapq - kMaxMapq * excess / kSlope, 0);
    placements[i].max_mapq =
        static_cast<std::uint8_t>(std::min<int>(placements[i].max_mapq, mapq_limit));
  }
}

}  // namespace gpualign
