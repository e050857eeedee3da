#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <random>

#include <weft/core/csv.hpp>
#include <weft/kernels/sort/sort.hpp>
#include <weft/kernels/stock.hpp>
#include <weft/pipeline/online_tuner.hpp>
#include <weft/pipeline/testbed.hpp>
#include <weft/select/model.hpp>
#include <weft/select/selector.hpp>
#include <weft/select/tables.hpp>

#include "support/refuses.hpp"
#include "support/scratch.hpp"

namespace weft::testing {
namespace {

TEST(Csv, ReadsWhatSpreadsheetsWrite) {
  const auto records = csv::parse(
      "\xEF\xBB\xBF"
      "a, b\r\n\r\n\"x,\"\"y\"\"\",2\r\n");
  ASSERT_EQ(records.size(), 2);
  EXPECT_THAT(records[0].cells, ::testing::ElementsAre("a", "b"));
  EXPECT_THAT(records[1].cells, ::testing::ElementsAre("x,\"y\"", "2"));
  EXPECT_EQ(csv::cell("=1+1"), "\"'=1+1\"");
}

TEST(Table, AcceptsOtherSeparatorsAndSkipsColumnsOfLabels) {
  for (const char* text : {"N;a;note\n1;2;x\n", "n\tnote\ta\n1\t\t2\n", ",n,a\n0,1,2\n"})
    EXPECT_EQ(Table::parse(text, {"n"}).text(), "input,n,a\nline 2,1,2\n");
}

TEST(Table, NamesTheCauseOfAMistake) {
  const auto parse = [](const char* text) { return [text] { Table::parse(text, {"n"}); }; };
  EXPECT_TRUE(refuses(parse(""), "empty"));
  EXPECT_TRUE(refuses(parse("m,a\n1,2"), "no column 'n'"));
  EXPECT_TRUE(refuses(parse("n,a,a\n1,2,3"), "two columns"));
  EXPECT_TRUE(refuses(parse("n,a\n1,fast\n2,3"), "line 2, column 2"));
  EXPECT_TRUE(refuses(parse("n,a\n1,0"), "above 0"));
  EXPECT_TRUE(refuses(parse("n,a\n1"), "line 2"));
}

TEST(Predictor, LearnsABoundaryThatDependsOnARatioOfFeatures) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> power(0, 1);
  const auto draw = [&] {
    const double rows = std::pow(1e6, power(random));
    Table::Row row{
        "",
        {{"rows", rows}, {"cells", rows * std::pow(64, power(random))}, {"idle", power(random)}}};
    row.times = {8, row.traits["cells"] / rows};
    return row;
  };
  Table table{{"flat", "rising"}};
  while (table.rows.size() < 300) table.rows.push_back(draw());
  const Predictor predictor(table);
  double loss = 0;
  for (int i = 0; i < 200; ++i) {
    const Table::Row row = draw();
    loss += std::log(row.times[predictor.forecast(row.traits).best()] / row.times[row.winner()]);
  }
  EXPECT_LT(std::exp(loss / 200), 1.02);
  EXPECT_EQ(predictor.forecast({{"cells", 3e7}}).best(), 0) << "only long rows give so many";
}

TEST(Predictor, TrustsAMeasurementOfTheSameInput) {
  Table table{{"a", "b"}};
  for (int n = 1; n <= 40; ++n) table.rows.push_back({"", {{"n", n}}, {1, n == 20 ? 0.9 : 3}});
  const Predictor predictor(table);
  EXPECT_EQ(predictor.forecast({{"n", 20}}).best(), 1);
  EXPECT_EQ(predictor.forecast({{"n", 24.5}}).best(), 0);
  EXPECT_FALSE(predictor.covers({{"n", 900}}, predictor.forecast({{"n", 900}})));
}

TEST(Predictor, ExtrapolatesWithTheModelBeyondItsRows) {
  Table table{{"a", "b"}};
  table.rows.push_back({"", {{"n", 1}}, {1, 4}, {1, 2}});
  EXPECT_EQ(Predictor(table).forecast({{"n", 9}}).best(), 0);
  EXPECT_EQ(Predictor(table).forecast({{"n", 9}}, std::vector<double>{3, 1}).best(), 1);
  EXPECT_EQ(Predictor(table).forecast({{"n", 9}}, std::vector<double>{1.5, 1}).best(), 0)
      << "the row shows that the model flatters b twofold";
}

/// Runs the tuner on noisy, drifting costs. Returns the share of batches that it gave to designs
/// other than the leader.
double run_batches(OnlineTuner& tuner, int batches, const std::vector<double>& costs) {
  std::mt19937 random(2);
  std::lognormal_distribution<double> noise(0, 0.02);
  double to_rivals = 0;
  for (int batch = 0; batch < batches; ++batch) {
    to_rivals += tuner.next() == tuner.leader() ? 0 : 1;
    tuner.record(costs[tuner.next()] * noise(random) * (2 + std::sin(batch / 200.0)));
  }
  return to_rivals / batches;
}

TEST(OnlineTuner, FollowsADriftAndSpendsLittleOnRivals) {
  OnlineTuner tuner(0,
                    [](std::size_t leader, std::size_t nth) { return (leader + 1 + nth % 2) % 3; });
  EXPECT_LT(run_batches(tuner, 3000, {1, 1.1, 2}), 0.03);
  EXPECT_EQ(tuner.leader(), 0);
  run_batches(tuner, 3000, {1, 1.1, 0.8});
  EXPECT_EQ(tuner.leader(), 2);
}

TEST(Selector, PrefersTheUsersTableWhereThatKnowsTheInput) {
  const Scratch folder;
  const std::filesystem::path table = table_beside(folder.path("s.db"), "mine");
  create_directories(table.parent_path());
  const auto choose = [&](const std::string& text, Features features) {
    folder.write(table.native(), text);
    setenv("WEFT_STORE", folder.path("s.db").c_str(), 1);
    Registry registry;
    add_stock_kernels(registry);
    return Selector("mine", registry.at("sort").variants, sort::default_schedule())
        .choose(features)
        .settings();
  };
  const std::string text =
      "input.count,mine.binning=none,mine.binning=exact "
      "mine.link=queue,mine.device=gpu\n100,3,2,1\n";
  EXPECT_EQ(choose(text, {.count = 90}).at("binning"), "exact");
  EXPECT_EQ(choose(text, {.count = 90, .gpu = true}).at("device"), "gpu");
  EXPECT_EQ(choose(text, {.count = 1e6}), sort::default_schedule().settings());
  EXPECT_EQ(choose("input.count,mine.binning=odd\n100,3\n", {.count = 90}),
            sort::default_schedule().settings());
}

TEST(Model, SeesWhatStrategiesDoToLanesAndThreads) {
  Registry registry;
  add_stock_kernels(registry);
  const Machine machine{1e9, 1e12, 1e-10, 1e-9, 1e-8};
  const auto gain = [&](const char* kernel, std::uint64_t seed, std::size_t threads,
                        const char* slow, const char* fast) {
    Design design{"d", {{"m", kernel}}};
    design.chain({kInput, "m", kOutput}).set("m.link.capacity=65536");
    const Testbed testbed(design, registry, 512, seed);
    const Workload workload{[&](const Design& point, const Registry& kernels) {
      return testbed.harness(point, kernels);
    }};
    const Model model(machine, workload, design, registry);
    return model.seconds(Design(design).set(slow), threads, 64) /
           model.seconds(Design(design).set(fast), threads, 64);
  };
  EXPECT_GT(gain("escape_time", 1, 1, "m.compaction=none", "m.compaction=refill"), 1.5);
  EXPECT_GT(gain("fft", 0, 1, "m.binning=none", "m.binning=sorted"), 1.2);
  EXPECT_GT(gain("gemm", 11, 8, "m.balancing=static", "m.balancing=merge_path"), 1.2);
}

}  // namespace
}  // namespace weft::testing
