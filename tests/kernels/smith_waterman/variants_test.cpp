#include <gtest/gtest.h>

#include <weft/cpu/execute.hpp>
#include <weft/kernels/smith_waterman/smith_waterman.hpp>

#include "kernels/smith_waterman/cases.hpp"
#include "support/every_design.hpp"

namespace weft::sw {
namespace {

using testing::Random;

void expect_equal(std::span<const Pair> pairs, const Options& options, const Schedule& schedule,
                  const std::vector<Alignment>& expected) {
  const std::vector<Alignment> actual = align(pairs, options, schedule);
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    ASSERT_EQ(actual[i], expected[i])
        << "pair " << i << " of " << pairs[i].query.size() << " x " << pairs[i].target.size()
        << " under " << testing::describe(schedule);
  }
}

class Variants : public ::testing::TestWithParam<Mode> {};

TEST_P(Variants, EqualTheReferenceInEveryFieldOnEveryTarget) {
  const std::vector<Schedule> schedules = testing::every_schedule();
  for (int seed = 0; seed < 150 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed * 4 + static_cast<int>(GetParam()));
    const Options options = random_options(random, GetParam());
    Cases cases(options.scoring);
    const bool long_ones = seed % 5 == 0;
    cases.add_random(random, long_ones ? 12 : 150, long_ones ? 700 : 70, random.chance(0.3));
    if (options.band && options.mode == Mode::local) {
      for (Pair& pair : cases.pairs())
        pair.diagonal = random.between(-1, 1) * random.between(0, 40);
    }
    const std::vector<Alignment> expected = by_reference(cases.pairs(), options);
    testing::on_every_target([&] {
      expect_equal(cases.pairs(), options, {.variant = "per_lane", .binning = binning::None{}},
                   expected);
      expect_equal(cases.pairs(), options, random.pick(schedules), expected);
      Schedule per_vector{.variant = "per_vector"};
      expect_equal(cases.pairs(), options, per_vector, expected);
      if (options.output != Output::cigar) return;
      per_vector.parameters = {{"trace_kilobytes", 0}};
      expect_equal(cases.pairs(), options, per_vector, expected);
    });
  }
}

TEST_P(Variants, GiveCigarsThatEarnTheirScores) {
  for (int seed = 0; seed < 40; ++seed) {
    Random random(seed);
    Options options = random_options(random, GetParam());
    options.output = Output::cigar;
    options.end_bonus = 0;
    options.start_bonus.reset();
    Cases cases(options.scoring);
    cases.add_random(random, 60, 90);
    const std::vector<Alignment> alignments = align(cases.pairs(), options);
    for (std::size_t i = 0; i < alignments.size(); ++i) {
      ASSERT_EQ(replay(cases.pairs()[i], alignments[i], options.scoring), alignments[i].score);
    }
  }
}

std::string mode_name(const ::testing::TestParamInfo<Mode>& mode) {
  return std::array{"Local", "Global", "SemiGlobal", "Extension"}[mode.index];
}

INSTANTIATE_TEST_SUITE_P(SmithWaterman, Variants,
                         ::testing::Values(Mode::local, Mode::global, Mode::semi_global,
                                           Mode::extension),
                         mode_name);

/// Pairs of nearly equal length. In some, a part has moved, so the best alignment leaves a narrow
/// band.
void add_long_pairs(Cases& cases, Random& random, const std::string& alphabet, int longest) {
  for (int i = 0; i < 4; ++i) {
    const std::string letters = alphabet.substr(0, random.pick(std::vector{2, 4, 99}));
    const std::string query = random.text(random.between(300, longest), letters);
    std::string target = random.mutate(query, random.pick(std::vector{0.0, 0.03, 0.1, 1.0}),
                                       random.pick(std::vector{0.0, 0.01, 0.04}), letters);
    if (random.chance(0.4)) {
      const int moved = random.between(1, 90);
      target.erase(random.between(0, 1) * 100, moved);
      target.insert(target.size() - random.between(0, 1) * 50, random.text(moved, letters));
    }
    random.chance(0.5) ? cases.add(query, target) : cases.add(target, query);
  }
}

TEST(SmithWaterman, PruningAGlobalAlignmentChangesNeitherItsScoreNorItsCigar) {
  for (int seed = 0; seed < 60 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Options options = random_options(random, Mode::global);
    options.output = Output::cigar;
    Cases cases(options.scoring);
    add_long_pairs(cases, random, options.scoring.letters(), 600);
    const std::vector<Alignment> expected = by_reference(cases.pairs(), options);
    testing::on_every_target([&] {
      for (const double kilobytes : {0, 1000}) {
        const Schedule schedule{.variant = "per_vector",
                                .parameters = {{"trace_kilobytes", kilobytes}}};
        expect_equal(cases.pairs(), options, schedule, expected);
      }
    });
  }
}

