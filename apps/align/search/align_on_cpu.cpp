#include <algorithm>

#include "align/search/stages.hpp"

namespace gpualign::search {
namespace {

namespace sw = weft::sw;

/// The number of leading pairs that have the same query.
std::size_t run_of(std::span<const sw::Pair> pairs) {
  const sw::Sequence query = pairs.front().query;
  const auto has_another = [&](const sw::Pair& pair) {
    return pair.query.data() != query.data() || pair.query.size() != query.size();
  };
  return std::ranges::find_if(pairs, has_another) - pairs.begin();
}

}  // namespace

/// With a substitution matrix, `per_lane` is fast only if its lanes share a query. So each long run
/// of one protein is aligned under the module's schedule, and the other pairs one at a time.
Align align_on(weft::CpuArrays& arrays, const Scope& scope) {
  return [&arrays, &workspace = scope.search.workspace](const sw::Options& options,
                                                        std::span<const sw::Pair> pairs,
                                                        std::span<sw::Alignment> alignments) {
    constexpr std::size_t kLongRun = 6;
    static const weft::Schedule one_at_a_time{.variant = std::string(weft::kPerVector),
                                              .fused = true};
    while (!pairs.empty()) {
      const std::size_t count = options.scoring.is_dna() ? pairs.size() : run_of(pairs);
      const sw::SmithWaterman kernel(options, pairs.first(count), alignments.first(count),
                                     workspace);
      if (options.scoring.is_dna() || count >= kLongRun) {
        arrays.run(kernel);
      } else {
        weft::execute(kernel, one_at_a_time);
      }
      pairs = pairs.subspan(count);
      alignments = alignments.subspan(count);
    }
  };
}

}  // namespace gpualign::search
