#include <gtest/gtest.h>

#include "align/mapping/design_space.hpp"
#include "align/trial.hpp"
#include "support/every_design.hpp"

namespace gpualign::testing {
namespace {

TEST(Records, AreTrueToTheirReadsUnderAnyScoring) {
  std::uint64_t seed = 0;
  for (const Options& options :
       {Options{}, Options{2, 8, {{12, 2}}, {}, 0}, Options{1, 1, {{0, 1}}, {100, 100}, 20},
        Options{1, 4, {{3, 2}, {8, 1}}, {9, 2}}, Options{60, 60, {{60, 60}}, {1000, 1000}, 1000}}) {
    Trial trial = awkward_trial(++seed, 300);
    trial.options = options;
    EXPECT_GT(std::ranges::count_if(trial.run(), &SamRecord::mapped), 300);
  }
}

TEST(Records, AreTheSameForAnyThreadsBatchSizeAndSimdTarget) {
  Trial trial = awkward_trial(10, 2500);
  const std::string expected = weft::testing::with_threads(1, [&] { return trial.sam(); });
  for (const auto& [threads, batch_size] : {std::pair{2, 1}, {5, 37}}) {
    trial.batch_size = batch_size;
    EXPECT_TRUE(weft::testing::with_threads(threads, [&] { return trial.sam(); }) == expected);
  }
  trial.batch_size.reset();
  weft::testing::on_every_target([&] { EXPECT_TRUE(trial.sam() == expected); });
}

TEST(Records, AreTheSameAtEveryPointOfTheShippedDesigns) {
  for (const bool exhaustive : {false, true}) {
    Trial trial = exhaustive ? awkward_trial(14, 6, 6) : awkward_trial(15, 60, 30);
    trial.options.exhaustive = exhaustive;
    const std::string expected = trial.sam();
    const weft::designs::Space space = load_design_space({}, {}, exhaustive).space;
    for (const auto& point : space.sample(25, 1)) {
      trial.settings = {space.settings_at(point)};
      ASSERT_TRUE(trial.sam() == expected) << trial.settings[0];
      EXPECT_EQ(trial.outcome.design, space.design_at(point));
    }
  }
}

TEST(Records, AreTheSameUnderAnyLinksAndStrategies) {
  Random random(11);
  for (const bool exhaustive : {false, true}) {
    Trial trial = exhaustive ? awkward_trial(12, 12, 9) : awkward_trial(13, 150);
    trial.options.exhaustive = exhaustive;
    const std::string expected = trial.sam();
    const weft::Report report = trial.outcome.report;
    const weft::Registry kernels = load_design_space({}, {}, exhaustive).kernels;
    for (int round = 0; round < 8; ++round) {
      trial.settings.clear();
      for (const weft::ModuleReport& module : report.modules) {
        const weft::Variant& variant = kernels.at(module.kernel).variants.front();
        const auto set = [&](std::string_view key, std::vector<std::string> values) {
          for (const weft::Exclusion& excluded : variant.exclusions) {
            if (excluded.parameter == key) std::erase(values, excluded.value);
          }
          trial.settings.push_back(fmt::format("{}.{}={}", module.name, key, random.pick(values)));
        };
        set("compaction", {"none", "refill", "repack"});
        if (random.chance(0.3)) {
          set("link", {"fused"});
          continue;
        }
        set("link.capacity", {"1", "7", "100", "5000"});
        set("binning", {"none", "sorted", "geometric", "exact"});
        set("balancing", {"static", "equal_cost", "stealing", "merge_path"});
        set("grain", {"1", "100000"});
      }
      ASSERT_TRUE(trial.sam() == expected) << fmt::to_string(fmt::join(trial.settings, " "));
    }
  }
}

}  // namespace
}  // namespace gpualign::testing
