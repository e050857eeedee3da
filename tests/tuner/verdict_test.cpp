#include "tuner/store/verdict.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "support/scratch.hpp"
#include "tuner/explore/noise.hpp"
#include "tuner/report/page.hpp"
#include "tuner/store/tabulate.hpp"

namespace weft::tuner {
namespace {

using ::testing::HasSubstr;

/// Runs points whose cost is their setting `m.cost`, times log-normal noise. The noise falls as a
/// sample gets longer.
class SimulatedMachine final : public Executor {
 public:
  SimulatedMachine(double noise, unsigned seed) : noise_(noise), random_(seed) {}

  std::vector<Trial> supervise(std::span<const Settings> /*points*/, double /*extra_seconds*/,
                               const Work& work) override {
    return work();
  }

  std::unique_ptr<Sampler> start(const Settings& point) override {
    return std::make_unique<Simulated>(*this, point);
  }

 private:
  struct Simulated final : Sampler {
    Simulated(SimulatedMachine& owner, Settings point)
        : machine(owner), trial{.settings = std::move(point), .seconds = 1e-4} {}

    double sample(double seconds) override {
      const double noise = machine.noise_ * std::sqrt(TrialRunner::kMinSampleSeconds / seconds);
      return trial.cost = trial.samples.emplace_back(
                 std::stod(trial.settings.at("m.cost")) *
                 std::exp(noise * std::normal_distribution()(machine.random_)));
    }

    Trial finish() override { return trial; }

    SimulatedMachine& machine;
    Trial trial;
  };

  double noise_;
  std::mt19937 random_;
};

Settings costing(double cost, int copy = 0) {
  return {{"m.cost", fmt::to_string(cost)}, {"m.copy", std::to_string(copy)}};
}

/// The finals of a baseline that costs 1, one point that costs `cost`, and seven more that cost 1.
std::vector<Trial> simulated_finals(double cost, double noise, unsigned seed, int max_rounds) {
  SimulatedMachine machine(noise, seed);
  TrialRunner runner(machine, {.seed = seed, .sample_seconds = TrialRunner::kMinSampleSeconds});
  std::vector<Settings> challengers{costing(cost, 1)};
  for (int copy = 2; copy <= 8; ++copy) challengers.push_back(costing(1, copy));
  return run_finals(runner, {costing(1), 1}, challengers, {0, 0, HUGE_VAL, max_rounds});
}

TEST(Finals, ConfirmAPlantedGainAndNoOtherUnderHeavyNoise) {
  int false_claims = 0;
  int found = 0;
  for (unsigned seed = 0; seed < 100; ++seed) {
    false_claims += Verdict::of(simulated_finals(1, 0.2, seed, 240)).winner().ratio.is_a_gain();
    found += Verdict::of(simulated_finals(1 / 1.2, 0.2, seed, 240)).winner().trial.settings ==
             costing(1 / 1.2, 1);
  }
  EXPECT_LE(false_claims, 1);
  EXPECT_GE(found, 95);
}

TEST(Finals, SayWhenNoiseHidesTheResultAndNameTheFlagsThatHelp) {
  const TuningResult quiet{Verdict::of(simulated_finals(1, 0.001, 1, 240))};
  EXPECT_EQ(quiet.winner().trial.samples.size(), 15);
  EXPECT_EQ(noise_advice({&quiet, 1}, {}), "");
  const TuningResult noisy{Verdict::of(simulated_finals(1, 0.5, 1, 30))};
  EXPECT_THAT(noisy.text(), HasSubstr("noise may hide up to"));
  EXPECT_THAT(
      noise_advice({&noisy, 1}, {}),
      ::testing::AllOf(HasSubstr("Noise hides the result."), HasSubstr("--objective cpu_time"),
                       HasSubstr("--finals-time"), HasSubstr("--sample-time")));
}

TEST(TrialRunner, LengthensItsSamplesUntilTheyOutlastTheNoise) {
  const auto chosen_under = [](double noise) {
    SimulatedMachine machine(noise, 1);
    TrialRunner runner(machine, {});
    runner.run_trial(costing(2), Baseline{costing(1), 1}, 1);
    return runner.sample_seconds();
  };
  EXPECT_EQ(chosen_under(0.01), TrialRunner::kMinSampleSeconds);
  EXPECT_GT(chosen_under(0.1), TrialRunner::kMinSampleSeconds);
  EXPECT_EQ(chosen_under(2), TrialRunner::kMaxSampleSeconds);
}

class Verdicts : public ::testing::Test {
 protected:
  testing::Scratch folder;
  Store store = Store::open_or_create(folder.path("s.db"));
  std::int64_t id = store.enrol({.setup = {"d"}, .input = "input"});

