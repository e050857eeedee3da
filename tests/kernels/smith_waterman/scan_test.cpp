#include <weft/kernels/smith_waterman/scan.hpp>

#include <gtest/gtest.h>

#include <weft/cpu/execute.hpp>

#include "kernels/smith_waterman/cases.hpp"
#include "support/every_design.hpp"
#include "support/refuses.hpp"

namespace weft::sw {
namespace {

/// The best sum of any stretch of any diagonal.
int best_stretch(const Scoring& scoring, const Pair& pair) {
  int best = 0;
  for (std::size_t row = 0; row < pair.query.size(); ++row) {
    for (std::size_t column = 0; column < pair.target.size(); ++column) {
      int sum = 0;
      for (std::size_t i = 0; row + i < pair.query.size() && column + i < pair.target.size(); ++i)
        best = std::max(best, sum += scoring(pair.query[row + i], pair.target[column + i]));
    }
  }
  return best;
}

TEST(Scan, GivesTheBestStretchWithoutGapsAndNeverLessThanSmithWatermanWithThem) {
  for (int seed = 0; seed < 40; ++seed) {
    testing::Random random(seed);
    const Scoring scoring = random_scoring(random);
    Cases cases(scoring);
    cases.add_random(random, 20, 50);
    for (const Pair& pair : cases.pairs()) {
      ASSERT_EQ(scan_reference(scoring, ScanKind::gapless, pair.query, pair.target),
                std::min(best_stretch(scoring, pair), kMaxScanScore));
      ASSERT_GE(scan_reference(scoring, ScanKind::gapped, pair.query, pair.target),
                std::min(align_reference(pair, {scoring}).score, kMaxScanScore));
    }
  }
}

TEST(Scan, OpensAnInsertionNextToADeletionOnlyOnce) {
  const Scoring scoring = Scoring::dna(5, 20, {6, 1});
  const std::vector query = scoring.encode("ACACACGGGTCTCTC");
  const std::vector target = scoring.encode("ACACACAATCTCTC");
  EXPECT_EQ(align_reference({query, target}, {scoring}).score, 60 - (6 + 3) - (6 + 2));
  EXPECT_EQ(scan_reference(scoring, ScanKind::gapped, query, target), 60 - (6 + 3 + 2));
}

TEST(Scan, EqualsItsReferenceOnEveryTargetUnderAnySchedule) {
  std::vector<Schedule> schedules = testing::every_schedule();
  for (Schedule& schedule : schedules) schedule.compaction = compaction::None{};
  for (int seed = 0; seed < 40; ++seed) {
    testing::Random random(seed);
    const Scoring scoring = random_scoring(random);
    Cases cases(scoring);
    cases.add_random(random, random.between(1, 90), seed % 8 == 0 ? 300 : 50);
    Ragged<Symbol> queries;
    Ragged<Symbol> targets;
    for (const Pair& pair : cases.pairs()) {
      if (queries.size() < 4) queries.push_back(pair.query);
      targets.push_back(pair.target);
    }
    const ScanKind kind = seed % 2 == 0 ? ScanKind::gapped : ScanKind::gapless;
    std::vector<ScanScore> expected(queries.size() * targets.size());
    Scan({scoring, kind, queries.view(), targets.view(), expected}).run_reference();
    testing::on_every_target([&] {
      std::vector<ScanScore> scores(expected.size(), 1);
      const Schedule schedule = random.pick(schedules);
      execute(Scan({scoring, kind, queries.view(), targets.view(), scores}), schedule);
      ASSERT_EQ(scores, expected) << seed << ' ' << testing::describe(schedule);
    });
  }
}

TEST(Scan, RefusesTooLittleRoomForItsScores) {
  const Ragged<Symbol> two(std::vector<std::size_t>{3, 4});
  std::vector<ScanScore> scores(3);
  EXPECT_TRUE(testing::refuses(
      [&] { Scan({Scoring::dna(), ScanKind::gapped, two.view(), two.view(), scores}).size(); },
      "room for 3 scores"));
}

}  // namespace
}  // namespace weft::sw
