#include "align/pairing/echoes.hpp"

#include <algorithm>

namespace gpualign {
namespace {

constexpr Position kFarthest = 256;
constexpr int kMostEachSide = 4;
constexpr int kMostExtraMismatches = 2;

/// It stops counting once there are more than `most`.
int mismatches_at(const Context& context, Interval strand, Position diagonal, int most) {
  int count = 0;
  for (Position at = 0; at < strand.length() && count <= most; at += PackedBases::kWordBases) {
    count += mismatches(
        context.bases().word(strand.begin + at), context.reference().bases().word(diagonal + at),
        static_cast<int>(std::min<Position>(PackedBases::kWordBases, strand.length() - at)));
  }
  return count;
}

}  // namespace

int substitutions_in(const Context& context, const Placement& placement) {
  const Options& options = context.options;
  return (options.perfect_merit(context.length(placement.read)) - placement.merit) /
         options.substitution();
}

void add_echoes(const Context& context, const Placement& placement,
                std::vector<Placement>& echoes) {
  if (has_ambiguous(context.reads()[placement.read].bases)) return;
  const Options& options = context.options;
  const int length = context.length(placement.read);
  const Position start = context.start(placement.read, placement.reverse);
  const Interval contig = context.reference().spans()[placement.contig];
  const int most =
      std::min(substitutions_in(context, placement) + kMostExtraMismatches, length / 8);

  for (const Position side : {-1, 1}) {
    int found = 0;
    for (Position shift = 1; shift <= kFarthest && found < kMostEachSide; ++shift) {
      const Position diagonal = placement.span.begin - placement.begin + side * shift;
      const Interval span{diagonal, diagonal + length};
      if (!contig.contains(span)) continue;
      const int count = mismatches_at(context, {start, start + length}, diagonal, most);
      const int score = length * options.match - count * options.substitution();
      if (count > most || score < options.least_score || !context.reference().is_unambiguous(span))
        continue;
      echoes.push_back({.parent = placement.parent,
                        .read = placement.read,
                        .span = span,
                        .contig = placement.contig,
                        .begin = 0,
                        .end = length,
                        .score = score,
                        .merit = options.merit(score, 0, length, length),
                        .first_run = 0,
                        .runs = 0,
                        .reverse = placement.reverse});
      ++found;
    }
  }
}

}  // namespace gpualign