  Verdicts() { add_to_search(costing(1), 1); }

  void add_to_search(const Settings& point, double cost) {
    store.add(id, std::vector{Trial{.settings = point, .cost = cost, .samples = {cost}}});
  }

  Table table() const { return *tabulate(store.studies(), line_of(costing(1))); }
};

TEST_F(Verdicts, ALuckyTrialOrFinalistIsNoWinnerAnywhere) {
  add_to_search(costing(1, 99), 0.6);
  EXPECT_FALSE(tabulate(store.studies(), line_of(costing(1))));
  EXPECT_THAT(report_of(store.studies()), HasSubstr("has had no finals"));

  const std::vector<Trial> finals = simulated_finals(1, 0.3, 1, 15);
  ASSERT_LT(std::ranges::min(finals, {}, &Trial::cost).cost, 0.95);
  store.add(id, finals);
  EXPECT_THAT(table().designs, ::testing::ElementsAre(line_of(costing(1))));
  const std::string page = report_of(store.studies());
  EXPECT_THAT(page, HasSubstr("<td>No gain is confirmed"));
  EXPECT_THAT(page, HasSubstr("to use, at 1 s: <code>m.copy=0 m.cost=1<"));
}

TEST_F(Verdicts, TheTableAndTheReportGiveTheGainOfTheFinals) {
  add_to_search(costing(0.8, 1), 0.5);
  store.add(id, simulated_finals(0.8, 1e-4, 1, 15));
  EXPECT_THAT(table().rows.at(0).times,
              ::testing::ElementsAre(1, ::testing::DoubleNear(0.8, 1e-3)));
  EXPECT_THAT(report_of(store.studies()), HasSubstr("The winner gains 1.25x"));
}

TEST_F(Verdicts, TheLatestFinalsDecideAndAPointThatFailsLaterLosesItsWin) {
  store.add(id, simulated_finals(0.8, 1e-4, 1, 15));
  store.add(id, simulated_finals(0.5, 1e-4, 1, 15));
  EXPECT_THAT(verdict_text(store.studies().at(0)), HasSubstr("gains 2.00x"));
  store.add(id, std::vector{Trial{.settings = costing(0.5, 1), .outcome = Outcome::wrong}});
  EXPECT_THAT(verdict_text(store.studies().at(0)), HasSubstr("No gain"));
}

TEST_F(Verdicts, ARunningProgramsRivalNeedsFourWins) {
  const auto online = [](double cost, std::size_t samples) {
    return Trial{.settings = costing(cost),
                 .phase = Phase::online,
                 .cost = cost,
                 .samples = std::vector(samples, cost)};
  };
  store.add(id, std::vector{online(1, 1), online(0.5, 3), online(0.8, 4)});
  EXPECT_THAT(table().designs, ::testing::ElementsAre(line_of(costing(1)), line_of(costing(0.8))));
}

TEST_F(Verdicts, AreReadFromTheFinalsOfAReleasedStore) {
  std::filesystem::copy_file(WEFT_SOURCE_DIR "/tests/released/0.1.0/trials.db", folder.path("old"));
  const std::vector<Study> studies = Store::open(folder.path("old"))->studies();
  ASSERT_EQ(studies.size(), 2);
  for (const Study& study : studies) {
    const std::vector<Verdict> verdicts = verdicts_of(study);
    ASSERT_EQ(verdicts.size(), 1);
    EXPECT_EQ(verdicts[0].finalists.size(), 6);
    EXPECT_EQ(verdicts[0].baseline, study.trials.front().settings);
  }
}

}  // namespace
}  // namespace weft::tuner
