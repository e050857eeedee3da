#include <gtest/gtest.h>

#include <weft/kernels/smith_waterman/reference.hpp>

#include "align/trial.hpp"
#include "support/every_design.hpp"

namespace gpualign::testing {
namespace {

int true_best(const Trial& trial, const std::string& read) {
  const weft::sw::Options options{.scoring = trial.options.scoring()};
  int best = 0;
  for (const std::string& contig : trial.contigs) {
    const auto target = options.scoring.encode(contig);
    for (const std::string& strand : {read, other_strand(read)}) {
      best =
          std::max(best, align_reference({options.scoring.encode(strand), target}, options).score);
    }
  }
  return best >= trial.options.min_score ? best : 0;
}

TEST(ExhaustiveSearch, FindsTheScoreOfTheScalarRecurrenceUnderAnyScoring) {
  std::uint64_t seed = 0;
  for (const Options& options : {Options{.min_score = 0}, Options{2, 3, {{0, 2}}, {5, 5}, 40}}) {
    Trial trial = awkward_trial(++seed, 10, 24);
    trial.options = options;
    trial.options.exhaustive = true;
    const auto records = trial.run();
    for (std::size_t i = 0; i < records.size(); ++i) {
      EXPECT_EQ(records[i].score(),
                true_best(trial, (i % 2 == 0 ? trial.reads : trial.mates)[i / 2]));
    }
  }
}

TEST(ExhaustiveSearch, FindsTheWidestAlignmentsWhereverItsWindowsAreCut) {
  Random random(3);
  Trial trial{.contigs = {random.text(8200)}, .options = {.exhaustive = true}};
  const std::string& contig = trial.contigs[0];
  for (int begin = 3880; begin < 4120; ++begin) {
    trial.reads.push_back(contig.substr(begin, 50) + contig.substr(begin + 85, 50));
  }
  for (const SamRecord& record : trial.run()) {
    EXPECT_GE(record.score(), 100 - 41) << record.name;
    EXPECT_EQ(record.tags.at("XS"), "0") << record.name;
  }
}

TEST(ExhaustiveSearch, PrefersTheBetterOfTwoLikeTargetsAndThenTheFirst) {
  const std::string read = Random(4).text(80);
  const std::string worse = read.substr(0, 40) + other_strand(read.substr(40, 1)) + read.substr(41);
  Trial trial{.contigs = {worse, other_strand(read), read},
              .reads = {read},
              .options = {.exhaustive = true}};
  EXPECT_EQ(trial.run()[0].place(), "b:1- 80M");
}

TEST(ExhaustiveSearch, KeepsLanesFullForOneLongTargetAndForManyShortOnes) {
  Random random(5);
  for (const int contigs : {1, 500}) {
    Trial trial{.options = {.exhaustive = true}};
    for (int i = 0; i < contigs; ++i)
      trial.contigs.push_back(random.text(random.between(50'000, 150'000) / contigs));
    for (int i = 0; i < 32; ++i) trial.reads.push_back(random.text(60));
    weft::testing::with_threads(1, [&] { return trial.run(); });
    const auto scan =
        std::ranges::find(trial.outcome.report.modules, "scan", &weft::ModuleReport::name);
    EXPECT_GT(scan->counters.lanes.occupancy(), 0.9) << contigs;
  }
}

}  // namespace
}  // namespace gpualign::testing
