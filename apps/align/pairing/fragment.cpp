#include "align/pairing/fragment.hpp"

#include <algorithm>
#include <cmath>
#include <compare>
#include <numbers>
#include <tuple>

namespace gpualign {
namespace {

/// The weight of an improper pair against that of a proper one: three substitutions in a good read.
constexpr double kImproper = 1e-8;

double weight_of(double phred) { return std::exp(phred * (std::numbers::ln10 / 10)); }

/// Alignments that share the diagonal of either end are versions of one another.
bool is_same_locus(const Placement& a, const Placement& b) {
  return a.reverse == b.reverse && a.contig == b.contig && a.begin < b.end && b.begin < a.end &&
         (a.span.begin - a.begin == b.span.begin - b.begin ||
          a.span.end - a.end == b.span.end - b.end);
}

double phred_per_point(int score, int bases, int match, int substitution) {
  constexpr double kLeastErrorRate = 0.005;
  const double errors = static_cast<double>(bases * match - score) / substitution;
  const double rate = std::clamp(errors / bases, kLeastErrorRate, 0.5);
  return 10 * std::log10(3 * (1 - rate) / rate) / substitution;
}

int quality_of(const Placement& placement, double weight, double rest) {
  return std::min<int>(mapping_quality(10 * std::log10(weight / rest)), placement.most_quality);
}

}  // namespace

double phred_per_point(const Placement& best, int read_length, const Options& options) {
  return phred_per_point(best.score, read_length, options.match, options.substitution());
}

int mapping_quality(double phred) {
  return static_cast<int>(std::clamp<double>(phred, 0, kMostQuality));
}

/// Turns merits into weights.
struct Fragment::Scale {
  int best;
  double phred;

