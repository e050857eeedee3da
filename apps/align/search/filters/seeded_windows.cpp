#include <algorithm>
#include <set>
#include <string>
#include <tuple>

#include <weft/cpu/execute.hpp>

#include "align/search/filters/stages.hpp"
#include "align/seeding/seed_lookup.hpp"

namespace gpualign::search {
namespace {

/// A seed of a DNA query, with the entries of the index that have its core.
struct CoreHits {
  Range core;
  SeedKey key;
  std::span<const std::uint64_t> entries;
};

std::vector<CoreHits> look_up_cores(weft::sw::Sequence query, const SeedIndex& index) {
  std::string letters(query.size(), 'N');
  std::ranges::transform(query, letters.begin(),
                         [](weft::sw::Symbol base) { return "ACGTN"[base]; });
  PackedBases bases;
  bases.append(letters);

  const SeedShape& shape = index.shape();
  std::vector<CoreHits> cores;
  std::vector<std::uint64_t> keys;
  shape.for_each_indexed(bases.view(), {0, bases.size()}, [&](Position start) {
    if (has_ambiguous(std::string_view(letters).substr(start, shape.length()))) return;
    const Range core = Range{0, static_cast<std::uint32_t>(shape.length())}.shifted(
        static_cast<std::uint32_t>(start));
    keys.push_back(cores.emplace_back(core, shape.key(bases.view(), start)).key.bits);
  });
  std::vector<Hits> hits(keys.size());
  if (!keys.empty()) weft::execute(SeedLookup(index.table(), false, keys, hits));
  for (std::size_t i = 0; i < cores.size(); ++i)
    cores[i].entries = index.entries().subspan(hits[i].first, hits[i].count);
  return cores;
}

}  // namespace

std::vector<Probe> SeededWindows::probes_of(const NumberedQuery& query, const Scope& scope) {
  if (!query.may_have_hits) return {};
  const Database& database = *scope.search.store.seeded();
  const ReferenceView reference = database.reference.view();
  const auto grid_on = [&](ContigIndex target) {
    return scope.tiling.grid(query.length, scope.targets->length(target));
  };

  // Each has a target, the index of a window in its grid, and whether it is on the reverse strand.
  std::set<std::tuple<ContigIndex, std::size_t, bool>> windows;
  for (const auto& [core, key, entries] :
       look_up_cores(query.query->symbols.forward, *database.seeds)) {
    for (const std::uint64_t entry : entries) {
      const Position position = database.seeds->layout().position(entry);
      const ContigIndex target = reference.contig_at(position);
      const Range in_target = Range{0, core.size()}.shifted(
          static_cast<std::uint32_t>(position - reference.contigs[target].begin));
      for (const bool reverse : {false, true}) {
        if (!key.palindrome && reverse != (key.flipped != IndexLayout::flipped(entry))) continue;
        grid_on(target).for_each_holding(
            {in_target, reverse ? core.mirrored(query.length) : core},
            [&](std::size_t window) { windows.insert({target, window, reverse}); });
      }
    }
  }
  database.expect_unchanged();

  std::vector<Probe> probes;
  probes.reserve(windows.size());
  for (const auto& [target, window, reverse] : windows)
    probes.push_back({query.parent, target, query.query, {grid_on(target)[window], reverse}});
  return probes;
}

}  // namespace gpualign::search
