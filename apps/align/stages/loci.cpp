#include "align/stages/loci.hpp"

#include <algorithm>
#include <cstdlib>
#include <tuple>

namespace gpualign {
namespace {

/// The longest gap that is chained. A band between its two diagonals still has room on each side.
constexpr int kLongestGap = kBand * 3 / 2;
static_assert(kLongestGap < Reference::kSpacer);

/// A locus this many substitutions behind the best changes neither the choice nor its quality.
constexpr int kMargin = 4;

/// The most bases at the end of a read that are likely to match without holding a seed.
constexpr int kUnseeded = 40;

/// A gap within this many bases of a read's end can pass for a few mismatches.
constexpr int kEdge = 12;

constexpr int kMostUngapped = 32;
constexpr int kMostGapped = 8;

/// Visits the segments within `reach` diagonals of one. They are sorted by strand and diagonal.
template <class Visit>
void for_each_neighbour(std::span<const Segment> segments, std::size_t centre, int reach,
                        Visit visit) {
  const auto is_near = [&](std::size_t i) {
    return segments[i].reverse == segments[centre].reverse &&
           std::abs(segments[i].diagonal - segments[centre].diagonal) <= reach;
  };
  for (std::size_t i = centre; i > 0 && is_near(i - 1); --i) visit(i - 1);
  for (std::size_t i = centre + 1; i < segments.size() && is_near(i); ++i) visit(i);
}

}  // namespace

std::span<const Locus> Loci::rank(std::span<const Segment> segments, Evidence& evidence) {
  loci_.clear();
  if (segments.empty()) return loci_;
  length_ = context_.length(segments.front().parent);

  chains_.clear();
  std::size_t best = 0;
  for (std::size_t i = 0; i < segments.size(); ++i) {
    chains_.push_back(chain(segments, i));
    if (chains_[i].merit > chains_[best].merit) best = i;
  }
  const int least = chains_[best].merit - kMargin * options_.substitution();
  for (std::size_t i = 0; i < segments.size(); ++i) {
    const Segment& segment = segments[i];
    const Chain& chain = chains_[i];
    const bool is_another_part =
        chain.merit >= options_.least_score && !compete(chain, chains_[best], length_);
    if (hope(chain) < least && !is_another_part) continue;
    const bool complete = is_complete(segment);
    if (complete) loci_.push_back({&segment, segment.diagonal, merit(segment), false});
    if (!chain.alone && is_outshone(segments, i)) {
      // The band of its better neighbour covers it, but will report only one alignment.
      if (!complete) evidence.dropped_merit = std::max(evidence.dropped_merit, merit(segment));
      continue;
    }
    const bool gap_could_pay =
        options_.perfect_merit(length_) - merit(segment) > options_.gaps.of(1);
    if (!complete || (gap_could_pay && !chain.alone)) {
      loci_.push_back({&segment, chain.diagonal, chain.merit, true});
    }
  }
  if (loci_.size() > 1) keep_the_best(evidence);
  return loci_;
}

/// Adds to a segment the neighbour that gains most on its left, and that on its right.
Loci::Chain Loci::chain(std::span<const Segment> segments, std::size_t centre) const {
  struct Side {
    const Segment* segment;
    int gain = 0;
  };
  const Segment& self = segments[centre];
  Side left{&self};
  Side right{&self};
  Chain chain{};
  for_each_neighbour(segments, centre, kLongestGap, [&](std::size_t number) {
    const Segment& other = segments[number];
    chain.alone = false;
    if (const int more = gain(other, self, other); more > left.gain) left = {&other, more};
    if (const int more = gain(self, other, other); more > right.gain) right = {&other, more};
  });
  const auto [low, high] =
      std::minmax({left.segment->diagonal, self.diagonal, right.segment->diagonal});
  chain.merit = merit(self) + left.gain + right.gain;
  chain.begin = left.segment->begin;
  chain.end = right.segment->end;
  chain.reverse = self.reverse;
  chain.diagonal = std::clamp((low + high) / 2, self.diagonal - kBand, self.diagonal + kBand);
  return chain;
}

/// Whether a better chain lies within a band's reach. The best of all is never outshone.
bool Loci::is_outshone(std::span<const Segment> segments, std::size_t centre) const {
  const auto rank = [&](std::size_t i) {
    return std::tuple(chains_[i].merit, merit(segments[i]), i);
  };
  bool outshone = false;
  for_each_neighbour(segments, centre, kBand,
                     [&](std::size_t i) { outshone |= rank(i) > rank(centre); });
  return outshone;
}

/// What `added`, one of the two, brings to the other across a gap.
int Loci::gain(const Segment& left, const Segment& right, const Segment& added) const {
  if (left.begin >= right.begin || left.end >= right.end) return 0;
  const auto deleted = static_cast<int>(right.diagonal - left.diagonal);
  const int overlap = std::max(0, left.end - right.begin - std::min(deleted, 0));
  return merit(added) - overlap * options_.match - options_.gaps.of(std::abs(deleted));
}

/// The merit that gapped alignment might find.
int Loci::hope(const Chain& chain) const {
  const int unaligned = length_ - (chain.end - chain.begin);
  const int more = std::min(unaligned, kUnseeded) * options_.match + options_.clip;
  return chain.merit + (unaligned > 0 ? std::max(0, more - options_.gaps.of(1)) : 0);
}

/// Whether a segment is the whole read, with a true score and no sign of a gap.
bool Loci::is_complete(const Segment& segment) const {
  if (segment.begin > 0 || segment.end < length_) return false;
  const Reference& reference = context_.reference();
  const Interval span{segment.diagonal, segment.diagonal + length_};
  const Contig& contig = reference.contigs()[reference.contig_at(span.begin + segment.anchor)];
  if (!contig.span.contains(span) || !reference.is_unambiguous(span) ||
      has_ambiguous(context_.reads()[segment.parent].bases)) {
    return false;
  }
  const int gap = options_.gaps.of(1);
  if (length_ * options_.match - segment.score <= gap) return true;

  // Within the read it takes two gaps to leave the diagonal and return. At an edge, one will do.
  if (segment.deepest_dip + options_.substitution() > 2 * gap + options_.match) return false;
  const Position start = context_.start(segment.parent, segment.reverse);
  const auto is_calm = [&](int offset) {
    const int count = mismatches(context_.bases().word(start + offset),
                                 reference.bases().word(span.begin + offset), kEdge);
    return count * options_.substitution() <= gap;
  };
  static_assert(kEdge <= SeedShape::kShortest);
  return is_calm(0) && is_calm(length_ - kEdge);
}

void Loci::keep_the_best(Evidence& evidence) {
  const auto lot = [&](const Locus& locus) {
    return std::tuple(context_.lot(locus.segment->parent, locus.segment->diagonal), locus.segment);
  };
  std::ranges::sort(loci_, [&](const Locus& a, const Locus& b) {
    if (a.merit != b.merit) return a.merit > b.merit;
    return a.needs_gaps != b.needs_gaps ? b.needs_gaps : lot(a) < lot(b);
  });
  int ungapped = 0;
  int gapped = 0;
  std::size_t kept = 0;
  for (const Locus& locus : loci_) {
    if (locus.needs_gaps ? ++gapped <= kMostGapped : ++ungapped <= kMostUngapped) {
      loci_[kept++] = locus;
    } else {
      evidence.dropped_merit = std::max(evidence.dropped_merit, locus.merit);
    }
  }
  loci_.resize(kept);
}

}  // namespace gpualign
