#include "align/search/composition.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <span>

namespace gpualign::search {
namespace {

using weft::sw::Edit;
using weft::sw::Sequence;
using weft::sw::Symbol;

/// Scores are summed here as log odds in the fixed-point unit of phred.hpp, in which 3 * kPhred is
/// about one bit. That keeps fractions of a point in integers.
constexpr double kPhredsInANat = 10 * kPhred / std::numbers::ln10;

constexpr std::uint32_t kEvenOdds = 1 << 12;
constexpr double kGreatestOdds = 1 << 12;  ///< so that a neighbourhood's sum fits 32 bits

/// The composition around a letter is taken from this many letters on each side.
/// `kOrdinaryNeighbours` pseudocounts with odds of 1 are added, so that a very short sequence does
/// not seem biased.
constexpr std::size_t kNeighboursOnASide = 32;
constexpr std::uint32_t kOrdinaryNeighbours = 16;

/// A tandem repeat is a stretch that scores at least 16 bits against itself, one unit further back.
/// It ends where that score has dropped by 8 bits.
constexpr Phred kMinRepeatScore = 48 * kPhred;

/// A column in a long repeat earns 0.3 bits, so that hundreds of identical letters add up to a hit.
constexpr Phred kMaxScoreInLongRepeat = 7 * kPhred / 8;

/// Counts the letters in a sliding window around a position in a sequence.
class Neighbourhood {
 public:
  Neighbourhood(Sequence sequence, std::size_t place) : sequence_(sequence), place_(place) {
    for (std::size_t i = begin(); i < end(); ++i) ++counts_[sequence_[i]];
  }

  std::size_t place() const { return place_; }
  Symbol letter() const { return sequence_[place_]; }

  void advance() {
    if (place_ >= kNeighboursOnASide) --counts_[sequence_[begin()]];
    if (end() < sequence_.size()) ++counts_[sequence_[end()]];
    ++place_;
  }

  /// The mean of `odds` over the window's letters, without the letter at the position itself.
  std::uint64_t mean_of(std::span<const std::uint32_t> odds) const {
    const std::uint32_t sum = std::inner_product(counts_.begin(), counts_.end(), odds.begin(),
                                                 kOrdinaryNeighbours * kEvenOdds);
    return (sum - odds[letter()]) / (kOrdinaryNeighbours + end() - begin() - 1);
  }

 private:
  std::size_t begin() const { return place_ - std::min(place_, kNeighboursOnASide); }
  std::size_t end() const { return std::min(place_ + kNeighboursOnASide + 1, sequence_.size()); }

