#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include <weft/search.hpp>

#include "support/refuses.hpp"

namespace weft {
namespace {

std::set<Settings> all_points_of(Tuner tuner) {
  std::set<Settings> points;
  while (const std::optional<Settings> point = tuner.ask())
    EXPECT_TRUE(points.insert(*point).second);
  return points;
}

TEST(AskAndTell, FindsTheBottomOfABowlInAFractionOfItsPoints) {
  Tuner tuner("x = 1..20  y = 1..20  way = slow | fast | broken");
  for (int trial = 0; trial < 80; ++trial) {
    const Settings point = *tuner.ask();
    const double distance = std::hypot(std::stod(point.at("x")) - 13, std::stod(point.at("y")) - 6);
    const double cost = (point.at("way") == "fast" ? 1 : 2) * (10 + distance * distance);
    tuner.tell(point, point.at("way") == "broken" ? Tuner::kFailed : cost);
  }
  EXPECT_EQ(tuner.best()->settings, (Settings{{"x", "13"}, {"y", "6"}, {"way", "fast"}}));
  EXPECT_EQ(tuner.best()->cost, 10);
}

TEST(AskAndTell, StartsAtTheDefaultAndNeverRepeatsAPointThatIsStillBeingMeasured) {
  Tuner tuner("a = 3 | 1..30  prefer a > 4");
  EXPECT_EQ(tuner.ask(), (Settings{{"a", "5"}}));
  for (int a = 11; a <= 20; ++a) tuner.tell({{"a", std::to_string(a)}}, a);
  EXPECT_EQ(all_points_of(std::move(tuner)).size(), 19);
}

TEST(AskAndTell, KeepsToNestingAndClauses) {
  EXPECT_EQ(all_points_of(Tuner("block = 1..3  device = none | gpu(link = 2 | 3)\n"
                                "require block < link  require block == 1 if device == none")),
            (std::set<Settings>{{{"block", "1"}, {"device", "none"}},
                                {{"block", "1"}, {"device", "gpu"}, {"link", "2"}},
                                {{"block", "1"}, {"device", "gpu"}, {"link", "3"}},
                                {{"block", "2"}, {"device", "gpu"}, {"link", "3"}}}));
}

TEST(AskAndTell, KeepsValuesAsTheyAreWritten) {
  std::set<std::string> values;
  for (const Settings& point : all_points_of(Tuner(
           R"(v = 3.10 | 3.1 | -O2 | -march=x86-64 | 4k | "a | b" | "" | -1 | x require v != x)")))
    values.insert(point.at("v"));
  EXPECT_EQ(values, (std::set<std::string>{"3.10", "3.1", "-O2", "-march=x86-64", "4k", "a | b", "",
                                           "-1"}));
  EXPECT_EQ(
      all_points_of(Tuner({{"odd name", {"\"", "'"}}, {"n", {"1", "2"}}}, "require n > 1")),
      (std::set<Settings>{{{"odd name", "\""}, {"n", "2"}}, {{"odd name", "'"}, {"n", "2"}}}));
}

TEST(AskAndTell, NamesEachMistake) {
  for (const auto& [space, words] : std::vector<std::pair<const char*, const char*>>{
           {"", "no parameter"},
           {"tile = 1 2", "space:1:10: expected a parameter"},
           {"tile = 1 | 2  tile = 3", "already given"},
           {"tile = 9..1", "runs upwards"},
           {"way = a | a", "listed twice"},
           {"way = \"a", "a closing quote"},
           {"tile = 1 | 2  require tlie < 2", "did you mean 'tile'?"},
           {"way = push | pull  require way == pul", "did you mean 'pull'?"},
           {"way = push | 2  require way < 2", "words have no order"},
           {"tile = 1 | 2  require tile == big", "tile is a number"},
           {"tile = 1 | 2  require tile > 2", "nothing satisfies"}})
    EXPECT_TRUE(testing::refuses([&] { return Tuner(space); }, words));

  Tuner tuner({{"a", {"1", "2"}}});
  EXPECT_TRUE(testing::refuses([&] { tuner.tell({{"a", "3"}}, 1); }, "not a point"));
  EXPECT_TRUE(testing::refuses([&] { tuner.tell({{"a", "1"}}, std::nan("")); }, "above 0"));
  tuner.tell({{"a", "1"}}, Tuner::kFailed);
  EXPECT_TRUE(testing::refuses([&] { tuner.tell({{"a", "1"}}, 1); }, "already"));
  EXPECT_FALSE(tuner.best());
}

}  // namespace
}  // namespace weft
