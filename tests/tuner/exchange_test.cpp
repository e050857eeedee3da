#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <weft/core/csv.hpp>
#include <weft/kernels/stock.hpp>
#include <weft_designs/load.hpp>

#include "support/refuses.hpp"
#include "support/shell.hpp"
#include "tuner/exchange/design_file.hpp"
#include "tuner/exchange/library.hpp"
#include "tuner/exchange/recorded.hpp"
#include "tuner/predict/assess.hpp"

namespace weft::tuner {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr std::string_view kOpenCache = R"({"device_name": "=GPU<script>", "kernel_name": "k\"NaN",
"tune_params_keys": ["x", "mode", "on"], "tune_params": {"x": [1, 2, 3, 4.5]}, "cache": {
"a": {"x": 1, "mode": "<b>", "on": true, "time": 2.0, "times": [1.5, 2.5], "GB/s": Infinity},
"b": {"x": 2, "mode": "7", "on": true, "time": "CompilationFailedConfig", "GB/s": NaN},
"c": {"x": 3, "mode": [1, 2], "on": true, "time": 1e20, "GB/s": -Infinity},
"d": {"x": 4.5, "mode": "=1+1", "on": true, "time": 0.5})";

class Exchange : public ::testing::Test {
 protected:
  testing::Scratch folder;
  std::string cache = folder.write("a.json", std::string(kOpenCache) + "}}");

  std::string out(const std::string& script) const {
    const testing::Finished finished = shell(folder, "set -e;" + script);
    EXPECT_EQ(finished.status, 0) << finished.err;
    return finished.out;
  }
};

TEST_F(Exchange, ReadsACacheHoweverItsRunEnded) {
  for (const char* end : {"}}", "", ",\n", ",\n\"e\": {\"x\": 5, \"mo"}) {
    const Recorded recorded = Recorded::read(folder.write("b.json", std::string(kOpenCache) + end));
    EXPECT_EQ(recorded.kernel, "k\"NaN");
    ASSERT_EQ(recorded.entries.size(), 4);
    EXPECT_THAT(recorded.entries[0].samples, ::testing::ElementsAre(0.0015, 0.0025));
    EXPECT_EQ(recorded.entries[1].outcome, Outcome::uncompiled);
    EXPECT_EQ(recorded.entries[2].cost, kFailed);
    EXPECT_EQ(recorded.entries[3].seconds, 0.0005);
  }
}

TEST_F(Exchange, ReadsT4AsItIsReallyWritten) {
  const Recorded recorded = Recorded::read(folder.write("b.json", R"({"results": [
    {"configuration": {"x": 1}, "times": {"compilation": 9, "runtimes": [1, 3]}, "invalidity": "correct"},
    {"configuration": {"x": 2}, "invalidity": "runtime", "correctness": 0,
     "measurements": [{"name": "time", "value": "RuntimeFailedConfig"}]},
    {"configuration": {"x": 3}, "correctness": 0, "measurements": [{"name": "time", "value": 1}]}],
    "metadata": {"timeunit": "seconds"}})"));
  EXPECT_EQ(recorded.entries.at(0).seconds, 2);
  EXPECT_EQ(recorded.entries.at(1).outcome, Outcome::crashed);
  EXPECT_EQ(recorded.entries.at(2).outcome, Outcome::wrong);
}

/// A cache in which x=1 takes the least time, x=2 the least energy, and x=3 has the highest rate.
std::string cache_tuned_for(const std::string& objective, bool named_last = false) {
  const std::string named = fmt::format(R"("objective": "{}")", objective);
  const std::string entries = R"("cache": {
      "1": {"x": 1, "time": 1, "nvml_energy": 9, "GFLOP/s": 10, "merit": 5, "gap": 0},
      "2": {"x": 2, "time": 2, "nvml_energy": 3, "GFLOP/s": 20, "merit": 4, "gap": 1},
      "3": {"x": 3, "time": 3, "nvml_energy": 6, "GFLOP/s": 40, "merit": 8, "gap": 2},
      "4": {"x": 4, "nvml_energy": "CompilationFailedConfig", "GFLOP/s": -1.7e308}})";
  return fmt::format(R"({{"tune_params_keys": ["x"], {}, {}}})", named_last ? entries : named,
                     named_last ? named : entries);
}

