// The flags that say how alignments are scored, and which reads are long.
#include <string>
#include <tuple>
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
  using Costs = std::pair<std::optional<int>, std::optional<int>>;
  const auto costs_of = [&](const char* flag) -> Costs {
    const auto values = given<std::vector<int>>(app, flag);
    if (!values) return {};
    if (values->size() > 2) throw weft::Error("{} takes at most two costs", flag);
    return {values->front(), values->back()};
  };
  const auto [open, second_open] = costs_of("-O");
  const auto [extend, second_extend] = costs_of("-E");
  SecondCosts second{.gap_open = second_open, .gap_extend = second_extend};
  second.are_for_long_gaps =
      dialect == Dialect::minimap2 || (dialect != Dialect::bwa && preset && preset != "sr");
  AlignerOptions scores{.preset = preset,
                        .match = given<int>(app, "-A"),
                        .mismatch = given<int>(app, "-B"),
                        .gap_open = open,
                        .gap_extend = extend};
  if (dialect == Dialect::minimap2) {
    settle_minimap2_scores(app, scores);
  } else {
    std::tie(scores.clip, second.clip) = costs_of("-L");
    scores.min_score = given<int>(app, "-T");
  }
  if (dialect == Dialect::bwa) settle_bwa_scores(app, scores, options);
  options = options_from(scores, options, second);
  return scores;
}

}  // namespace gpualign