  Sequence sequence_;
  std::size_t place_;
  std::array<std::uint32_t, weft::sw::Scoring::kMaxSymbols + 1> counts_{};
};

/// The best score of any stretch from `first` on against the letters one unit earlier. It has no
/// branch, and so quickly rules out most units of a tandem repeat.
int best_against_itself(Sequence sequence, std::size_t first, std::size_t unit,
                        const weft::sw::Scoring& scoring) {
  int best = 0;
  int stretch = 0;
  for (std::size_t i = first; i < sequence.size(); ++i) {
    stretch = std::max(stretch + scoring(sequence[i], sequence[i - unit]), 0);
    best = std::max(best, stretch);
  }
  return best;
}

}  // namespace

Composition::Composition(const weft::sw::Scoring& scoring, const Ungapped& ungapped)
    : scoring_(scoring),
      per_point_(std::max(static_cast<Phred>(std::lround(ungapped.lambda * kPhredsInANat)), 1)),
      longest_unit_(scores_nucleotides(scoring) ? 32 : 16),
      odds_of_query_(scoring.symbols()),
      odds_of_target_(scoring.symbols()) {
  const std::vector<double> background = background_of(scoring);
  for (Symbol query = 0; query < scoring.symbols(); ++query) {
    for (Symbol target = 0; target < scoring.symbols(); ++target) {
      const bool ambiguous = background[query] * background[target] == 0;
      const double odds = ambiguous ? 1 : std::exp(ungapped.lambda * scoring(query, target));
      odds_of_query_[query][target] = odds_of_target_[target][query] =
          static_cast<std::uint32_t>(std::lround(std::min(odds, kGreatestOdds) * kEvenOdds));
    }
  }
}

int Composition::corrected_score(const weft::sw::Pair& pair,
                                 const weft::sw::Alignment& alignment) const {
  const std::vector<InRepeat> query_repeats =
      repeats_in(pair.query, alignment.query_begin, alignment.query_end);
  const std::vector<InRepeat> target_repeats =
      repeats_in(pair.target, alignment.target_begin, alignment.target_end);
  Neighbourhood query(pair.query, alignment.query_begin);
  Neighbourhood target(pair.target, alignment.target_begin);
  int in_repeat = 0;
  const auto column = [&] {
    const std::uint64_t both_odds = target.mean_of(odds_of_query_[query.letter()]) *
                                    query.mean_of(odds_of_target_[target.letter()]);
    const Phred bias = (phred_of(both_odds) - phred_of(kEvenOdds * kEvenOdds)) / 2;
    const Phred score = scoring_(query.letter(), target.letter()) * per_point_ - bias;
    const InRepeat both = std::min(query_repeats[query.place() - alignment.query_begin],
                                   target_repeats[target.place() - alignment.target_begin]);
    in_repeat = both == InRepeat::outside ? 0 : in_repeat + 1;
    if (both != InRepeat::copies) return score;
    return std::min(score, in_repeat > kLongRepeat ? kMaxScoreInLongRepeat : 0);
  };

  std::int64_t best = 0;
  std::int64_t stretch = 0;
  const auto add = [&](std::int64_t score) {
    stretch = std::max<std::int64_t>(stretch + score, 0);
    best = std::max(best, stretch);
  };
  for (const auto [edit, length] : alignment.cigar) {
    if (edit != Edit::match) add(-std::int64_t{scoring_.gaps().of(length)} * per_point_);
    for (std::uint32_t i = 0; i < length; ++i) {
      if (edit == Edit::match) add(column());
      if (edit != Edit::deletion) query.advance();
      if (edit != Edit::insertion) target.advance();
    }
  }
  const std::int64_t points = (best + per_point_ / 2) / per_point_;
  return static_cast<int>(std::min<std::int64_t>(points, alignment.score));
}

std::vector<InRepeat> Composition::repeats_in(Sequence sequence, std::size_t begin,
                                              std::size_t end) const {
  const std::size_t first = begin - std::min(begin, kNeighboursOnASide);
  const std::size_t last = std::min(end + kNeighboursOnASide, sequence.size());
  const int threshold = (kMinRepeatScore + per_point_ - 1) / per_point_;
  std::vector<InRepeat> repeats(end - begin);
  for (std::size_t unit = 1; unit <= longest_unit_; ++unit) {
    std::size_t unmarked = std::max(first, unit);
    if (best_against_itself(sequence.first(last), unmarked, unit, scoring_) < threshold) continue;
    int score = 0;
    int best = 0;
    for (std::size_t i = unmarked; i < last; ++i) {
      score += scoring_(sequence[i], sequence[i - unit]);
      if (score >= threshold && score > best) {
        for (; unmarked <= i; ++unmarked) {
          if (unmarked < begin || unmarked >= end) continue;
          const bool copies = sequence[unmarked] == sequence[unmarked - unit];
          InRepeat& letter = repeats[unmarked - begin];
          letter = std::max(letter, copies ? InRepeat::copies : InRepeat::differs);
        }
      }
      best = std::max(best, score);
      if (score <= 0 || score < best - threshold / 2) {
        score = best = 0;
        unmarked = i + 1;
      }
    }
  }
  return repeats;
}

}  // namespace gpualign::search
