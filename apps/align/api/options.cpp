#include "align/api/options.hpp"

#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <limits>
#include <string_view>
#include <utility>

#include <weft/core/error.hpp>
#include <weft/core/parameter.hpp>

#include "align/files/printable.hpp"
#include "align/input/limits.hpp"
#include "align/search/published.hpp"
#include "align/search/significance.hpp"
#include "process/memory.hpp"
#include "process/threads.hpp"

namespace gpualign {
namespace {

using weft::sw::GapCosts;

struct Preset {
  std::string_view name;
  ReadKind kind;
  TwoPieceScores scores;
};

constexpr std::array kPresets{Preset{"sr", ReadKind::short_reads, {}},
                              Preset{"map-ont", ReadKind::nanopore, {}},
                              Preset{"map-hifi", ReadKind::hifi, {1, 4, {{6, 2}}, {{26, 1}}}},
                              Preset{"asm5", ReadKind::assembly, {1, 19, {{39, 3}}, {{81, 1}}}},
                              Preset{"asm10", ReadKind::assembly, {1, 9, {{16, 2}}, {{41, 1}}}},
                              Preset{"asm20", ReadKind::assembly, {1, 4, {{6, 2}}, {{26, 1}}}}};

/// Sets the kind of reads and the scores of long reads as minimap2's preset of this name does.
void apply_preset(std::string_view name, Options& options) {
  const auto preset = std::ranges::find(kPresets, name, &Preset::name);
  if (preset == kPresets.end()) {
    throw weft::Error("-x {}: {}", excerpt(name),
                      name.starts_with("splice")
                          ? "spliced alignment is not supported"
                          : "the presets are sr, map-ont, map-hifi, asm5, asm10 and asm20");
  }
  options.kind = preset->kind;
  options.long_scores = preset->scores;
  options.longest_short_read =
      preset->kind == ReadKind::short_reads ? std::numeric_limits<int>::max() : 0;
}

/// Returns the option. Throws, naming it, if it has a value outside these bounds.
std::optional<int> checked(std::string_view name, std::optional<int> value, int min, int max) {
  if (value)
    weft::Parameter{name, static_cast<double>(min), static_cast<double>(max)}.check(*value);
  return value;
}

weft::sw::Scoring scoring_from(const SearcherOptions& given) {
  const std::optional<int> open = checked("gap_open", given.gap_open, 0, kMaxGapOpen);
  const std::optional<int> extend = checked("gap_extend", given.gap_extend, 1, kMaxColumnScore);
  if (given.protein || given.translate) {
    if (given.match || given.mismatch)
      throw weft::Error("protein is scored by a matrix, and not by match and mismatch");
    return search::protein_scoring(given.matrix.value_or("BLOSUM62"), open, extend);
  }
  if (given.matrix) throw weft::Error("a matrix is only for protein");
  return weft::sw::Scoring::dna(
      checked("match", given.match, 1, kMaxColumnScore).value_or(search::kBlastnMatch),
      checked("mismatch", given.mismatch, 1, kMaxColumnScore).value_or(search::kBlastnMismatch),
      {open.value_or(search::kBlastnGaps.open), extend.value_or(search::kBlastnGaps.extend)});
}

search::Sensitivity sensitivity_named(std::string_view name, const weft::sw::Scoring& scoring) {
  const auto* const known = std::ranges::find(search::kSensitivityNames, name);
  if (known == search::kSensitivityNames.end())
    throw weft::Error("the sensitivity is exact, high or fast, and not {}", excerpt(name));
  const auto sensitivity =
      static_cast<search::Sensitivity>(known - search::kSensitivityNames.begin());
  if (sensitivity == search::Sensitivity::high && scoring.is_dna())
    throw weft::Error("the sensitivity high is only for protein; DNA has exact and fast");
  return sensitivity;
}

}  // namespace

Options options_from(const AlignerOptions& given, Options options, const SecondCosts& second) {
  if (given.preset) apply_preset(*given.preset, options);
  TwoPieceScores& long_scores = options.long_scores;
  if (const auto match = checked("match", given.match, 1, kMaxColumnScore))
    options.match = long_scores.match = *match;
  if (const auto mismatch = checked("mismatch", given.mismatch, 1, kMaxColumnScore))
    options.mismatch = long_scores.mismatch = *mismatch;
  const auto set_cost = [&](int GapCosts::* cost, int first, int other) {
    const auto set = [&](weft::sw::Gaps& gaps, int of_deletion, int of_insertion) {
      gaps.deletion.*cost = of_deletion;
      gaps.insertion.*cost = of_insertion;
    };
    set(options.gaps, first, second.are_for_long_gaps ? first : other);
    set(long_scores.gaps, first, second.are_for_long_gaps ? first : other);
    set(long_scores.long_gaps, second.are_for_long_gaps ? other : first, other);
  };
  if (const auto open = checked("gap_open", given.gap_open, 0, kMaxGapOpen))
    set_cost(&GapCosts::open, *open, second.gap_open.value_or(*open));
  if (const auto extend = checked("gap_extend", given.gap_extend, 1, kMaxColumnScore))
    set_cost(&GapCosts::extend, *extend, second.gap_extend.value_or(*extend));
  if (options.longest_short_read == 0) long_scores.check();
  if (const auto clip = checked("clip", given.clip, 0, kMaxClipPenalty))
    options.clips = {*clip, second.clip.value_or(*clip)};
  options.min_long_score = (options.kind == ReadKind::assembly ? 200 : 40) * long_scores.match;
  if (const auto min_score = checked("min_score", given.min_score, 0, kMaxMinScore))
    options.min_score = options.min_long_score = *min_score;
  if (given.secondary) options.secondary_output = SecondaryOutput::secondary;
  return options;
}

search::Request request_from(const SearcherOptions& given) {
  constexpr int kNoLimit = std::numeric_limits<int>::max();
  search::Request request{.scoring = scoring_from(given), .max_evalue = given.max_evalue};
  // The defaults are BLAST's, except that `max_targets` alone sets no limit on the E-value.
  request.top = checked("max_targets", given.max_targets, 1, kNoLimit).value_or(500);
  if (checked("max_hsps", given.max_hsps, 1, kNoLimit)) request.max_hsps = *given.max_hsps;
  if (!given.max_targets && !given.max_evalue && search::Significance::of(request.scoring))
    request.max_evalue = 10;
  request.sensitivity = sensitivity_named(given.sensitivity.value_or("exact"), request.scoring);
  if (given.genetic_code && !given.translate)
    throw weft::Error("a genetic code is only for queries that are translated");
  if (given.translate) request.translation.emplace(given.genetic_code.value_or(1));
  return request;
}

int threads_within(std::optional<std::size_t> memory, int threads) {
  const std::size_t room = memory.value_or(SIZE_MAX) / search::MemoryBudget::kMinBytesForAThread;
  if (room == 0) throw weft::Error("the memory must be 128M or more; give a unit, as in 8G");
  return static_cast<int>(std::min<std::size_t>(room, threads));
}

search::MemoryBudget budget_of(std::optional<std::size_t> memory, std::filesystem::path temp) {
  return search::MemoryBudget(memory ? *memory : weft::process::available_memory() / 2,
                              tbb::this_task_arena::max_concurrency(), std::move(temp));
}

int thread_count(int threads) {
  checked("threads", threads, 0, kMaxThreads);
  return threads == 0 ? weft::process::default_threads() : threads;
}

std::size_t max_read_length(const Options& options) {
  const bool is_assembly = options.kind == ReadKind::assembly && !options.exhaustive;
  return is_assembly ? kMaxContigLength : kMaxReadLength;
}

}  // namespace gpualign
