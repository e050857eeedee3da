// Joins the seeds of a volume with those of the queries, on the CPU. The queries' seeds are sorted,
// and the targets' are looked up among them as they are made, so they are never stored.
#include <algorithm>
#include <array>
#include <atomic>
#include <bit>

#include <weft/cpu/parallel.hpp>

#include "align/search/filters/query_seeds.hpp"
#include "align/search/filters/stages.hpp"

namespace gpualign::search {
namespace {

/// Joins some targets with the queries' seeds of one shape.
class ShapeJoin {
 public:
  ShapeJoin(const SeedTests& tests, const SeedBuckets& buckets, std::vector<Match>& matches)
      : tests_(tests), buckets_(buckets), matches_(matches) {}

  /// Each step runs over many positions before the next starts, so that its loads overlap.
  void join(std::uint32_t target) {
    const std::uint32_t end = tests_.targets.end_of(target);
    for (std::uint32_t first = tests_.targets.starts[target]; first < end; first += kBlock) {
      test(look_up({first, std::min(first + kBlock, end)}), target);
    }
  }

 private:
  static constexpr std::uint32_t kBlock = 1024;

  struct Lookup {
    std::uint32_t position;
    std::span<const QuerySeed> seeds;
  };

  /// Returns the positions whose slots are used. They are first marked in a word, with no branch.
  std::span<const Lookup> look_up(Range positions) {
    constexpr std::uint32_t kMarks = 64;
    const SeedBuckets buckets = buckets_;
    GroupWord word = tests_.targets.word_at(positions.begin - 1);
    Lookup* next = lookups_.data();
    for (std::uint32_t first = positions.begin; first < positions.end; first += kMarks) {
      const std::span groups =
          tests_.targets.groups.subspan(first, std::min(kMarks, positions.end - first));
      std::array<std::uint32_t, kMarks> slots;
      std::uint64_t marks = 0;
      for (std::size_t i = 0; i < groups.size(); ++i) {
        word = word << 4 | groups[i];
        slots[i] = buckets.slot_of(word);
        marks = 2 * marks + (buckets.is_used(slots[i]) ? 1 : 0);
      }
      for (; marks != 0; marks &= marks - 1) {
        const auto i = static_cast<std::uint32_t>(groups.size()) - 1 - std::countr_zero(marks);
        *next = {first + i, buckets.near(slots[i])};
        __builtin_prefetch(next++->seeds.data());
      }
    }
    return {lookups_.data(), next};
  }

  void test(std::span<const Lookup> lookups, std::uint32_t target) {
    const std::uint32_t min_equal = tests_.min_equal_in(target);
    for (const auto& [position, seeds] : lookups) {
      for (const QuerySeed seed : seeds) {
        if (!tests_.has_like_surroundings(seed, position, min_equal)) continue;
        const std::uint32_t query = tests_.queries.owner_of(seed.position());
        if (last_matches_[query] == target) continue;
        if (!tests_.extends(buckets_.mask, seed.position(), position)) continue;
        last_matches_[query] = target;
        matches_.push_back({query, target});
      }
    }
  }

  const SeedTests tests_;
  const SeedBuckets buckets_;
  std::vector<Match>& matches_;
  std::vector<Lookup> lookups_ = std::vector<Lookup>(kBlock);

  /// For each query, the last target that it has matched. Their other seeds need no extension.
  std::vector<std::uint32_t> last_matches_ =
      std::vector<std::uint32_t>(tests_.min_scores.size(), UINT32_MAX);
};

std::vector<Match> join_slice(const QuerySeeds& seeds, const PaddedView& targets,
                              std::size_t max_matches) {
  std::vector<Match> matches;
  for (std::size_t shape = 0; shape < seeds.shapes() && matches.size() <= max_matches; ++shape) {
    ShapeJoin join(seeds.tests_against(targets), seeds.buckets(shape), matches);
    const std::size_t earlier = matches.size();
    for (std::uint32_t target = 0;
         target + 1 < targets.starts.size() && matches.size() - earlier <= max_matches; ++target) {
      join.join(target);
    }
    keep_distinct(matches);
  }
  return matches;
}

/// Cuts a volume's places into slices for threads. A slice is long enough to repay the loading of
/// each shape's seeds into the cache.
std::vector<Range> slices_of(const Volume& volume) {
  constexpr std::size_t kSliceResidues = std::size_t{2} << 20;
  const std::span offsets = volume.by_length().offsets();
  std::vector<Range> slices{{}};
  for (std::uint32_t place = 0; place + 1 < offsets.size(); ++place) {
    if (offsets[place] - offsets[slices.back().begin] >= kSliceResidues) slices.push_back({place});
    slices.back().end = place + 1;
  }
  return slices;
}

std::vector<Match> join_volume(const QuerySeeds& seeds, const weft::sw::Scoring& scoring,
                               const Volume& volume, std::size_t max_matches) {
  const std::vector<Range> slices = slices_of(volume);
  std::vector<std::vector<Match>> found(slices.size());
  std::atomic<std::size_t> total = 0;
  weft::for_each_task(slices.size(), [&](std::size_t i) {
    if (total > max_matches) return;
    found[i] = join_slice(seeds, padded_targets(volume, slices[i], scoring).view(), max_matches);
    total += found[i].size();
  });
  std::vector<Match> matches;
  for (std::size_t i = 0; i < slices.size(); ++i) {
    for (const auto [query, target] : found[i])
      matches.push_back({query, slices[i].begin + target});
  }
  return matches;
}

}  // namespace

GroupLimits limits_of_a_join(const MemoryBudget& budget) {
  // Even with its padding, a group's positions then fit in a QuerySeed.
  constexpr std::size_t kMaxPositions = std::size_t{1} << (QuerySeed::kPositionBits - 2);
  const std::size_t letters =
      std::min(budget.for_a_filter() / QuerySeeds::kBytesForAResidue, kMaxPositions);
  return {.queries = kMaxPositions / PaddedView::kPadding, .letters = letters};
}

Filter join_on(weft::CpuArrays& /*arrays*/, const Scope& scope) {
  return [&scope](std::span<const NumberedQuery> group, std::size_t max_matches) {
    const QuerySeeds seeds(group, scope);
    return matches_by_volume(
        *scope.targets, max_matches,
        std::bind_front(join_volume, std::cref(seeds), std::cref(scope.request.scoring)));
  };
}

}  // namespace gpualign::search
