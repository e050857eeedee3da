// Groups the segments of one read into loci, and keeps those that could matter.
#pragma once

#include <algorithm>
#include <array>
#include <cstdlib>
#include <span>
#include <tuple>

#include "align/batch/batch_view.hpp"
#include "align/seeding/hit_enumeration.hpp"

namespace gpualign {

/// Banded alignment strays at most this far from a locus's diagonal.
inline constexpr int kBand = 32;

/// A place where a read, or a part of it, may belong.
struct Locus {
  /// Each kind has its own limit, so that the copies of one cannot crowd out another.
  enum class Kind : std::uint8_t { best_part, other_part, alt_contig };

  const Segment* segment;  ///< the central segment of the best chain at this locus
  Position diagonal;       ///< midway between the diagonals of that chain's segments
  Interval window;         ///< the reference bases for gapped alignment
  int adjusted_score;      ///< of that chain
  int score_bound;         ///< the clip-adjusted score that gapped alignment might find
  ReadPart part;
  Kind kind;
  bool needs_gaps;  ///< otherwise the segment is the alignment
};

class Loci {
 public:
  /// The segments must be sorted by strand and diagonal. There must be at least one.
  WEFT_PORTABLE Loci(const BatchView& batch, std::span<const Segment> segments, Evidence& evidence,
                     ScratchSpace& scratch)
      : batch_(batch),
        options_(batch.options),
        segments_(segments),
        evidence_(evidence),
        length_(batch.length(segments.front().parent)),
        ambiguous_(batch.facts[segments.front().parent].is_ambiguous),
        chains_(scratch.allocate<Chain>(segments.size())),
        loci_(scratch, 8) {}

  /// Returns the loci with the best one first, and those on ALT contigs last. Records the loci that
  /// it drops in the evidence.
  WEFT_PORTABLE std::span<const Locus> rank() {
    const auto standing = [&](std::size_t i) {
      const Chain& chain = chains_[i];
      return std::tuple(!chain.alt && chain.adjusted_score >= options_.min_score,
                        chain.adjusted_score, adjusted_score(segments_[i]));
    };
    for (std::size_t i = 0; i < segments_.size(); ++i) {
      chains_[i] = chain_around(i);
      if (i > 0 && standing(best_) < standing(i)) best_ = i;
    }
    for (std::size_t i = 0; i < segments_.size(); ++i) consider(i);
    if (loci_.size() > 1) keep_the_best();
    return loci_;
  }

 private:
  /// The longest gap that is chained. A band between its two diagonals still has room on each side.
  static constexpr int kLongestGap = kBand * 3 / 2;
  static_assert(kLongestGap < Reference::kSpacer);

  /// A locus that is more than this many substitutions behind the best changes neither the choice
  /// nor its quality.
  static constexpr int kMargin = 4;

  /// The maximum number of bases at the end of a read that are likely to match without holding a
  /// seed.
  static constexpr int kUnseeded = 40;

  /// A gap within this many bases of a read's end can pass for a few mismatches.
  static constexpr int kEdge = 12;

  /// A segment, with those on nearby diagonals that continue it across a gap.
  struct Chain {
    int adjusted_score;
    int begin;
    int end;
    Position diagonal;
    bool reverse;
    bool alt;
    bool alone = true;  ///< there is no segment on a nearby diagonal
  };

  /// The maximum numbers of loci of one kind that are passed on.
  struct Limits {
    int ungapped;
    int gapped;
  };

  constexpr Limits limits_of_round() const {
    if (evidence_.round != Round::thorough) return {32, 8};
    const bool all = options_.secondary_output == SecondaryOutput::all;
    return all ? Limits{kMaxCandidates, kMaxCandidates} : Limits{32, 16};
  }

  constexpr int adjusted_score(const Segment& segment) const {
    return options_.adjusted_score(segment, length_);
  }

  /// Visits the other segments within `reach` diagonals of the one at `centre`.
  template <class Visit>
  WEFT_PORTABLE void for_each_neighbour(std::size_t centre, int reach, Visit visit) const {
    const auto is_near = [&](std::size_t i) {
      return segments_[i].reverse == segments_[centre].reverse &&
             std::abs(segments_[i].diagonal - segments_[centre].diagonal) <= reach;
    };
    for (std::size_t i = centre; i > 0 && is_near(i - 1); --i) visit(i - 1);
    for (std::size_t i = centre + 1; i < segments_.size() && is_near(i); ++i) visit(i);
  }

