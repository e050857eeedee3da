#include "align/search/filters/query_seeds.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>
#include <numeric>

#include <weft/kernels/sort/sort.hpp>

namespace gpualign::search {
namespace {

struct ResidueGroup {
  std::string_view letters;
  int rarity;  ///< minus the base-2 logarithm of its share of all residues, in tenths
};

/// The reduced alphabet of Murphy, Wallqvist and Levy (2000).
constexpr std::array<ResidueGroup, 10> kResidueGroups{{{"ILMV", 20},
                                                       {"DENQ", 23},
                                                       {"KR", 31},
                                                       {"ST", 31},
                                                       {"A", 36},
                                                       {"FWY", 37},
                                                       {"G", 38},
                                                       {"P", 44},
                                                       {"H", 54},
                                                       {"C", 62}}};

/// A seed of only the two or three commonest groups is left out. Such seeds are half of all chance
/// hits.
constexpr int kMinRarity = 150;

/// A repetitive query keeps only this many copies of a seed. Each copy would hit every copy in a
/// target, which takes time in proportion to the product of the two lengths.
constexpr std::size_t kMaxCopiesOfASeed = 4;

constexpr double kDropOffNats = 6.3;
constexpr std::uint64_t kPositionMask = QuerySeed::kPositionMask;

bool is_worth_seeking(GroupWord word, GroupWord mask) {
  int rarity = 0;
  for (; mask != 0; mask >>= 4, word >>= 4) {
    if ((mask & 0xF) == 0) continue;
    if ((word & 0xF) >= kResidueGroups.size()) return false;
    rarity += kResidueGroups[word & 0xF].rarity;
  }
  return rarity >= kMinRarity;
}

/// A strong hit has more seeds than a weak one. So has a hit of a short query, which must be closer
/// to reach the same score.
std::size_t shapes_for(const Query& query, const Criteria& criteria) {
  constexpr std::size_t kShortQuery = 64;
  const bool is_short = query.size() <= kShortQuery;
  if (criteria.reports_only_strong_hits(query)) return is_short ? 2 : 3;
  return is_short ? 4 : kSeedShapes.size();
}

}  // namespace

PaddedSequences::PaddedSequences(const weft::sw::Scoring& scoring, std::uint8_t no_group) {
  group_of_.fill(no_group);
  for (std::size_t group = 0; group < kResidueGroups.size(); ++group) {
    for (const char letter : kResidueGroups[group].letters) {
      if (const std::size_t symbol = scoring.letters().find(letter); symbol != std::string::npos)
        group_of_[symbol] = static_cast<std::uint8_t>(group);
    }
  }
  pad();
}

void PaddedSequences::reserve(std::size_t sequences, std::size_t residues) {
  symbols_.reserve(symbols_.size() + residues + sequences * PaddedView::kPadding);
  groups_.reserve(symbols_.capacity());
}

void PaddedSequences::add(weft::sw::Sequence sequence) {
  symbols_.insert(symbols_.end(), sequence.begin(), sequence.end());
  owners_.resize((symbols_.size() - 1) / PaddedView::kPadding + 1,
                 static_cast<std::uint32_t>(starts_.size() - 1));
  pad();
}

void PaddedSequences::pad() {
  symbols_.resize(symbols_.size() + PaddedView::kPadding, PaddedView::kPaddingSymbol);
  const std::size_t known = groups_.size();
  groups_.resize(symbols_.size());
  std::ranges::transform(
      std::span(symbols_).subspan(known), &groups_[known],
      [group_of = group_of_](weft::sw::Symbol symbol) { return group_of[symbol]; });
  starts_.push_back(static_cast<std::uint32_t>(symbols_.size()));
}

PaddedSequences padded_targets(const Volume& volume, Range places,
                               const weft::sw::Scoring& scoring) {
  const std::span offsets = volume.by_length().offsets();
  PaddedSequences targets(scoring, PaddedView::kNoGroupInTarget);
  targets.reserve(places.size(), offsets[places.end] - offsets[places.begin]);
  for (std::uint32_t place = places.begin; place < places.end; ++place)
    targets.add(volume.by_length()[place]);
  return targets;
}

QuerySeeds::QuerySeeds(std::span<const NumberedQuery> group, const Scope& scope)
    : queries_(scope.request.scoring, PaddedView::kNoGroupInQuery),
      drop_off_(static_cast<int>(
          std::ceil(kDropOffNats / scope.criteria.significance()->ungapped().lambda))) {
  std::vector<std::size_t> shapes;
  for (const NumberedQuery& each : group) {
    queries_.add(each.query->symbols.forward);
    min_scores_.push_back(each.min_filter_score);
    shapes.push_back(shapes_for(*each.query, scope.criteria));
  }
  for (weft::sw::Symbol symbol = 0; symbol < scope.request.scoring.symbols(); ++symbol)
    std::copy_n(scope.request.scoring.row(symbol), SeedTests::kRow, std::back_inserter(scores_));
  for (std::size_t shape = 0, most = std::ranges::max(shapes); shape < most; ++shape)
    tables_.push_back(table_of(mask_of(kSeedShapes[shape]), sorted_seeds(shape, shapes)));
}

SeedBuckets QuerySeeds::buckets(std::size_t shape) const {
  const Table& table = tables_[shape];
  return {table.mask, table.slot_shift, table.used_slots, table.starts, table.seeds};
}

/// Each seed has the top bits of its hash above its position. `shapes` says how many shapes each
/// query uses.
std::vector<std::uint64_t> QuerySeeds::sorted_seeds(std::size_t shape,
                                                    std::span<const std::size_t> shapes) const {
  const PaddedView queries = queries_.view();
  const SeedBuckets hasher{.mask = mask_of(kSeedShapes[shape])};
  std::vector<std::uint64_t> seeds;
  for (std::uint32_t query = 0; query < min_scores_.size(); ++query) {
    if (shape >= shapes[query]) continue;
    GroupWord word = queries.word_at(queries.starts[query] - 1);
    for (std::uint32_t at = queries.starts[query]; at < queries.end_of(query); ++at) {
      word = word << 4 | queries.groups[at];
      if (is_worth_seeking(word, hasher.mask))
        seeds.push_back((hasher.hash_of(word) & ~kPositionMask) | at);
    }
  }
  const std::array<std::size_t, 2> offsets{0, seeds.size()};
  weft::sort::segments(weft::RaggedView<std::uint64_t>(seeds, offsets));
  return seeds;
}

QuerySeeds::Table QuerySeeds::table_of(GroupWord mask,
                                       std::span<const std::uint64_t> sorted) const {
  const PaddedView queries = queries_.view();
  const std::size_t buckets = std::bit_ceil(2 * sorted.size() + 1);
  Table table{mask, 64 - 3 - std::countr_zero(buckets), std::vector<std::uint8_t>(buckets),
              std::vector<std::uint32_t>(buckets + 1)};
  table.seeds.reserve(sorted.size());
  for (std::size_t i = 0; i < sorted.size(); ++i) {
    const auto at = static_cast<std::uint32_t>(sorted[i] & kPositionMask);
    const std::uint32_t query = queries.owner_of(at);
    const std::uint32_t start = queries.starts[query];
    // The copies of a seed in one query are neighbours.
    if (i >= kMaxCopiesOfASeed && sorted[i - kMaxCopiesOfASeed] >= sorted[i] - at + start) continue;
    const std::uint32_t first = at - Surroundings::kBefore;
    const std::uint32_t residues =
        std::min(first + Surroundings::kSize, queries.end_of(query)) - std::max(first, start);
    const std::uint64_t slot = sorted[i] >> table.slot_shift;
    table.used_slots[slot / 8] |= static_cast<std::uint8_t>(1U << slot % 8);
    ++table.starts[slot / 8 + 1];
    table.seeds.emplace_back(at, Surroundings::min_equal(residues));
  }
  std::partial_sum(table.starts.begin(), table.starts.end(), table.starts.begin());
  return table;
}

}  // namespace gpualign::search
