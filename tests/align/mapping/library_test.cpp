#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "align/api/sequence_source.hpp"
#include "align/pairing/library_fit.hpp"
#include "align/trial.hpp"
#include "support/every_design.hpp"

namespace gpualign::testing {
namespace {

/// Each test adds pairs of 50-base reads, from one or more libraries.
class LearnedLibrary : public ::testing::Test {
 protected:
  static constexpr std::size_t kLength = 50;

  Random random{1};
  std::string genome = random.text(200'000);
  Trial trial{.contigs = {genome}};

  std::string fragment_of_about(int mean) {
    const int length = mean + random.between(-mean / 10, mean / 10) + random.between(-20, 20);
    return genome.substr(random.between(0, 190'000), length);
  }

  void add_library(int pairs, int mean) {
    for (int i = 0; i < pairs; ++i) trial.add_pair(fragment_of_about(mean), kLength);
  }

  /// The indices of the pairs that are not proper.
  std::vector<std::size_t> improper_pairs() {
    const std::vector<SamRecord> records = parse_sam(trial.sam());
    std::vector<std::size_t> numbers;
    for (std::size_t i = 0; i < records.size(); i += 2)
      if (records[i].mapped() && !records[i].proper()) numbers.push_back(i / 2);
    return numbers;
  }
};

TEST_F(LearnedLibrary, FollowsLibrariesThatComeOneAfterAnother) {
  add_library(4090, 250);
  add_library(5000, 2500);
  add_library(4000, 600);
  EXPECT_TRUE(improper_pairs().empty());
}

TEST_F(LearnedLibrary, HoldsAMinorModeButNotTheLengthsBetweenTwoModes) {
  for (int i = 0; i < 100; ++i) {
    add_library(1, 3000);
    add_library(24, 300);
  }
  trial.add_pair(genome.substr(1000, 1500), kLength);
  EXPECT_EQ(improper_pairs(), std::vector<std::size_t>{2500});
  ASSERT_EQ(trial.outcome.library.modes().size(), 2);
  EXPECT_NEAR(static_cast<double>(trial.outcome.library.modes()[1].mean), 3000, 100);
}

TEST_F(LearnedLibrary, TakesEveryAmpliconOfAPanelInPositionOrder) {
  int begin = 0;
  for (const auto& [length, pairs] :
       {std::pair{200, 3000}, {260, 3000}, {700, 200}, {500, 5}, {1400, 3000}}) {
    begin += 10'000;
    for (int i = 0; i < pairs; ++i)  // with primers that were trimmed unevenly
      trial.add_pair(genome.substr(begin + random.between(0, 20), length - random.between(0, 20)),
                     kLength);
  }
  EXPECT_TRUE(improper_pairs().empty());
}

TEST_F(LearnedLibrary, FindsASmallLibraryLateInTheFile) {
  add_library(25'000, 250);
  add_library(400, 600);
  add_library(2000, 250);
  EXPECT_TRUE(improper_pairs().empty());
}

TEST_F(LearnedLibrary, TakesAMinorModeThatIsWide) {
  for (int i = 0; i < 500; ++i) {
    add_library(2, 300);
    add_library(1, random.between(1500, 4500));
  }
  EXPECT_TRUE(improper_pairs().empty());
}

TEST_F(LearnedLibrary, DoesNotDependOnTheStartOfTheFileMapping) {
  for (int i = 0; i < 9000; ++i) trial.add_pair(std::string(kLength, 'N'), kLength);
  add_library(1000, 1800);
  EXPECT_TRUE(improper_pairs().empty());
}

TEST_F(LearnedLibrary, HasAnyOrientationAndRescuesMatesInIt) {
  for (const auto& [flip_first, flip_second] :
       {std::pair{true, true}, {false, true}, {true, false}}) {
    trial.reads = trial.mates = {};
    for (int i = 0; i < 200; ++i) {
      const std::string fragment = fragment_of_about(2000);
      trial.add_pair(i % 2 == 0 ? fragment : other_strand(fragment), 100);
      if (flip_first) trial.reads[i] = other_strand(trial.reads[i]);
      if (flip_second) trial.mates[i] = other_strand(trial.mates[i]);
    }
    for (std::string* seedless :
         {&trial.reads[0], &trial.reads[1], &trial.mates[2], &trial.mates[3]})
      for (std::size_t i = 2; i < 100; i += 5) (*seedless)[i] = 'N';
    EXPECT_TRUE(std::ranges::all_of(trial.run(), &SamRecord::proper)) << flip_first << flip_second;

    trial.add_pair(genome.substr(1000, 2000), 100);
    EXPECT_FALSE(trial.run().back().proper());
  }
}

TEST_F(LearnedLibrary, LeavesPairsOverDeletionsImproperEvenIfTheyAreMany) {
  std::vector<std::size_t> spanning;
  for (int i = 0; i < 100; ++i) {
    spanning.push_back(trial.reads.size());
    trial.add_pair(genome.substr(20'000 * (1 + i % 5) + 2 * i, random.between(780, 820)), kLength);
    for (int j = 0; j < 5; ++j) {
      const std::string duplicated = fragment_of_about(350);
      for (int copy = 0; copy < 4; ++copy) trial.add_pair(duplicated, kLength);
    }
  }
  EXPECT_EQ(improper_pairs(), spanning);
}

TEST_F(LearnedLibrary, IsTheSameForAnyThreadsBatchSizeAndShards) {
  // With a second copy of half the genome, the library decides many placements and qualities.
  trial.contigs.push_back(random.mutate(genome.substr(0, 100'000), 0.01, 0.01));
  add_library(5000, 300);
  add_library(5000, 1200);
  const std::string whole = weft::testing::with_threads(1, [&] { return trial.sam(); });
  for (const auto& [threads, batch_size] : {std::pair{4, 333}, {2, 9000}}) {
    trial.batch_size = batch_size;
    EXPECT_TRUE(weft::testing::with_threads(threads, [&] { return trial.sam(); }) == whole);
  }
  const auto add_lines = [](const std::string& text, std::set<std::string>& lines) {
    std::istringstream in(text);
    for (std::string line; std::getline(in, line);) lines.insert(line);
  };
  std::set<std::string> of_one_run;
  std::set<std::string> of_shards;
  add_lines(whole, of_one_run);
  for (trial.shard = {0, 3}; trial.shard.index < 3; ++trial.shard.index)
    add_lines(trial.sam(), of_shards);
  EXPECT_TRUE(of_shards == of_one_run);
}

TEST(FitLibrary, IgnoresChimerasAndNeedsTenPairs) {
  Random random(2);
  std::vector<InsertSample> samples;
  const auto add = [&](Orientation orientation, int length) {
    samples.push_back({{orientation, length}, random.between(0, 1'000'000)});
  };
  for (int length = 296; length <= 304; ++length) add(Orientation::inward, length);
  EXPECT_EQ(fit_library(samples).modes()[0].samples, 0);
  for (int i = 0; i < 900; ++i) add(Orientation::inward, random.between(250, 350));
  for (int i = 0; i < 100; ++i) add(static_cast<Orientation>(i % 4), random.between(500, 20'000));

  const Library library = fit_library(samples);
  ASSERT_EQ(library.modes().size(), 1);
  EXPECT_EQ(library.modes()[0].samples, 909);
  EXPECT_NEAR(static_cast<double>(library.modes()[0].mean), 300, 3);
  EXPECT_NEAR(static_cast<double>(library.modes()[0].deviation), 29, 2);
}

TEST(LibraryLearner, MapsTheSamplesOfALargePortionInTwoRunsAndLearnsTheSame) {
  // A read's name is its pair's insert size. The fourth block has many improper pairs.
  constexpr std::size_t kPairs = 5 * kMappingBatch;
  Random random(3);
  std::vector<Sequence> reads(kPairs);
  for (std::size_t i = 0; i < kPairs; ++i) {
    const bool is_far = i / kMappingBatch == 3 && random.chance(0.2);
    reads[i] = {std::to_string(random.between(250, is_far ? 9000 : 350) + i / 400), "A"};
  }
  int runs = 0;
  const MapSample map = [&](const Reads& pairs) {
    ++runs;
    std::vector<std::optional<InsertSample>> inserts(pairs.fragments());
    for (std::size_t i = 0; i < inserts.size(); ++i) {
      const Position length = std::stoi(std::string(pairs.all[2 * i].name));
      inserts[i] = {{Orientation::inward, length}, 7919 * length};
    }
    return inserts;
  };
  const auto means_learned = [&](std::size_t portion_size) {
    SequenceSource source({{"reads", reads}, {"mates", reads}}, {}, 1);
    Feed feed(source, {}, LibraryLearner(false));
    std::vector<std::pair<Position, std::size_t>> means;
    for (Portion portion; feed.next(portion, portion_size);) {
      const Libraries libraries = *portion.libraries(map);
      for (const LibraryBlock& block : libraries.blocks().subspan(1))
        means.emplace_back(block.library.modes()[0].mean, block.library.modes()[0].samples);
    }
    return means;
  };
  const auto all_at_once = means_learned(kPairs);
  EXPECT_EQ(runs, 2);
  EXPECT_EQ(all_at_once.size(), 5);
  EXPECT_EQ(all_at_once, means_learned(kMappingBatch));
}

}  // namespace
}  // namespace gpualign::testing