  /// Adds the loci of one segment: the segment itself if it aligns the whole read, and a window for
  /// banded alignment if a gap could raise the score.
  WEFT_PORTABLE void consider(std::size_t number) {
    using enum Locus::Kind;
    const Segment& segment = segments_[number];
    const Chain& chain = chains_[number];
    const Chain& best = chains_[best_];
    const bool for_best_part = compete(chain, best, length_);
    const bool split = for_best_part && !chain.alone && is_a_split_part(segment);
    if (split) add_split_part(segment, chain);

    const int min_wanted = options_.secondary_output == SecondaryOutput::all
                               ? best.adjusted_score / 2
                               : best.adjusted_score - kMargin * options_.substitution();
    const int bound = score_bound(chain, min_wanted);
    if (bound < min_wanted && (for_best_part || chain.adjusted_score < options_.min_score)) return;

    const Locus::Kind kind = chain.alt ? alt_contig : for_best_part ? best_part : other_part;
    const bool complete = is_complete(segment);
    if (complete) {
      loci_.push_back({.segment = &segment,
                       .diagonal = segment.diagonal,
                       .adjusted_score = adjusted_score(segment),
                       .part = {0, ReadPart::kSlices},
                       .kind = kind});
    }
    if (!chain.alone && has_better_neighbour(number)) {
      // The band around its better neighbour covers this segment, but gives only one alignment.
      if (!complete && !chain.alt && !split)
        evidence_.drop(ReadPart::of(segment, length_), adjusted_score(segment));
      return;
    }
    // In a simple repeat, the bases past a gap may have only frequent seeds, and still nearly
    // match.
    const int loss = options_.perfect_adjusted_score(length_) - adjusted_score(segment);
    const bool may_hide_a_gap = evidence_.repetitive && loss > kMargin * options_.substitution();
    if (!complete || (loss > options_.gaps.least().of(1) && (!chain.alone || may_hide_a_gap))) {
      loci_.push_back({&segment,
                       chain.diagonal,
                       {chain.diagonal - kBand, chain.diagonal + length_ + kBand},
                       chain.adjusted_score,
                       bound,
                       ReadPart::of(chain, length_),
                       kind,
                       true});
    }
  }

  /// Whether a segment scores enough to be reported alone, and gains little or nothing by being
  /// joined to the best segment across a gap.
  WEFT_PORTABLE bool is_a_split_part(const Segment& segment) const {
    if (segment.score < options_.min_score) return false;
    const Segment& middle = segments_[best_];
    const Chain& best = chains_[best_];
    const bool gaps_pay = best.adjusted_score > adjusted_score(middle) + options_.substitution();
    return !ReadPart::of(segment, length_)
                .competes_with(gaps_pay ? ReadPart::of(best, length_)
                                        : ReadPart::of(middle, length_));
  }

  /// Adds a locus whose window ends where the segment does. With a wider window, gapped alignment
  /// would find the best chain again.
  WEFT_PORTABLE void add_split_part(const Segment& segment, const Chain& chain) {
    Interval window{segment.diagonal - kBand, segment.diagonal + length_ + kBand};
    if (chain.begin < segment.begin) window.begin = segment.diagonal + segment.begin;
    if (chain.end > segment.end) window.end = segment.diagonal + segment.end;
    loci_.push_back({&segment, segment.diagonal, window, adjusted_score(segment),
                     adjusted_score(segment), ReadPart::of(segment, length_),
                     chain.alt ? Locus::Kind::alt_contig : Locus::Kind::other_part, true});
  }

  /// Chains a segment with the neighbour on its left that adds most to its score, and likewise on
  /// its right.
  WEFT_PORTABLE Chain chain_around(std::size_t centre) const {
    struct Side {
      const Segment* segment;
      int gain = 0;
    };
    const Segment& self = segments_[centre];
    Side left{&self};
    Side right{&self};
    Chain chain{};
    for_each_neighbour(centre, kLongestGap, [&](std::size_t number) {
      const Segment& other = segments_[number];
      chain.alone = false;
      if (const int more = gain(other, self, other); more > left.gain) left = {&other, more};
      if (const int more = gain(self, other, other); more > right.gain) right = {&other, more};
    });
    const auto [low, high] =
        std::minmax({left.segment->diagonal, self.diagonal, right.segment->diagonal});
    chain.adjusted_score = adjusted_score(self) + left.gain + right.gain;
    chain.begin = left.segment->begin;
    chain.end = right.segment->end;
    chain.reverse = self.reverse;
    chain.alt = batch_.reference.is_alt_at(self.diagonal + self.anchor);
    chain.diagonal = std::clamp((low + high) / 2, self.diagonal - kBand, self.diagonal + kBand);
    return chain;
  }

  /// Whether a better chain lies within a band's reach. That is never true of the best chain. In a
  /// tandem repeat it may be true of a whole series of equal chains, each beaten by the next, so
  /// this also records the signs of a tandem repeat in the evidence.
  WEFT_PORTABLE bool has_better_neighbour(std::size_t centre) const {
    const auto rank = [&](std::size_t i) {
      return std::tuple(chains_[i].adjusted_score, adjusted_score(segments_[i]), i);
    };
    bool beaten = false;
    int neighbours = 0;
    for_each_neighbour(centre, kBand, [&](std::size_t i) {
      beaten |= rank(i) > rank(centre);
      evidence_.tandem |= ++neighbours > 1 || compete(segments_[i], segments_[centre], length_);
    });
    return beaten;
  }

