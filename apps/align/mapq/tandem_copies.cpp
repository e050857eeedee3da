#include "align/mapq/tandem_copies.hpp"

#include <algorithm>
#include <limits>

#include "align/batch/placements.hpp"

namespace gpualign {
namespace {

using weft::sw::CigarRun;
using weft::sw::Edit;

constexpr Position kFarthest = 256;
constexpr int kMaxPerSide = 4;
constexpr int kMaxExtraMismatches = 2;

/// The number of mismatches that the placement would have if it were moved along the reference by
/// `shift`. Counting stops once the number exceeds `max_mismatches`.
int mismatches_at(const Context& context, const Placement& placement, Position shift,
                  int max_mismatches) {
  const Position start = context.start(placement.read, placement.reverse);
  int count = 0;
  for_each_run(context, placement, [&](CigarRun run, int offset, Position position) {
    if (run.edit != Edit::match) return;
    for (Position at = 0; at < run.length && count <= max_mismatches;
         at += PackedBases::kWordBases) {
      const auto bases = std::min<Position>(PackedBases::kWordBases, run.length - at);
      count += mismatches(context.bases().word(start + offset + at),
                          context.reference().bases().word(position + shift + at),
                          static_cast<int>(bases));
    }
  });
  return count;
}

}  // namespace

void add_tandem_copies(const Context& context, const Placement& placement,
                       std::vector<Placement>& copies) {
  const Interval contig = context.reference().spans()[placement.contig];
  const int own = mismatches_at(context, placement, 0, std::numeric_limits<int>::max());
  const int max_mismatches =
      std::min(own + kMaxExtraMismatches, std::max(own, placement.bases() / 8));

  // The first word of the longest run of matches rules out nearly every shift.
  Word read_word = 0;
  Position word_at = 0;
  int word_bases = 0;
  for_each_run(context, placement, [&](CigarRun run, int offset, Position position) {
    const int bases = std::min<int>(static_cast<int>(run.length), PackedBases::kWordBases);
    if (run.edit != Edit::match || bases <= word_bases) return;
    read_word = context.bases().word(context.start(placement.read, placement.reverse) + offset);
    word_at = position;
    word_bases = bases;
  });
  const PackedBases& reference = context.reference().bases();

  for (const Position side : {-1, 1}) {
    int found = 0;
    for (Position distance = 1; distance <= kFarthest && found < kMaxPerSide; ++distance) {
      const Position shift = side * distance;
      const Interval span{placement.span.begin + shift, placement.span.end + shift};
      if (!contig.contains(span)) break;
      if (mismatches(read_word, reference.word(word_at + shift), word_bases) > max_mismatches ||
          mismatches_at(context, placement, shift, max_mismatches) > max_mismatches) {
        continue;
      }
      Placement& copy = copies.emplace_back(placement);
      copy.span = span;
      copy.score = score_along(context, copy);
      copy.adjusted_score += copy.score - placement.score;
      ++found;
    }
  }
}

}  // namespace gpualign
