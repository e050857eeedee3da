#include "align/search/filters/matches.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace gpualign::search {
namespace {

std::span<const NumberedQuery> first_group(std::span<const NumberedQuery> queries,
                                           GroupLimits limits) {
  std::size_t count = 1;
  for (std::size_t letters = queries.front().length;
       count < std::min(queries.size(), limits.queries); ++count) {
    letters += queries[count].length;
    if (letters > limits.letters) break;
  }
  return queries.first(count);
}

void emit_windows(std::span<const Match> matches, std::span<const NumberedQuery> group,
                  const Scope& scope, const EmitProbes& emit) {
  constexpr std::size_t kProbesAtOnce = 1 << 14;
  std::vector<Probe> probes;
  for (const auto [index, target] : matches) {
    const NumberedQuery& query = group[index];
    const Tiling::Grid grid = scope.tiling.grid(query.length, scope.targets->length(target));
    for (std::size_t i = 0; i < grid.size(); ++i)
      probes.push_back({query.parent, target, query.query, {grid[i]}});
    if (probes.size() >= kProbesAtOnce) emit(std::exchange(probes, {}));
  }
  if (!probes.empty()) emit(probes);
}

}  // namespace

void keep_distinct(std::vector<Match>& matches) {
  std::ranges::sort(matches);
  matches.erase(std::ranges::unique(matches).begin(), matches.end());
}

void emit_matches(std::span<const NumberedQuery> queries, const Scope& scope, GroupLimits limits,
                  const Filter& filter, const EmitProbes& emit) {
  // A match is held by the filter and by this function, each in a vector that doubles as it grows.
  const std::size_t max_matches = scope.search.budget.for_a_filter() / (4 * sizeof(Match));
  std::vector<NumberedQuery> hopeful;
  std::ranges::copy_if(queries, std::back_inserter(hopeful), &NumberedQuery::may_have_hits);
  for (std::span<const NumberedQuery> rest = hopeful; !rest.empty();) {
    const std::span<const NumberedQuery> group = first_group(rest, limits);
    const std::size_t limit = group.size() > 1 ? max_matches : SIZE_MAX;
    if (std::vector<Match> matches = filter(group, limit); matches.size() <= limit) {
      std::ranges::sort(matches);
      emit_windows(matches, group, scope, emit);
      rest = rest.subspan(group.size());
    } else {
      limits.queries = group.size() / 2;
    }
  }
}

}  // namespace gpualign::search