TEST_F(Exchange, KeepsTheObjectiveAndItsDirection) {
  const auto best_in = [&](const std::string& text, const ObjectiveChoice& choice = {}) {
    const Study study = Recorded::read(folder.write("b.json", text), choice).as_study();
    const Trial best = study.standings().front();
    EXPECT_FALSE(study.trials.back().succeeded());
    return fmt::format("{}: x={} at {}", name_of(study.setup.objective), best.settings.at("x"),
                       cost_text(best.cost, study.setup.objective));
  };
  EXPECT_EQ(best_in(cache_tuned_for("time")), "time: x=1 at 1 ms");
  EXPECT_EQ(best_in(cache_tuned_for("nvml_energy")), "nvml_energy: x=2 at 3");
  EXPECT_EQ(best_in(cache_tuned_for("nvml_energy", true)), "nvml_energy: x=2 at 3");
  EXPECT_EQ(best_in(cache_tuned_for("merit"), {.maximised = false}), "merit: x=2 at 4");
  EXPECT_EQ(best_in(cache_tuned_for("merit"), {"time"}), "time: x=1 at 1 ms");
  EXPECT_EQ(best_in(cache_tuned_for("GFLOP/s")), "GFLOP/s (maximised): x=3 at 40");
  EXPECT_EQ(best_in(out("tuner import b.json >log; tuner export --format t4 -o -")),
            "GFLOP/s (maximised): x=3 at 40");
  for (const auto& [objective, words] :
       {std::pair("merit", "give --maximise or --minimise"),
        std::pair("gap", "needs values above 0"), std::pair("power", "no entry has a value")})
    EXPECT_TRUE(testing::refuses([&] { best_in(cache_tuned_for(objective)); }, words));
}

TEST_F(Exchange, NamesTheCauseOfABadFile) {
  const auto refused = [&](const std::string& text, const char* words) {
    return testing::refuses([&] { Recorded::read(folder.write("b.json", text)); }, words);
  };
  EXPECT_TRUE(refused("", "b.json: bad JSON"));
  EXPECT_TRUE(refused("[1]", "neither"));
  EXPECT_TRUE(refused(R"({"results": []})", "no trials"));
  EXPECT_TRUE(refused(R"({"results": [{}]})", "result 1 has no configuration"));
  EXPECT_TRUE(refused(std::string(1000, '['), "nests"));
  EXPECT_TRUE(refused(out("gzip -c a.json").substr(0, 90), "cut short"));
}

TEST_F(Exchange, ReplayAndTheStoreKeepEveryPointWithItsTypes) {
  const std::string points = R"({"x": 1, "mode": "<b>", "on": true}
{"x": 2, "mode": "7", "on": true}
{"x": 3, "mode": [1,2], "on": true}
{"x": 4.5, "mode": "=1+1", "on": true}
)";
  EXPECT_EQ(out("gzip -k a.json; tuner replay a.json.gz --budget 9 --seed 1 | sort"), points);
  EXPECT_THAT(out("tuner replay a.json --budget 1 --prior a.json"),
              ::testing::StartsWith("{\"x\": 4.5"));
  EXPECT_THAT(out("tuner import a.json a.json.gz"),
              HasSubstr("4 trials of k\"NaN on =GPU<script>, 2 failed; the store had"));
  out("tuner export -o b.json");
  const Study before = Recorded::read(cache).as_study();
  const Study after = Recorded::read(folder.path("b.json")).as_study();
  EXPECT_EQ(after.setup, before.setup);
  EXPECT_TRUE(std::ranges::equal(before.trials, after.trials, [](const Trial& a, const Trial& b) {
    return a.settings == b.settings && a.outcome == b.outcome && a.cost == b.cost;
  }));
}

