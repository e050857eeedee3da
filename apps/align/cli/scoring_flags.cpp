// The flags that say how alignments are scored, and which reads are long.
#include <string>
#include <vector>

#include "align/cli/flags.hpp"
#include "align/mapping/presets.hpp"

namespace gpualign {

void add_scoring(CLI::App& app, Options& options) {
  const auto add = [&](const char* flag, int minimum, int maximum, const char* help) {
    return app.add_option(flag)
        ->description(help)
        ->transform(whole_number(minimum, maximum))
        ->type_name("INT")
        ->group("Scoring");
  };
  app.add_option("-x")
      ->description("sr, map-ont, map-hifi, asm5, asm10 or asm20; by default, the reads tell")
      ->type_name("PRESET")
      ->group("Scoring");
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
               "Use no seeds: find the true best local alignment")
      ->group("Scoring");
}

void settle_scoring(const CLI::App& app, Options& options) {
  if (const auto preset = given<std::string>(app, "-x")) apply_preset(*preset, options);
  // A flag may have two values, as in -O 4,24. In minimap2 they are the two pieces of a two-piece
  // affine gap cost. In bwa they are for deletions and insertions, or for the two ends of a read.
  // Only minimap2's meaning is supported, so otherwise the two must be equal.
  const auto take = [&](const char* flag, int& short_reads, int& first, int* second = nullptr) {
    const auto values = given<std::vector<int>>(app, flag);
    if (!values) return;
    const bool two_pieces = second != nullptr && options.longest_short_read == 0;
    if (values->size() > 2) throw weft::Error("{} takes at most two costs", flag);
    if (values->front() != values->back() && !two_pieces) {
      throw weft::Error("{}: the two costs must be equal{}", flag,
                        second != nullptr ? ", unless -x names a preset for long reads" : "");
    }
    short_reads = first = values->front();
    if (second != nullptr) *second = values->back();
  };
  TwoPieceScores& scores = options.long_scores;
  take("-A", options.match, scores.match);
  take("-B", options.mismatch, scores.mismatch);
  take("-O", options.gaps.open, scores.gaps.open, &scores.long_gaps.open);
  take("-E", options.gaps.extend, scores.gaps.extend, &scores.long_gaps.extend);
  take("-L", options.clip, options.clip);
  if (options.longest_short_read == 0) scores.check();
  options.min_long_score = default_min_long_score(options);
  take("-T", options.min_score, options.min_long_score);
}

}  // namespace gpualign
