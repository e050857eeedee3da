// The flags that say how alignments are scored, and which reads are long.
#include <string>
#include <utility>
#include <vector>

#include "align/api/options.hpp"
#include "align/cli/flags.hpp"

namespace gpualign {

void add_scoring(CLI::App& app, Options& options) {
  app.option_defaults()->group("Scoring");
  const auto add = [&](const char* flag, int minimum, int maximum, const char* help) {
    return app.add_option(flag)
        ->description(help)
        ->transform(whole_number(minimum, maximum))
        ->type_name("INT");
  };
  app.add_option("-x")
      ->description("sr, map-ont, map-hifi, asm5, asm10 or asm20; by default, the reads tell")
      ->type_name("PRESET");
  add("-A", 1, kMaxColumnScore, "Score of a match: 1, or 2 in a long read");
  add("-B", 1, kMaxColumnScore, "Cost of a mismatch: 4; an ambiguous base costs 1");
  for (CLI::Option* pair :
       {add("-O", 0, kMaxGapOpen,
            "A gap of k bases costs O + k*E: 6, or the cheaper of 4,24 in a long read"),
        add("-E", 1, kMaxColumnScore, "Cost of each base of a gap: 1, or 2,1 in a long read"),
        add("-L", 0, kMaxClipPenalty,
            "Cost of clipping an end of a short read: 5; not in --exhaustive")}) {
    pair->delimiter(',')->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }
  add("-T", 0, kMaxMinScore,
      "Least score of an alignment: 30; 40 matches in a long read, 200 in an assembly");
  app.add_flag("--exhaustive", options.exhaustive,
               "Use no seeds: find the true best local alignment");
}

AlignerOptions settle_scoring(const CLI::App& app, Dialect dialect, Options& options) {
  const std::optional<std::string> preset = given<std::string>(app, "-x");
  // A flag may have two values, as in -O 4,24. In minimap2 they are the two pieces of a two-piece
  // affine gap cost. In bwa they are for deletions and insertions, or for the two ends of a read.
  // Only minimap2's meaning is supported, so otherwise the two must be equal.
  using Costs = std::pair<std::optional<int>, std::optional<int>>;
  const auto costs_of = [&](const char* flag, bool is_gap_cost) -> Costs {
    const auto values = given<std::vector<int>>(app, flag);
    if (!values) return {};
    const bool two_pieces =
        is_gap_cost && (dialect == Dialect::minimap2 || (preset && preset != "sr"));
    if (values->size() > 2) throw weft::Error("{} takes at most two costs", flag);
    if (values->front() != values->back() && !two_pieces) {
      throw weft::Error("{}: the two costs must be equal{}", flag,
                        is_gap_cost ? ", unless -x names a preset for long reads" : "");
    }
    return {values->front(), values->back()};
  };
  const auto [open, long_open] = costs_of("-O", true);
  const auto [extend, long_extend] = costs_of("-E", true);
  AlignerOptions scores{.preset = preset,
                        .match = given<int>(app, "-A"),
                        .mismatch = given<int>(app, "-B"),
                        .gap_open = open,
                        .gap_extend = extend};
  if (dialect == Dialect::minimap2) {
    settle_minimap2_scores(app, scores);
  } else {
    scores.clip = costs_of("-L", false).first;
    scores.min_score = given<int>(app, "-T");
  }
  if (dialect == Dialect::bwa) settle_bwa_scores(app, scores, options);
  options = options_from(scores, options, long_open, long_extend);
  return scores;
}

}  // namespace gpualign
