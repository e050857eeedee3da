#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <random>

#include <weft/core/csv.hpp>
#include <weft/kernels/sort/sort.hpp>
#include <weft/kernels/stock.hpp>
#include <weft/pipeline/online_tuner.hpp>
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

TEST(Predictor, AvoidsADesignThatUsuallyWinsButIsSometimesFarSlower) {
  const auto pick = [](double rare_time) {
    Table table{{"risky", "steady"}};
    for (int n = 0; n < 400; ++n)
      table.rows.push_back({"", {{"n", 100 + n}}, {n % 16 == 0 ? rare_time : 1, 1.3}});
    return Predictor(table).forecast({{"n", 600}}).best();
  };
  EXPECT_EQ(pick(2), 0);
  EXPECT_EQ(pick(25), 1) << "although its mean log time is the higher";
}

TEST(Predictor, CountsNearCopiesOfARowAsOneNeighbour) {
  Table table{{"a", "b"}};
  for (int n = 1; n <= 30; ++n) table.rows.push_back({"", {{"n", 1000 * n}}, {1, 2}});
  for (int copy = 0; copy < 200; ++copy)
    table.rows.push_back({"", {{"n", 15'300 + copy / 200.0}}, {1.2, 1}});
  const Forecast forecast = Predictor(table).forecast({{"n", 15'650}});
  EXPECT_EQ(forecast.best(), 0);
  double of_copies = 0;
  for (const auto& [row, distance, weight] : forecast.neighbours)
    of_copies += row >= 30 ? weight : 0;
  EXPECT_GT(of_copies, 0.2);
  EXPECT_LT(of_copies, 0.5);
}

TEST(Predictor, PrefersNeighboursOnWhichTheModelAgrees) {
  // The model has the right sign, but sees only a part of b's loss.
  Table table{{"a", "b"}};
  for (int n = 1; n <= 12; ++n) {
    table.rows.push_back(n % 4 == 0 ? Table::Row{"", {{"n", n}}, {2, 1}, {2, 1}}
                                    : Table::Row{"", {{"n", n}}, {1, 20}, {1, 2}});
  }
  const Predictor predictor(table);
  EXPECT_EQ(predictor.forecast({{"n", 5.5}}, std::vector<double>{2, 1}).best(), 1);
  EXPECT_EQ(predictor.forecast({{"n", 5.5}}, std::vector<double>{1, 2}).best(), 0);
}

TEST(Predictor, LearnsToIgnoreAModelThatTheTableContradicts) {
  Table table{{"a", "b"}};
  for (int n = 1; n <= 12; ++n) table.rows.push_back({"", {{"n", n}}, {1.1, 1}, {1, std::exp(n)}});
  EXPECT_EQ(Predictor(table).forecast({{"n", 13}}, std::vector{1.0, std::exp(13)}).best(), 1);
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

}  // namespace
}  // namespace weft::testing
