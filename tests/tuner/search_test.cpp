#include "tuner/search/search.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <set>

#include <weft/kernels/stock.hpp>
#include <weft_designs/load.hpp>

#include "tuner/explore/effects.hpp"
#include "tuner/explore/live_space.hpp"
#include "tuner/search/listed_space.hpp"
#include "tuner/store/statistics.hpp"

namespace weft::tuner {
namespace {

/// A cost function with one minimum, at a point that the seed picks. One value of the first axis
/// always fails.
struct Bowl {
  Point bottom;

  Bowl(int axes, unsigned seed) {
    std::mt19937 random(seed);
    while (std::ssize(bottom) < axes) bottom.push_back(static_cast<int>(random() % 6));
  }

  double operator()(const Point& point) const {
    if ((point[0] + 6 - bottom[0]) % 6 == 3) return kFailed;
    double cost = 1;
    for (std::size_t i = 0; i < point.size(); ++i)
      cost *= 1 + std::abs(point[i] - bottom[i]) / (2.0 + i);
    return cost;
  }
};

ListedSpace cube(int axes) {
  std::vector<Point> points(static_cast<std::size_t>(std::pow(6, axes)));
  for (std::size_t i = 0; i < points.size(); ++i) {
    for (std::size_t rest = i; std::ssize(points[i]) < axes; rest /= 6)
      points[i].push_back(static_cast<int>(rest % 6));
  }
  return {std::vector<Axis>(axes, {"x", {"1", "2", "3", "4", "5", "6"}, {1, 2, 3, 4, 5, 6}}),
          points};
}

std::vector<Point> run_search(Search& search, const Bowl& bowl, std::size_t budget) {
  std::vector<Point> tried;
  for (auto next = search.ask(); next && tried.size() < budget; next = search.ask()) {
    search.tell({next->point, bowl(next->point)});
    tried.push_back(next->point);
  }
  return tried;
}

double mean_share(Strategy strategy, std::size_t budget, std::optional<unsigned> prior_shift) {
  constexpr unsigned kSeeds = 3;
  const ListedSpace space = cube(4);
  double sum = 0;
  for (unsigned seed = 0; seed < kSeeds; ++seed) {
    const Bowl bowl(4, seed);
    std::vector<Prior> priors;
    if (prior_shift) {
      const Bowl other(4, seed + *prior_shift);
      std::vector<Observation> trials;
      for (const Point& point : space.sample(300, 9)) trials.push_back({point, other(point)});
      priors.push_back(Prior::of_trials(space, trials));
    }
    const auto tried = run_search(*make_search(strategy, space, priors, seed), bowl, budget);
    sum += 1 / bowl(std::ranges::min(tried, {}, bowl));
  }
  return sum / kSeeds;
}

TEST(Search, GuidedBeatsRandom) {
  EXPECT_GT(mean_share(Strategy::guided, 40, {}), 0.9);
  EXPECT_LT(mean_share(Strategy::random, 40, {}), 0.8);
}

TEST(Search, AGoodPriorHelpsAndAWrongOneIsOvercome) {
  EXPECT_GT(mean_share(Strategy::guided, 12, 0), 0.9);
  EXPECT_GT(mean_share(Strategy::guided, 45, 100), 0.9);
}

TEST(Search, TriesEachPointOnceAndThenEnds) {
  const ListedSpace space = cube(2);
  for (const Strategy strategy : {Strategy::guided, Strategy::random}) {
    const auto tried = run_search(*make_search(strategy, space, {}, 1), Bowl(2, 1), 99);
    EXPECT_EQ(tried.size(), 36);
    EXPECT_EQ(std::set(tried.begin(), tried.end()).size(), 36);
    EXPECT_EQ(tried, run_search(*make_search(strategy, space, {}, 1), Bowl(2, 1), 99));
  }
}

TEST(LiveSpace, SamplesEachDesignUnderEachRun) {
  Registry registry;
  add_stock_kernels(registry);
  const LiveSpace space(
      designs::load(WEFT_SOURCE_DIR "/designs/reduce.design", registry, {}, "scan"),
      {.threads = {2, 1}, .targets = {"A", "B", "C"}});
  const std::vector<Point> all = space.sample(1000, 1);
  EXPECT_EQ(std::set(all.begin(), all.end()).size(), 16 * 6);
  EXPECT_TRUE(std::ranges::equal(space.sample(20, 1), std::span(all).first(20)));
  for (const Point& point : all) EXPECT_EQ(space.find(space.candidate_at(point).settings), point);
}

TEST(Effects, AValueIsNotCreditedWithTheEffectOfACorrelatedOne) {
  std::vector<Trial> trials;
  for (int i = 0; i < 200; ++i) {
    const bool slow = i % 2 == 0;
    const bool idle = (i % 10 < 2) != slow;  // no effect, but correlated with `slow`
    trials.push_back({.settings = {{"real", slow ? "slow" : "fast"}, {"idle", idle ? "a" : "b"}},
                      .cost = slow ? 2.0 : 1.0});
  }
  const std::vector<Effect> effects = effects_in(trials);
  EXPECT_EQ(effects.at(0).levels.front().value, "fast");
  EXPECT_NEAR(effects.at(0).spread(), 2, 0.05);
  EXPECT_NEAR(effects.at(1).spread(), 1, 0.02);
}

TEST(Effects, NoiseIsNotTakenForAnEffect) {
  std::mt19937 random(1);
  std::lognormal_distribution<double> noise(0, 0.3);
  std::vector<Trial> trials;
  trials.reserve(32);
  for (int i = 0; i < 32; ++i) {
    trials.push_back({.settings = {{"real", i < 16 ? "a" : "b"}, {"idle", std::to_string(i % 8)}},
                      .cost = (i < 16 ? 1 : 3) * noise(random)});
  }
  const std::vector<Effect> effects = effects_in(trials);
  ASSERT_EQ(effects.size(), 1);
  EXPECT_EQ(effects[0].parameter, "real");
}

TEST(Ratio, FindsAGainAboveTheNoiseAndNoneWithinIt) {
  std::mt19937 random(3);
  const auto gains = [&](double truth, std::size_t pairs) {
    std::cauchy_distribution<double> noise(0, 0.02);
    int found = 0;
    for (int repeat = 0; repeat < 300; ++repeat) {
      std::vector<double> samples(pairs);
      for (double& sample : samples)
        sample = truth * std::exp(std::clamp(noise(random), -3.0, 3.0));
      found += Ratio::of(samples, std::vector<double>(pairs, 1)).is_a_gain() ? 1 : 0;
    }
    return found;
  };
  EXPECT_LE(gains(1, 30), 3);
  EXPECT_GE(gains(0.9, 30), 290);
  EXPECT_EQ(gains(0.5, 6), 0);
}

}  // namespace
}  // namespace weft::tuner
