// The examples that are lane kernels, against answers that are found in other ways.
#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "bounce.hpp"
#include "myers.hpp"
#include "solve.hpp"
#include "support/every_design.hpp"
#include "support/lane_examples.hpp"
#include "support/random.hpp"
#include "support/refuses.hpp"
#include "trace.hpp"
#include "transport.hpp"
#include "vote.hpp"

namespace weft::testing {
namespace {

template <class Out, class In>
std::vector<Out> run_example(const std::string& name, const std::vector<In>& items,
                             const std::any& context = {}, const std::string& settings = "") {
  const Registry registry = lane_examples();
  Graph<In, Out> graph(example_space(name, registry).design({settings}), registry, context);
  const std::span outputs = graph.run(items);
  return {outputs.begin(), outputs.end()};
}

TEST(LaneExamples, GiveTheAnswersOfOneLaneAtEveryPoint) {
  expect_examples_agree(lane_examples(), "cpu", 300, 100);
}

TEST(LaneExamples, RefuseATargetThatTheyWereNotCompiledFor) {
  if (simd_targets().size() == 1 || !WEFT_SIMD_IS_NATIVE) GTEST_SKIP() << "they have every target";
  use_simd_target(simd_targets().back());
  EXPECT_TRUE(
      refuses([] { expect_examples_agree(lane_examples(), "cpu", 1, 1); }, "-DWEFT_SIMD=all"));
  use_simd_target(simd_targets().front());
}

std::uint32_t distance_by_matrix(const edit_distance::Pair& pair) {
  std::vector<std::uint32_t> row(pair.text.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : pair.pattern) {
    std::uint32_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::uint32_t cost = letter == std::toupper(pair.text[j - 1]) ? 0 : 1;
      diagonal = std::exchange(row[j], std::min({diagonal + cost, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

TEST(LaneExamples, MyersGivesTheDistanceOfTheWholeMatrix) {
  TestBatch batch = edit_distance::similar_pairs(200, 1);
  Random random(1);
  const auto text = [&](int length, std::string_view letters) {
    const std::string made = random.text(length, letters);
    return batch.keep(std::vector(made.begin(), made.end()));
  };
  for (int i = 0; i < 650; ++i) {
    batch.items.push_back(
        {text(i % 65, "ACGTN"), text(random.between(0, i % 2 == 0 ? 9 : 200), "ACGTNacgt")});
  }
  std::vector<std::uint32_t> expected(batch.items.size());
  std::ranges::transform(batch.items, expected.begin(), distance_by_matrix);
  for (const std::string kernel : {"myers", "myers_unrolled"}) {
    EXPECT_EQ(
        run_example<std::uint32_t>("edit_distance", batch.items, {}, "distance.kernel=" + kernel),
        expected);
  }
  batch.items.push_back({text(65, "A"), {}});
  EXPECT_TRUE(refuses([&] { run_example<std::uint32_t>("edit_distance", batch.items); },
                      "more than 64 letters"));
}

TEST(LaneExamples, TheForestSumsTheVotesOfItsTrees) {
  const TestBatch batch = forest::random_forest(50, 2);
  const std::vector<forest::Node>& nodes = batch.context.nodes;
  for (const forest::Sample sample : batch.items) {
    int sum = 0;
    for (std::uint32_t tree = 0; tree < batch.context.trees; ++tree) {
      forest::Node node = nodes[tree];
      while (node.child != 0)
        node = nodes[node.child + (sample[node.feature] > node.threshold ? 1 : 0)];
      sum += node.vote;
    }
    EXPECT_EQ(compute(forest::Vote{}, sample, batch.context), sum);
  }
}

// The first flight leaves at once with probability 1/2. By Sparre Andersen's theorem, the first two
// stay inside with probability 3/8, for any symmetric distribution of flights.
TEST(LaneExamples, PhotonsLeaveAsARandomWalkDoes) {
  const auto fates = run_example<photons::Fate>("photons", photons::numbered_seeds(40'000, 1));
  EXPECT_NEAR(std::ranges::count(fates, 1U, &photons::Fate::steps), 20'000, 400);
  EXPECT_NEAR(std::ranges::count(fates, 2U, &photons::Fate::steps), 5'000, 300);
}

TEST(LaneExamples, TheHierarchyFindsTheNearestOfAllSpheres) {
  const TestBatch batch = bvh::rays_among_spheres(60, 3);
  for (const bvh::Ray& ray : batch.items) {
    double nearest = HUGE_VAL;
    for (const bvh::Node& node : batch.context) {
      double along = 0;
      double outside = -std::pow((node.high[0] - node.low[0]) / 2, 2);
      for (int axis = 0; axis < 3; ++axis) {
        const double centre = (node.low[axis] + node.high[axis]) / 2.0 - ray.origin[axis];
        along += centre * ray.direction[axis];
        outside += centre * centre;
      }
      const double entry = along - std::sqrt(along * along - outside);
      if (node.child == 0 && entry > 0) nearest = std::min(nearest, entry);
    }
    EXPECT_NEAR(std::min(compute(bvh::Trace{}, ray, batch.context).distance, 9.0F),
                std::min(nearest, 9.0), 1e-3);
  }
}

TEST(LaneExamples, TheSolverFollowsAHarmonicOscillatorAndGivesUpOnNan) {
  const runge_kutta::Solution solution = compute(runge_kutta::Solve{}, {0, {1, 0}});
  EXPECT_NEAR(solution.final[0], std::cos(runge_kutta::kEndTime), 2e-3);
  EXPECT_NEAR(solution.final[1], -std::sin(runge_kutta::kEndTime), 2e-3);
  EXPECT_GT(compute(runge_kutta::Solve{}, {100, {2, 0}}).steps, 5 * solution.steps);
  EXPECT_TRUE(std::isnan(compute(runge_kutta::Solve{}, {NAN, {1, 0}}).final[0]));
}

TEST(LaneExamples, ThePathTracerLosesLightOnlyWhereItIsAbsorbed) {
  TestBatch image = path_tracer::pixels(400, 1);
  const auto lights = [&] {
    return run_example<path_tracer::Light>("path_tracer", image.items, &image.context);
  };
  for (path_tracer::Sphere& sphere : image.context.spheres) sphere.albedo = 1;
  const std::vector<path_tracer::Light> all = lights();
  EXPECT_EQ(all.size(), 400 * image.context.samples);
  EXPECT_GT(all.back().bounces, 3);
  for (path_tracer::Sphere& sphere : image.context.spheres) sphere.albedo = 0;
  EXPECT_EQ(lights().size(), std::ranges::count(all, 0U, &path_tracer::Light::bounces));
}

}  // namespace
}  // namespace weft::testing