TEST(SmithWaterman, ALongLocalAlignmentHasTheReferencesScoreAndEnd) {
  for (int seed = 0; seed < 40 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Options options{.scoring = random_options(random, Mode::local).scoring,
                          .output = Output::ends};
    Cases cases(options.scoring);
    add_long_pairs(cases, random, options.scoring.letters(), 700);
    cases.add(std::string(600, 'A'), random.chance(0.5) ? "" : "CCC");
    const std::vector<Alignment> expected = by_reference(cases.pairs(), options);
    testing::on_every_target(
        [&] { expect_equal(cases.pairs(), options, {.variant = "per_vector"}, expected); });
  }
}

TEST(SmithWaterman, EditDistancesByBitVectorsEqualTheReference) {
  const std::array scorings{Scoring::edit_distance(), Scoring::dna(0, 1, {0, 1}),
                            Scoring::edit_distance("ABCDEFG"), Scoring::edit_distance("ABCDEFGH"),
                            Scoring::edit_distance("ABCDEFGHIJKLMNOPQRSTUVWXYZ01234")};
  for (int seed = 0; seed < 15 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Options options{.scoring = scorings[seed % scorings.size()],
                          .mode = Mode::global,
                          .output = seed % 2 == 0 ? Output::score : Output::ends};
    ASSERT_TRUE(options.scoring.counts_edits());
    Cases cases(options.scoring);
    cases.add_random(random, 100, 130);
    cases.add_random(random, 3, 1100);
    add_long_pairs(cases, random, options.scoring.letters(), 1300);
    cases.add(random.text(1024, options.scoring.letters()),
              random.text(512, options.scoring.letters()));
    const std::vector<Alignment> expected = by_reference(cases.pairs(), options);
    testing::on_every_target([&] {
      expect_equal(cases.pairs(), options, {.binning = binning::None{}}, expected);
      expect_equal(cases.pairs(), options, {.variant = "per_vector"}, expected);
    });
  }
}

TEST(SmithWaterman, APlainCallKeepsTheLanesBusyForFewPairsOrMany) {
  Random random(4);
  for (const int count : {1, 3, 256}) {
    const Options options;
    Cases cases(options.scoring);
    for (int i = 0; i < count; ++i) cases.add(random.text(500), random.text(500));
    std::vector<Alignment> alignments(cases.pairs().size());
    Workspace workspace;
    const SmithWaterman kernel(options, cases.pairs(), alignments, workspace);
    EXPECT_GT(testing::with_threads(1, [&] { return execute(kernel).occupancy(); }), 0.9) << count;
  }
}

TEST(SmithWaterman, NoScheduleChangesAnAnswer) {
  Random random(1);
  const Options options{.output = Output::cigar};
  Cases cases(options.scoring);
  cases.add_random(random, 300, 60);
  cases.add_random(random, 5, 400);
  const std::vector<Alignment> expected = by_reference(cases.pairs(), options);
  for (Schedule schedule : testing::every_schedule()) {
    schedule.variant_from = {{2000, "per_vector"}};
    testing::with_threads(3, [&] { expect_equal(cases.pairs(), options, schedule, expected); });
  }
}

TEST(SmithWaterman, ScoresAtTheEdgesOfEachLaneWidthAreExact) {
  const auto expect_lengths_score = [](int match, int least, int most) {
    const Scoring scoring = Scoring::dna(match);
    Cases cases(scoring);
    Random random(2);
    for (int length = least; length <= most; ++length) {
      const std::string bases = random.text(length);
      cases.add(bases, bases);
    }
    for (const Output output : {Output::score, Output::cigar}) {
      for (const char* variant : {"per_lane", "per_vector"}) {
        int length = least;
        for (const Alignment& found :
             align(cases.pairs(), {.scoring = scoring, .output = output}, {.variant = variant})) {
          EXPECT_EQ(found.score, match * length++);
        }
      }
    }
  };
  testing::on_every_target([&] {
    expect_lengths_score(1, 240, 260);
    expect_lengths_score(85, 769, 773);  // 85 * 771 = 65535
  });
}

TEST(SmithWaterman, BinningAndCompactionRaiseOccupancyOnSkewedPairs) {
  Random random(3);
  const Options options;
  Cases cases(options.scoring);
  for (int i = 0; i < 4000; ++i) cases.add(random.text(40), random.text(i % 8 == 0 ? 400 : 40));
  const auto occupancy = [&](const Binning& binning, const Compaction& compaction) {
    std::vector<Alignment> alignments(cases.pairs().size());
    Workspace workspace;
    const SmithWaterman kernel(options, cases.pairs(), alignments, workspace);
    // Each share ends on partial vectors, so more threads would lower the figures.
    return testing::with_threads(1, [&] {
      return execute(kernel, {.binning = binning, .compaction = compaction}).occupancy();
    });
  };
  EXPECT_LT(occupancy(binning::None{}, compaction::None{}), 0.25);
  EXPECT_GT(occupancy(binning::None{}, compaction::Refill{}), 0.85);
  EXPECT_GT(occupancy(binning::Sorted{}, compaction::None{}), 0.85);
}

}  // namespace
}  // namespace weft::sw