  double operator()(int merit) const {
    return merit >= best ? 1 : weight_of((merit - best) * phred);
  }
};

/// A long read's points count half: its errors come in bursts, and its loci are pinned differently.
Fragment::Scale Fragment::scale_of(const Placement& best) const {
  if (!context_.chained[best.read])
    return {best.merit, phred_per_point(best, context_.length(best.read), context_.options)};
  const TwoPieceScores& scores = context_.options.long_scores;
  const int substitution = scores.match + scores.mismatch;
  return {best.merit,
          phred_per_point(best.score, best.end - best.begin, scores.match, substitution) / 2};
}

bool Fragment::compete(const Placement& a, const Placement& b) const {
  return &a != &b && gpualign::compete(a, b, context_.length(a.read));
}

void Fragment::weigh(std::span<Placement> placements) {
  const auto second = std::ranges::partition(
      placements, [&](const Placement& p) { return !context_.paired() || p.read % 2 == 0; });
  mates_[0].placements = distinct(placements.first(placements.size() - second.size()));
  mates_[1].placements = distinct(second);
  for (Mate& mate : mates_) weigh(mate);
  best_weight_ = kImproper;
  choose_pair();
}

std::span<const Placement> Fragment::distinct(std::span<Placement> placements) const {
  if (placements.size() < 2) return placements;
  const auto rank = [&](const Placement& p) {
    return std::tuple(context_.lot(p.read, p.span.begin - p.begin), p.reverse, p.runs, p.span,
                      p.begin, p.end);
  };
  std::ranges::sort(placements, [&](const Placement& a, const Placement& b) {
    if (a.merit != b.merit) return a.merit > b.merit;
    if (const auto order = rank(a) <=> rank(b); std::is_neq(order)) return std::is_lt(order);
    return std::ranges::lexicographical_compare(context_.cigar(a), context_.cigar(b));
  });
  std::size_t kept = 0;
  for (const Placement& placement : placements) {
    const auto same = [&](const Placement& better) { return is_same_locus(better, placement); };
    if (std::ranges::none_of(placements.first(kept), same)) placements[kept++] = placement;
  }
  return placements.first(kept);
}

void Fragment::weigh(Mate& mate) const {
  mate.weights.clear();
  mate.chosen = 0;
  if (!mate.mapped()) return;
  const Scale scale = scale_of(mate.placements.front());
  for (const Placement& placement : mate.placements) mate.weights.push_back(scale(placement.merit));
  mate.unseen_weight = unseen_weight(scale, mate.placements.front(), mate);
}

/// Whatever is too short to hold a seed is never seen. In a repeat, nor is a locus that differs in
/// just the seeds that were followed; as that takes luck, it counts for less, but there are
/// likely as many of those as of the rivals that were seen. What chaining may
/// have missed is in a placement's `most_quality`.
double Fragment::unseen_weight(const Scale& scale, const Placement& best, const Mate& mate) const {
  if (context_.chained[best.read]) return 0;
  const Options& options = context_.options;
  const Evidence& evidence = context_.evidence[best.read];
  int unseen = std::max(evidence.dropped_merit,
                        context_.index().shape().length() * options.match + options.clip);
  const auto is_rival = [&](const Placement& other) { return compete(best, other); };
  const auto rivals = std::ranges::count_if(mate.placements, is_rival);
  if (evidence.repetitive || evidence.depth == 0 || rivals > 0) {
    const int bound =
        options.perfect_merit(context_.length(best.read)) - evidence.depth * options.substitution();
    const int luck = evidence.depth > 0 ? options.substitution() : 0;
    unseen = std::max(unseen, std::min(bound, best.merit) - luck);
  }
  return scale(unseen) * static_cast<double>(std::max<std::ptrdiff_t>(rivals, 1));
}

/// The weight of the insert between two placements.
double Fragment::bond(const Placement& a, const Placement& b) const {
  if (!context_.inserts.is_proper(a, b)) return kImproper;
  return weight_of(-context_.inserts.surprise(*insert_between(a, b)));
}

bool Fragment::is_proper() const { return best_weight_ > kImproper; }

bool Fragment::has_partner(std::size_t which, const Placement& placement) const {
  constexpr double kFeeble = 1e-4;
  const Mate& other = mates_[1 - which];
  const double least = kFeeble * std::min(other.unseen_weight, 1.0);
  for (std::size_t j = 0; j < other.placements.size() && other.weights[j] >= least; ++j)
    if (context_.inserts.is_proper(placement, other.placements[j])) return true;
  return false;
}

double Fragment::weight_without_partner(std::size_t which) const {
  const Mate& mate = mates_[which];
  double sum = 0;
  for (std::size_t i = 0; i < mate.placements.size(); ++i)
    if (i != mate.chosen && !has_partner(which, mate.placements[i])) sum += mate.weights[i];
  return sum;
}

void Fragment::choose_pair() {
  auto& [first, second] = mates_;
  for (std::size_t i = 0; i < first.placements.size(); ++i) {
    for (std::size_t j = 0; j < second.placements.size(); ++j) {
      const double mates = first.weights[i] * second.weights[j];
      if (mates <= best_weight_) break;
      const double weight = mates * bond(first.placements[i], second.placements[j]);
      if (weight > best_weight_)
        std::tie(best_weight_, first.chosen, second.chosen) = std::tuple(weight, i, j);
    }
  }
}

Verdict Fragment::verdict(std::size_t which) const {
  const Mate& self = mates_[which];
  const Mate& other = mates_[1 - which];
  // The unseen placements of the two mates may be a pair, and either may be the partner of a seen
  // placement that has none. Only beside the chosen ones was that ruled out by rescue.
  const auto support = [&](const Placement* placement, bool chosen) {
    if (!other.mapped()) return 1.0;
    double sum = 0;
    bool partnered = false;
    for (std::size_t j = 0; j < other.placements.size(); ++j) {
      const double weight =
          placement != nullptr ? bond(*placement, other.placements[j]) : kImproper;
      partnered |= weight > kImproper;
      sum += other.weights[j] * weight;
    }
    return partnered || chosen ? sum : sum + other.unseen_weight;
  };
  Verdict verdict{self.placements[self.chosen], 0, 0};
  double rest = self.unseen_weight * (support(nullptr, false) + weight_without_partner(1 - which));
  for (std::size_t i = 0; i < self.placements.size(); ++i) {
    if (!compete(self.placements[self.chosen], self.placements[i])) continue;
    rest += self.weights[i] * support(&self.placements[i], false);
    verdict.rival_score = std::max(verdict.rival_score, self.placements[i].score);
  }
  const double own = self.weights[self.chosen] * support(&verdict.placement, true);
  verdict.quality = quality_of(verdict.placement, own, rest);
  return verdict;
}

void Fragment::add_parts(std::size_t which, std::vector<Verdict>& parts) const {
  constexpr std::size_t kMostParts = 512;  // each names all the others in its record
  const Mate& mate = mates_[which];
  const Placement& chosen = mate.placements[mate.chosen];
  const int least = context_.chained[chosen.read] ? 0 : context_.options.least_score;
  for (const Placement& part : mate.placements) {
    const auto has_its_bases = [&](const Verdict& other) { return compete(part, other.placement); };
    if (parts.size() == kMostParts) return;
    if (&part == &chosen || part.score < least || compete(part, chosen) ||
        std::ranges::any_of(parts, has_its_bases)) {
      continue;
    }
    const Scale scale = scale_of(part);
    Verdict& verdict = parts.emplace_back(Verdict{part});
    double rest = unseen_weight(scale, part, mate);
    for (const Placement& other : mate.placements) {
      if (!compete(part, other)) continue;
      rest += scale(other.merit);
      verdict.rival_score = std::max(verdict.rival_score, other.score);
    }
    verdict.quality = quality_of(part, 1, rest);
  }
}

}  // namespace gpualign
