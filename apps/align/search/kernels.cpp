#include "align/search/kernels.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include <weft/pipeline/cpu_executor.hpp>

#include "align/search/filters/stages.hpp"
#include "align/search/published.hpp"
#include "align/search/random_search.hpp"
#include "align/search/stages.hpp"

namespace gpualign::search {
namespace {

/// The first module of a shipped design.
struct FirstStage {
  const char* kernel;
  const char* design;
  Sensitivity sensitivity;
  bool is_for_dna;
};

constexpr FirstStage kEachTarget{"each_target", "top_hits", Sensitivity::exact, false};
constexpr FirstStage kGappedScan{"gapped_scan", "protein_exact", Sensitivity::exact, false};
constexpr FirstStage kGaplessScan{"gapless_scan", "protein_high", Sensitivity::high, false};
constexpr FirstStage kSeedJoin{"seed_join", "protein_fast", Sensitivity::fast, false};
constexpr FirstStage kSeededWindows{"seeded_windows", "dna_fast", Sensitivity::fast, true};
constexpr std::array kFilters{kGappedScan, kGaplessScan, kSeedJoin, kSeededWindows};

bool serves(const FirstStage& filter, const Request& request) {
  return filter.sensitivity == request.sensitivity && filter.is_for_dna == request.scoring.is_dna();
}

template <class Stage>
void add_first_stage(weft::Registry& registry, const FirstStage& filter) {
  weft::KernelEntry entry =
      weft::stage_entry<Stage>([filter](std::size_t size, std::uint64_t seed) {
        const weft::sw::Scoring scoring =
            filter.is_for_dna ? weft::sw::Scoring::dna(kBlastnMatch, kBlastnMismatch, kBlastnGaps)
                              : weft::sw::Scoring::protein();
        return weft::sample_of<NumberedQuery>(
            std::make_shared<RandomSearch>(scoring, filter.sensitivity, size, seed));
      });
  weft::Oracle oracle = *entry.oracle;
  oracle.suite = [filter] {
    return std::vector<weft::SampleSpec>{{filter.is_for_dna ? "genes" : "proteins", 2048, 1}};
  };
  entry.oracle = std::make_shared<weft::Oracle>(std::move(oracle));
  registry.add(filter.kernel, std::move(entry));
}

}  // namespace

void add_kernels(weft::Registry& registry) {
  add_first_stage<EachTarget>(registry, kEachTarget);
  add_first_stage<ScanTargets<weft::sw::ScanKind::gapped>>(registry, kGappedScan);
  add_first_stage<ScanTargets<weft::sw::ScanKind::gapless>>(registry, kGaplessScan);
  add_first_stage<JoinSeeds>(registry, kSeedJoin);
  add_first_stage<SeededWindows>(registry, kSeededWindows);
  registry.add("score_targets", weft::stage_entry<ScoreTargets>())
      .add("keep_top", weft::stage_entry<KeepTop>())
      .add("align_targets", weft::stage_entry<AlignTargets>());
}

std::string built_in_design(const Request& request) {
  const auto* const filter =
      std::ranges::find_if(kFilters, [&](const FirstStage& each) { return serves(each, request); });
  return fmt::format("built-in:{}.design",
                     (filter != kFilters.end() ? *filter : kEachTarget).design);
}

void check_filter(const weft::Design& design, const Request& request) {
  for (const FirstStage& filter : kFilters) {
    const bool is_used =
        std::ranges::count(design.modules, filter.kernel, &weft::ModuleDesign::kernel) > 0;
    const bool is_needed = serves(filter, request) && filter.sensitivity != Sensitivity::exact;
    if (is_used ? serves(filter, request) : !is_needed) continue;
    throw weft::Error("{} {} {}, which is the filter of --sensitivity {} for {}", design.name,
                      is_used ? "uses" : "lacks", filter.kernel,
                      kSensitivityNames[static_cast<std::size_t>(filter.sensitivity)],
                      filter.is_for_dna ? "DNA" : "protein");
  }
}

}  // namespace gpualign::search
