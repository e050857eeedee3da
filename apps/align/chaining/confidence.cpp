#include "align/chaining/confidence.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include "align/batch/placements.hpp"
#include "align/chaining/qualities.hpp"

namespace gpualign {
namespace {

/// The error rate that is assumed when there are neither base qualities nor a typical rate.
constexpr ErrorRate kNoisy = 12 * kPercent;

/// How many bases of the read lie in any of its placements.
std::int64_t bases_in(const Context& context, std::span<const Placement> placements) {
  std::vector<Interval> parts;
  for (const Placement& placement : placements)
    parts.push_back(sequenced_bases(placement, context.length(placement.read)));
  std::ranges::sort(parts);
  std::int64_t bases = 0;
  for (Position done = 0; const Interval part : parts) {
    bases += std::max<Position>(part.end - std::max(part.begin, done), 0);
    done = std::max(done, part.end);
  }
  return bases;
}

}  // namespace

int adjusted_score_of(const Context& context, const Placement& placement) {
  using weft::sw::Edit;
  constexpr std::uint32_t kLongGap = 16;
  const TwoPieceScores& scores = context.options.long_scores;
  std::int64_t adjusted_score = placement.score;
  std::int64_t aligned = placement.bases();
  std::int64_t credited = 0;
  for_each_run(context, placement, [&](weft::sw::CigarRun run, int offset, Position /*position*/) {
    if (run.edit == Edit::match || run.length <= kLongGap) return;
    const int doublings = static_cast<int>(std::bit_width(run.length / kLongGap));
    adjusted_score +=
        std::max(scores.of_gap(run.length) - scores.of_gap(kLongGap) - doublings * scores.match, 0);
    if (run.edit != Edit::insertion) return;
    const auto length = static_cast<int>(run.length);
    aligned -= length;
    credited += std::min({length, offset - placement.begin, placement.end - offset - length});
  });
  return static_cast<int>(adjusted_score + adjusted_score * credited / aligned);
}

ErrorRate expected_errors(const Context& context, const Placement& placement) {
  const std::optional<ErrorRate> typical = context.options.typical_errors;
  const std::string_view qualities = context.reads()[placement.read].qualities;
  if (qualities.empty()) return typical.value_or(kNoisy);
  const Interval bases = sequenced_bases(placement, context.length(placement.read));
  return std::max(typical.value_or(0),
                  error_rate_of(qualities.substr(bases.begin, bases.length())));
}

bool span_the_read(const Context& context, ReadIndex read, std::int64_t bases) {
  return 10 * bases >= std::int64_t{9} * context.length(read);
}

/// The limit falls from 60 to 0 as the error rate rises 4% above what is allowed. If half of a
/// noisy read aligns, the rate of its best placement is taken as the read's own. For an accurate
/// read, 90% must align, and the rate is capped at the divergence of a related genome.
void limit_mapq_by_error_rate(const Context& context, std::span<Placement> placements,
                              std::span<const ErrorRate> errors) {
  constexpr ErrorRate kSlope = 4 * kPercent;
  constexpr ErrorRate kRelated = 5 * kPercent;
  const auto allowed = [](ErrorRate expected) { return 2 * expected + 3 * kPercent; };
  ErrorRate own = context.options.typical_errors.value_or(0);
  if (std::ranges::max(errors) <= allowed(own)) return;

  const auto best = std::ranges::max_element(placements, {}, &Placement::score);
  const ErrorRate of_best = errors[best - placements.begin()];
  const std::int64_t aligned = bases_in(context, placements);
  if (expected_errors(context, *best) >= kAccurate) {
    if (2 * aligned >= context.length(best->read)) own = std::max(own, of_best);
  } else if (span_the_read(context, best->read, aligned)) {
    own = std::max(own, std::min(of_best, kRelated));
  }
  for (std::size_t i = 0; i < placements.size(); ++i) {
    if (errors[i] <= allowed(own)) continue;
    const ErrorRate excess =
        errors[i] - allowed(std::max(own, expected_errors(context, placements[i])));
    const int mapq_limit = std::max(kMaxMapq - kMaxMapq * excess / kSlope, 0);
    placements[i].max_mapq =
        static_cast<std::uint8_t>(std::min<int>(placements[i].max_mapq, mapq_limit));
  }
}

}  // namespace gpualign
