#include <fmt/core.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <functional>
#include <map>

#include <weft/strategies/schedule.hpp>

#include "designs/language.hpp"
#include "support/random.hpp"
#include "support/refuses.hpp"

namespace weft::testing {
namespace {

using designs::Point;
using designs::Space;

/// Modules m0, m1 and so on in a row, each with these parameters.
std::string row_of(int modules, const std::string& parameters, const std::string& clauses = "") {
  std::string text = "design d {\n";
  std::string chain = "input";
  for (int i = 0; i < modules; ++i) {
    text += fmt::format("module m{} = tuned {{ {} }}\n", i, parameters);
    chain += fmt::format(" -> m{}", i);
  }
  return fmt::format("{}{} -> output\n{}\n}}", text, chain, clauses);
}

/// A condition on the widths of four modules, as text and as code.
struct Formula {
  std::string text;
  std::function<bool(const Point&)> holds;

  static Formula draw(Random& random, int depth) {
    if (depth > 0) {
      const Formula a = draw(random, random.between(0, depth - 1));
      const Formula b = draw(random, depth - 1);
      switch (random.between(0, 2)) {
        case 0: return {fmt::format("not {}", a.text), [=](const Point& p) { return !a.holds(p); }};
        case 1:
          return {fmt::format("({} and {})", a.text, b.text),
                  [=](const Point& p) { return a.holds(p) && b.holds(p); }};
        default:
          return {fmt::format("({} or {})", a.text, b.text),
                  [=](const Point& p) { return a.holds(p) || b.holds(p); }};
      }
    }
    const int left = random.between(0, 3);
    const int right = random.between(0, 3);
    const bool constant = random.chance(0.5);
    const int relation = random.between(0, 5);
    return {
        fmt::format("m{}.width {} {}", left, std::array{"==", "!=", "<", "<=", ">", ">="}[relation],
                    constant ? std::to_string(right) : fmt::format("m{}.width", right)),
        [=](const Point& p) {
          const int a = p[left];
          const int b = constant ? right : p[right];
          return std::array{a == b, a != b, b > a, a <= b, a > b, a >= b}[relation];
        }};
  }
};

TEST(Space, HoldsJustThePointsThatTryingEachWouldFind) {
  Random random(1);
  for (int round = 0; round < 200; ++round) {
    const Formula first = Formula::draw(random, 2);
    const Formula second = Formula::draw(random, 1);
    const Formula when = Formula::draw(random, 1);
    std::set<Point> expected;
    for (int bits = 0; bits < 256; ++bits) {
      const Point point{bits & 3, bits >> 2 & 3, bits >> 4 & 3, bits >> 6};
      if (first.holds(point) && (!when.holds(point) || second.holds(point))) expected.insert(point);
    }
    const std::string text =
        row_of(4, "width = 0..3",
               fmt::format("require {}\nrequire {} if {}", first.text, second.text, when.text));
    SCOPED_TRACE(text);
    if (expected.empty()) {
      EXPECT_TRUE(refuses([&] { space_of(text); }, "nothing satisfies"));
      continue;
    }
    const Space space = space_of(text);
    const std::vector<Point> all = space.sample(1000, round);
    ASSERT_EQ(space.size(), expected.size());
    EXPECT_EQ(std::set(all.begin(), all.end()), expected);
    EXPECT_EQ(space.default_point(), *expected.begin());
    EXPECT_EQ(space.at(space.index_of(all[0])), all[0]);
    for (const Point& next : space.neighbours(all[0]))
      EXPECT_TRUE(next != all[0] && expected.contains(next));
  }
}

TEST(Space, HasOnlyDistinctPointsThatTheLibraryAcceptsAndSettingsRestore) {
  const Space space = space_of(one_module(R"(
      variant = per_lane | per_vector    variant from 100 = per_vector | per_lane    width = 1 | 2
      binning = none | geometric(ratio = 2 | 3)    balancing = static | stealing(shares = 2 | 4)
      compaction = refill | none | repack(below = 0.5 | 1)    link = queue(capacity = 1 | 2) | fused)"));
  // Three of the four pairs of variants use per_lane, and so have 2 widths and 4 compactions.
  EXPECT_EQ(space.size(), (3 * 2 * 4 + 1) * (2 * 3 * 3 + 1));
  std::set<std::string> seen;
  for (const Point& point : space.sample(1000, 1)) {
    const Design design = space.design_at(point);
    EXPECT_NO_THROW(Schedule::parse(design.modules[0].settings, kernels().at("tuned").variants));
    EXPECT_TRUE(seen.insert(space.settings_at(point)).second);
    EXPECT_EQ(space.design({space.settings_at(point)}), design);
  }
}

TEST(Space, CountsSamplesAndWalksMorePointsThanAWordCanHold) {
  std::string ties;
  for (int i = 0; i < 20; ++i) ties += fmt::format("require m{}.width == m{}.width\n", i, i + 20);
  const Space space = space_of(row_of(40, "width = 1..100", ties));
  EXPECT_EQ(space.size().text(), '1' + std::string(40, '0'));
  const std::vector<Point> points = space.sample(50, 7);
  EXPECT_EQ(std::vector(points.begin(), points.begin() + 5), space.sample(5, 7));
  EXPECT_NE(space.sample(5, 8), space.sample(5, 7));
  for (const Point& point : points) {
    EXPECT_TRUE(std::equal(point.begin(), point.begin() + 20, point.begin() + 20));
    EXPECT_EQ(space.at(space.index_of(point)), point);
  }
  EXPECT_EQ(space.neighbours(space.default_point()).size(), 20);
  EXPECT_TRUE(refuses([&] { space.at(space.size()); }, "no point"));
  EXPECT_TRUE(refuses([&] { space.neighbours(Point(40, 100)); }, "not in the space"));
}

TEST(Space, CountsABillionPointsUnderAComparisonOfLongRanges) {
  EXPECT_EQ(space_of(row_of(3, "width = 1..1000", "require m2.width < m0.width")).size(),
            499'500'000);
}

TEST(Space, SamplesUniformlyHoweverUnevenlyItBranches) {
  const Space space = space_of(one_module("binning = none | geometric(ratio = 2..10)"));
  std::map<Point, int> draws;
  for (int seed = 0; seed < 5000; ++seed) ++draws[space.sample(1, seed)[0]];
  EXPECT_EQ(draws.size(), 10);
  for (const auto& [point, count] : draws) EXPECT_NEAR(count, 500, 90);
}

TEST(Space, MovesToTheNextNumberOrAnyWordAndMendsTheRest) {
  const Space space = space_of(
      one_module("variant = per_lane | per_vector  compaction = refill | none  grain = 4 | 1..9",
                 "require m.grain != 5"));
  std::vector<std::string> moves;
  for (const Point& next : space.neighbours(space.default_point()))
    moves.push_back(space.settings_at(next));
  EXPECT_THAT(moves, ::testing::ElementsAre("m.variant=per_vector m.compaction=none m.grain=4",
                                            "m.variant=per_lane m.compaction=none m.grain=4",
                                            "m.variant=per_lane m.compaction=refill m.grain=3",
                                            "m.variant=per_lane m.compaction=refill m.grain=6"));
}

}  // namespace
}  // namespace weft::testing
