#include "align/mapq/fragment.hpp"

#include <algorithm>

#include "align/batch/placements.hpp"
#include "align/mapq/weights.hpp"

namespace gpualign {
namespace {

/// The weight of an improper pair against that of a proper one: three substitutions in a good read.
constexpr Phred kImproper = -80 * kPhred;

int quality_of(const Placement& placement, Phred odds) {
  return std::min<int>(mapping_quality(odds), placement.max_mapq);
}

}  // namespace

bool Fragment::compete(const Placement& a, const Placement& b) const {
  return &a != &b && gpualign::compete(a, b, context_.length(a.read));
}

void Fragment::weigh(std::span<Placement> placements) {
  const auto [first, second] = by_mate(context_, placements);
  weigh(mates_[0], first);
  weigh(mates_[1], second);
  choose_pair();
}

void Fragment::weigh(Mate& mate, std::span<Placement> placements) const {
  const auto reportable_unpaired = [&](const Placement& placement) {
    return reaches(context_, placement, context_.options.min_score);
  };
  mate.placements = mate.all = rank_distinct(context_, placements);
  if (context_.reference().has_alts()) {
    const auto alts = std::ranges::find_if(mate.all, [&](const Placement& placement) {
      return is_on_alt_contig(context_, placement);
    });
    const bool only_on_alts = std::none_of(mate.all.begin(), alts, reportable_unpaired) &&
                              std::any_of(alts, mate.all.end(), reportable_unpaired);
    mate.placements =
        only_on_alts ? std::span(alts, mate.all.end()) : std::span(mate.all.begin(), alts);
  }
  mate.choices.clear();
  mate.chosen.reset();
  mate.total_weight = mate.unseen_weight = kImpossible;
  if (mate.placements.empty()) return;

  const Placement& best = mate.placements.front();
  const WeightScale scale(context_, best);
  for (const Placement& placement : mate.placements) {
    Choice choice{.weight = scale(placement.adjusted_score),
                  .reportable_unpaired = reportable_unpaired(placement)};
    choice.can_anchor = choice.reportable_unpaired || is_most_of_a_short_read(placement);
    if (choice.reportable_unpaired && !mate.chosen) mate.chosen = mate.choices.size();
    mate.choices.push_back(choice);
    mate.total_weight = phred_sum(mate.total_weight, choice.weight);
  }
  mate.unseen_weight = unseen_weight(context_, scale, best, mate.placements);
}

/// Whether a placement of a paired read scores at least half of a perfect match, and enough to be
/// rescued. Two mates of 35 bases with an error or two each are below `-T`, yet together they
/// identify their locus.
bool Fragment::is_most_of_a_short_read(const Placement& placement) const {
  const Options& options = context_.options;
  return context_.paired() &&
         reaches(context_, placement,
                 std::max(options.min_rescued_score(),
                          context_.length(placement.read) * options.match / 2));
}

void Fragment::choose_pair() {
  auto& [first, second] = mates_;
  proper_ = false;
  best_weight_ = kImproper;
  for (const Mate& mate : mates_)
    best_weight_ += mate.chosen ? mate.choices[*mate.chosen].weight : 0;
  if (first.placements.empty() || second.placements.empty()) return;

  const Library& library = context_.library(first.placements.front().read);
  const auto is_reported = [&](const Placement& placement, const Choice& own,
                               const Choice& partner) {
    return own.reportable_unpaired ||
           (partner.can_anchor &&
            reaches(context_, placement, context_.options.min_rescued_score()));
  };
  const auto add_partner = [](Choice& choice, const Choice& partner, Phred insert) {
    choice.partners = phred_sum(choice.partners, partner.weight + insert);
    choice.best_partner = std::max(choice.best_partner, partner.weight);
  };
  for (std::size_t i = 0; i < first.placements.size(); ++i) {
    for (std::size_t j = 0; j < second.placements.size(); ++j) {
      const Phred insert = library.weight_of(first.placements[i], second.placements[j]);
      if (insert == kImpossible) continue;
      Choice& a = first.choices[i];
      Choice& b = second.choices[j];
      add_partner(a, b, insert);
      add_partner(b, a, insert);
      if (a.weight + b.weight + insert > best_weight_ && is_reported(first.placements[i], a, b) &&
          is_reported(second.placements[j], b, a)) {
        best_weight_ = a.weight + b.weight + insert;
        first.chosen = i;
        second.chosen = j;
        proper_ = true;
      }
    }
  }
}

bool Fragment::has_partner(std::size_t which, std::size_t placement) const {
  constexpr Phred kMinPartnerWeight = -20 * kPhred;
  const Phred best = mates_[which].choices[placement].best_partner;
  return best != kImpossible &&
         best >= kMinPartnerWeight + std::min(mates_[1 - which].unseen_weight, 0);
}

Phred Fragment::weight_without_partner(std::size_t which) const {
  const Mate& mate = mates_[which];
  Phred sum = kImpossible;
  for (std::size_t i = 0; i < mate.choices.size(); ++i)
    if (i != mate.chosen && !has_partner(which, i)) sum = phred_sum(sum, mate.choices[i].weight);
  return sum;
}

AlignmentRecord Fragment::record(std::size_t which) const {
  const Mate& self = mates_[which];
  const Mate& other = mates_[1 - which];
  // `support` is the total weight of the other mate, given one placement of this read whose
  // partners weigh `partners`. If that placement has no partner, one of the other mate's unseen
  // loci may be one. This is ruled out only for the chosen placement, beside which mate rescue
  // searched.
  const auto support = [&](Phred partners, bool chosen) {
    if (!other.chosen) return 0;
    const Phred seen = phred_sum(partners, other.total_weight + kImproper);
    return partners != kImpossible || chosen ? seen : phred_sum(seen, other.unseen_weight);
  };
  AlignmentRecord record{self.placement(), 0, 0};
  Phred rest = self.unseen_weight + support(kImpossible, false);
  if (other.chosen) rest = phred_sum(rest, self.unseen_weight + weight_without_partner(1 - which));
  for (std::size_t i = 0; i < self.placements.size(); ++i) {
    if (!compete(self.placement(), self.placements[i])) continue;
    const Choice& rival = self.choices[i];
    rest = phred_sum(rest, rival.weight + support(rival.partners, false));
    if (rival.reportable_unpaired)
      record.rival_score = std::max(record.rival_score, self.placements[i].score);
  }
  const Choice& own = self.choices[*self.chosen];
  record.quality = quality_of(record.placement, own.weight + support(own.partners, true) - rest);
  return record;
}

AlignmentRecord Fragment::unpaired_record(const Placement& part,
                                          std::span<const Placement> among) const {
  const WeightScale scale(context_, part);
  AlignmentRecord record{part};
  Phred rest = kImpossible;
  for (const Placement& other : among) {
    if (!compete(part, other)) continue;
    rest = phred_sum(rest, scale(other.adjusted_score));
    if (reaches(context_, other, context_.options.min_score))
      record.rival_score = std::max(record.rival_score, other.score);
  }
  record.quality = quality_of(part, -phred_sum(rest, unseen_weight(context_, scale, part, among)));
  return record;
}

void Fragment::add_parts(std::size_t which, std::vector<AlignmentRecord>& parts) {
  const Mate& mate = mates_[which];
  const Placement& chosen = mate.placement();
  is_a_part_.clear();
  for (std::size_t i = 0; i < mate.placements.size(); ++i) {
    const Placement& part = mate.placements[i];
    if (i == mate.chosen || !mate.choices[i].reportable_unpaired || compete(part, chosen)) continue;
    if (is_a_part_.empty()) {
      is_a_part_.resize(mate.placements.size());
      competitors_.assign(mate.placements, context_.length(part.read));
    }
    const std::span rivals = competitors_.of(i);
    if (std::ranges::any_of(rivals, [&](std::size_t rival) { return is_a_part_[rival]; })) continue;
    is_a_part_[i] = true;
    rivals_.clear();
    for (const std::size_t rival : rivals) rivals_.push_back(mate.placements[rival]);
    parts.push_back(unpaired_record(part, rivals_));
  }
  if (!is_on_alt_contig(context_, chosen)) add_alt_parts(mate, parts);
}

void Fragment::add_alt_parts(const Mate& mate, std::vector<AlignmentRecord>& parts) const {
  const std::span alts = mate.all.subspan(mate.placements.size());
  for (const Placement& alt : alts) {
    const auto has_its_bases = [&](const AlignmentRecord& part) {
      return compete(alt, part.placement);
    };
    const bool is_best =
        &alt == alts.data() && alt.adjusted_score > mate.placements.front().adjusted_score;
    if ((is_best ||
         (!compete(alt, mate.placement()) && std::ranges::none_of(parts, has_its_bases))) &&
        reaches(context_, alt, context_.options.min_score)) {
      parts.push_back(unpaired_record(alt, mate.all));
    }
  }
}

}  // namespace gpualign
