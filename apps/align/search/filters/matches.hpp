// A filter finds the pairs of a query and a target that are worth scoring. This is what all filters
// of proteins share: the queries are taken in groups, whose matches must fit in memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "align/search/scope.hpp"

namespace gpualign::search {

struct Match {
  std::uint32_t query;   ///< its index in the group
  std::uint32_t target;  ///< its number, or within a filter its place in a volume

  auto operator<=>(const Match&) const = default;
};

/// Sorts the matches, and removes repeated ones.
void keep_distinct(std::vector<Match>& matches);

/// Returns a group's distinct matches, in any order. It may stop early once it has more than
/// `max_matches`.
using Filter = std::function<std::vector<Match>(std::span<const NumberedQuery> group,
                                                std::size_t max_matches)>;

/// For a filter that takes one volume at a time: calls `in_volume(volume, max_matches)`, and
/// converts the places in its matches to numbers.
std::vector<Match> matches_by_volume(const Targets& targets, std::size_t max_matches,
                                     const auto& in_volume) {
  std::vector<Match> matches;
  for (const Volume& volume : targets.volumes()) {
    for (const auto [query, place] : in_volume(volume, max_matches - matches.size()))
      matches.push_back({query, volume.number_at(place)});
    if (matches.size() > max_matches) break;
  }
  return matches;
}

using EmitProbes = std::function<void(std::span<const Probe>)>;

/// A group has at least one query, and otherwise at most this much.
struct GroupLimits {
  std::size_t queries;
  std::size_t letters;
};

/// Emits a probe for each window of each match, in the order of the queries and then of the
/// targets. A group whose matches pass the memory budget is halved, and filtered again.
void emit_matches(std::span<const NumberedQuery> queries, const Scope& scope, GroupLimits limits,
                  const Filter& filter, const EmitProbes& emit);

}  // namespace gpualign::search
