#include "align/search/hit_finder.hpp"

#include <gtest/gtest.h>

#include <weft/kernels/smith_waterman/reference.hpp>

#include "support/random.hpp"

namespace gpualign::search {
namespace {

/// Every range that starts and ends at an end of the sequence or of one of the hits.
std::vector<Range> ranges_between(const std::vector<Box>& hits, Range Box::* side, Range whole) {
  std::vector<std::uint32_t> begins{whole.begin};
  std::vector<std::uint32_t> ends{whole.end};
  for (const Box& hit : hits) {
    begins.push_back((hit.*side).end);
    ends.push_back((hit.*side).begin);
  }
  std::vector<Range> ranges;
  for (const std::uint32_t begin : begins) {
    for (const std::uint32_t end : ends) {
      if (begin < end) ranges.push_back({begin, end});
    }
  }
  return ranges;
}

TEST(HitFinder, EachHitIsTheBestAlignmentThatOverlapsNoEarlierOne) {
  constexpr int kMinScore = 14;
  const weft::sw::Options options{.scoring = weft::sw::Scoring::dna(2, 3, {5, 2})};
  const Align align = [](const weft::sw::Options& how, std::span<const weft::sw::Pair> pairs,
                         std::span<weft::sw::Alignment> alignments) {
    alignments.front() = weft::sw::align_reference(pairs.front(), how);
  };
  weft::testing::Random random(1);
  std::size_t further_hits = 0;
  for (int trial = 0; trial < 60; ++trial) {
    const std::vector<std::string> domains{random.text(9), random.text(12), random.text(15)};
    const auto draw = [&](int count) {
      std::string text;
      while (count-- > 0) text += random.mutate(random.pick(domains), 0.1, 0.02) + random.text(2);
      return options.scoring.encode(text);
    };
    const Query query{{draw(3)}};
    const std::vector<weft::sw::Symbol> target = draw(5);
    const Box whole{{0, static_cast<std::uint32_t>(target.size())},
                    {0, static_cast<std::uint32_t>(query.size())}};
    std::vector<Box> hits;
    const auto is_free = [&](const Box& box) {
      return std::ranges::none_of(hits, [&](const Box& hit) { return hit.overlaps(box); });
    };
    const auto best_free_score = [&] {
      int best = 0;
      for (const Range columns : ranges_between(hits, &Box::target, whole.target)) {
        for (const Range rows : ranges_between(hits, &Box::query, whole.query)) {
          if (!is_free({columns, rows})) continue;
          const weft::sw::Pair pair = Window{{columns, rows}}.pair(query.symbols, target);
          best = std::max(best, weft::sw::align_reference(pair, options).score);
        }
      }
      return best;
    };

    const Probe probe{0, 0, &query, {whole, false, best_free_score()}};
    HitFinder finder(options.scoring, align, {query, target, kMinScore, false}, {&probe, 1});
    while (const std::optional<Hit> hit = finder.next()) {
      EXPECT_EQ(hit->alignment.score, best_free_score());
      EXPECT_TRUE(is_free(hit->box_on(false, query.size())));
      hits.push_back(hit->box_on(false, query.size()));
    }
    EXPECT_LT(best_free_score(), kMinScore);
    further_hits += hits.size() - 1;
  }
  EXPECT_GT(further_hits, 40);
}

}  // namespace
}  // namespace gpualign::search