  /// The score gained by joining `added`, which is `left` or `right`, to the other one across a
  /// gap.
  WEFT_PORTABLE int gain(const Segment& left, const Segment& right, const Segment& added) const {
    if (left.begin >= right.begin || left.end >= right.end) return 0;
    const auto deleted = static_cast<int>(right.diagonal - left.diagonal);
    const int overlap = std::max(0, left.end - right.begin - std::min(deleted, 0));
    const weft::sw::GapCosts gap = options_.gaps[deleted > 0 ? Edit::deletion : Edit::insertion];
    return adjusted_score(added) - overlap * options_.match - gap.of(std::abs(deleted));
  }

  /// The clip-adjusted score that gapped alignment might find. Past a gap, up to kUnseeded bases
  /// may match without holding a seed. If that is not enough to reach `wanted`, the thorough search
  /// also assumes that all the rest may match, where its seeds were too frequent to be followed.
  WEFT_PORTABLE int score_bound(const Chain& chain, int wanted) const {
    const int unaligned = length_ - (chain.end - chain.begin);
    const auto if_matching = [&](int bases) {
      const int gain =
          bases * options_.match + options_.clips.larger() - options_.gaps.least().of(1);
      return chain.adjusted_score + (bases > 0 ? std::max(gain, 0) : 0);
    };
    const int usual = if_matching(std::min(unaligned, +kUnseeded));
    if (usual >= wanted || evidence_.round != Round::thorough || !evidence_.repetitive)
      return usual;
    const int seeds_there = evidence_.depth() - evidence_.depth_in(ReadPart::of(chain, length_));
    return seeds_there >= 2 ? usual : if_matching(unaligned);
  }

  /// Whether a segment covers the whole read, has an exact score since no base is ambiguous, and
  /// shows no sign of a gap.
  WEFT_PORTABLE bool is_complete(const Segment& segment) const {
    if (segment.begin > 0 || segment.end < length_) return false;
    const ReferenceView& reference = batch_.reference;
    const Interval span{segment.diagonal, segment.diagonal + length_};
    if (!reference.contig_around(span.begin + segment.anchor).contains(span) ||
        !reference.is_unambiguous(span) || ambiguous_) {
      return false;
    }
    const int gap = options_.gaps.least().of(1);
    if (length_ * options_.match - segment.score <= gap) return true;

    // Within the read it takes two gaps to leave the diagonal and return. At an edge, one will do.
    if (segment.max_score_drop + options_.substitution() > 2 * gap + options_.match) return false;
    const Position start = batch_.start(segment.parent, segment.reverse);
    const auto has_few_mismatches = [&](int offset) {
      const int count =
          mismatches(batch_.bases.word(start + offset), reference.word(span.begin + offset), kEdge);
      return count * options_.substitution() <= gap;
    };
    static_assert(kEdge <= SeedShape::kShortest);
    return has_few_mismatches(0) && has_few_mismatches(length_ - kEdge);
  }

  WEFT_PORTABLE void keep_the_best() {
    const std::uint64_t tie_break = batch_.tie_break(segments_.front().parent);
    const auto order = [&](const Locus& locus) {
      return std::tuple(locus.kind == Locus::Kind::alt_contig, -locus.adjusted_score,
                        locus.needs_gaps, hash_with(tie_break, locus.segment->diagonal),
                        locus.segment, locus.kind);
    };
    ranges::sort(loci_, {}, order);
    const Limits limits = limits_of_round();
    std::array<Limits, 3> left{limits, limits, limits};
    std::size_t kept = 0;
    for (const Locus& locus : loci_) {
      Limits& room = left[static_cast<std::size_t>(locus.kind)];
      if ((locus.needs_gaps ? room.gapped : room.ungapped)-- > 0) {
        loci_[kept++] = locus;
      } else if (locus.kind != Locus::Kind::alt_contig) {
        evidence_.drop(locus.part, locus.adjusted_score);
        evidence_.dropped_score_bound = std::max(evidence_.dropped_score_bound, locus.score_bound);
      }
    }
    loci_.truncate(kept);
  }

  const BatchView& batch_;
  const Options& options_;
  const std::span<const Segment> segments_;
  Evidence& evidence_;
  const int length_;
  const bool ambiguous_;
  const std::span<Chain> chains_;  ///< one for each segment
  std::size_t best_ = 0;           ///< the index of the best chain
  ScratchVector<Locus> loci_;
};

}  // namespace gpualign