TEST_F(Exchange, EscapesNamesInHtmlAndCsv) {
  const std::string page = out("tuner import a.json >/dev/null; tuner report -o -");
  EXPECT_THAT(page, HasSubstr("=GPU&#60;script&#62;"));
  EXPECT_THAT(page, Not(HasSubstr("<script")));
  EXPECT_THAT(page, Not(HasSubstr("=<b>")));
  const auto records = csv::parse(out("tuner export --format csv -o -"));
  EXPECT_EQ(records.size(), 5);
  EXPECT_THAT(records.back().cells, ::testing::IsSupersetOf({"'=GPU<script>", "'=1+1", "k\"NaN"}));
}

TEST_F(Exchange, PredictsFromAnyTable) {
  folder.write("t.csv",
               "n,small one,m,large\n1,1,5,9\n2,1,5,9\n3,1,5,\n800,9,5,1\n900,9,5,1\n999,9,5,1\n");
  folder.write("q.csv", "name,m,n\nx,5,850\ny,5,2.5\n");
  EXPECT_EQ(out("tuner predict --table t.csv --features n,m --query q.csv"), "large\nsmall one\n");
}

TEST_F(Exchange, WritesADesignFileOfJustThePoint) {
  Registry registry;
  add_stock_kernels(registry);
  const designs::Space space = designs::load(folder.write("a.design", R"(design a {
      module m = sort {
        variant = per_lane | per_vector   variant from 64 = per_vector | per_lane
        binning = sorted | geometric(ratio = 1.25 | 2)   method = merge | radix
      }
      input -> m { link = queue(capacity = 16 | 64) } -> output })"),
                                             registry);
  for (const Point& point : space.sample(20, 1)) {
    const std::string text =
        design_file_of(space, settings_at(point, space.axes()), folder.path("b.design"));
    EXPECT_EQ(designs::load(folder.write("b.design", text), registry).design(),
              space.design_at(point));
  }
}

TEST_F(Exchange, ALibraryStartsWithTheDefaultOfANarrowedSpace) {
  Registry registry;
  const std::vector<Port> channels{{"out", "int"}};
  registry.add("step", {.input_type = "int", .channels = channels});
  const designs::Space space = designs::load(folder.write("a.design", R"(design a {
      module m = step  input -> m { link = queue(capacity = 11 | 22 | 33 | 44) } -> output })"),
                                             registry);
  Table table{.rows = {{"input", {{"input.count", 1}}, {1, 2, 3}}}};
  for (const int capacity : {11, 44, 33})
    table.designs.push_back(fmt::format("m.link=queue m.link.capacity={}", capacity));
  const auto exported_without = [&](const std::vector<std::string>& settings) {
    write_library(folder.path("lib"), space.without(settings), table);
    return out(R"(grep -oP '("m", |kFirstMeasured = )\K\d+' lib/a_designs.cpp | xargs)");
  };
  EXPECT_EQ(exported_without({}), "11 44 33 0\n");
  EXPECT_EQ(exported_without({"m.link.capacity=11"}), "22 44 33 1\n");
  EXPECT_EQ(exported_without({"m.link.capacity=11", "m.link.capacity=22"}), "33 44 0\n");
}

TEST(Assess, KeepsEachFamilyAndItsWinnersOutOfItsOwnPrediction) {
  Table table{{"usual", "for large", "for c only"}};
  for (const char* family : {"a", "b", "c"}) {
    const double own = family[0] == 'c' ? 0.5 : 4;
    table.rows.push_back({fmt::format("{} small", family), {{"n", 1}}, {1, 2, own}, {1, 1, 1}});
    table.rows.push_back({fmt::format("{} large", family), {{"n", 100}}, {2, 1, own}, {1, 1, 1}});
  }
  const std::vector<Score> scores = assess(table);
  EXPECT_NEAR(scores.at(0).share, std::pow(0.5, 1.0 / 3), 1e-9);
  EXPECT_LT(scores.at(3).share, scores.at(0).share);
}

}  // namespace
}  // namespace weft::tuner
