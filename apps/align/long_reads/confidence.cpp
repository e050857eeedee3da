#include "align/long_reads/confidence.hpp"

#include <algorithm>
#include <bit>

#include "align/long_reads/qualities.hpp"
#include "align/pairing/placements.hpp"

namespace gpualign {
namespace {

/// What is assumed of a read when nothing is known.
constexpr ErrorRate kNoisy = 10 * kPercent;

}  // namespace

int merit_of(const Context& context, const Placement& placement) {
  using weft::sw::Edit;
  constexpr std::uint32_t kLongGap = 16;
  const TwoPieceScores& scores = context.options.long_scores;
  std::int64_t merit = placement.score;
  std::int64_t aligned = placement.bases();
  std::int64_t credited = 0;
  for_each_run(context, placement, [&](weft::sw::CigarRun run, int offset, Position /*position*/) {
    if (run.edit == Edit::match || run.length <= kLongGap) return;
    const int doublings = static_cast<int>(std::bit_width(run.length / kLongGap));
    merit += std::max(scores.of_gap(run.length) - scores.of_gap(kLongGap) - doublings * scores.match, 0);
    if (run.edit != Edit::insertion) return;
    const auto length = static_cast<int>(run.length);
    aligned -= length;
    credited += std::min({length, offset - placement.begin, placement.end - offset - length});
  });
  return static_cast<int>(merit + merit * credited / aligned);
}

ErrorRate expected_errors(const Context& context, const Placement& placement) {
  const std::optional<ErrorRate> typical = context.options.typical_errors;
  const std::string_view qualities = context.reads()[placement.read].qualities;
  if (qualities.empty()) return typical.value_or(kNoisy);
  const Interval bases = sequenced_bases(placement, context.length(placement.read));
  return std::max(typical.value_or(0), error_rate_of(qualities.substr(bases.begin, bases.length())));
}

bool spans_its_read(const Context& context, const Placement& placement) {
  const int length = context.length(placement.read);
  return length - placement.bases() <= length / 10;
}

/// The quality falls from 60 to 0 over 5% of errors. A read that aligns from end to end may come
/// from a related genome, so it is allowed as many errors as a noisy read.
int most_quality_at(const Context& context, const Placement& placement, ErrorRate errors) {
  constexpr ErrorRate kSlope = 5 * kPercent;
  const auto allowed = [](ErrorRate expected) { return expected * 3 / 2 + 6 * kPercent; };
  const ErrorRate at_least = std::max(context.options.typical_errors.value_or(0),
                                      spans_its_read(context, placement) ? kNoisy : 0);
  if (errors <= allowed(at_least)) return kMostQuality;
  const ErrorRate excess = errors - allowed(std::max(at_least, expected_errors(context, placement)));
  return std::clamp(kMostQuality - kMostQuality * excess / kSlope, 0, kMostQuality);
}

}  // namespace gpualign
