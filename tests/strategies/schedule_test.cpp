#include <weft/strategies/schedule.hpp>

#include <gtest/gtest.h>

#include "support/every_design.hpp"
#include "support/refuses.hpp"

namespace weft {
namespace {

Schedule parse(const Settings& settings) {
  const std::vector<Variant> variants{
      {.name = kPerLane, .parameters = {{"prefetch", 0, 256}}},
      {.name = kPerVector,
       .exclusions = {{"compaction", "refill", "no lane ends early"}},
       .parameters = {{"unroll", 1, 4}}}};
  return Schedule::parse(settings, variants);
}

::testing::AssertionResult refuses(const Settings& settings, std::string_view words) {
  return testing::refuses([&] { parse(settings); }, words);
}

TEST(Schedule, NoSettingsGiveTheFirstOfEachAlternate) {
  const Settings expected{{"variant", "per_lane"},
                          {"binning", "sorted"},
                          {"balancing", "stealing"},
                          {"balancing.shares", "8"},
                          {"compaction", "refill"}};
  EXPECT_EQ(parse({}).settings(), expected);
}

TEST(Schedule, EverySettingReachesItsFieldAndComesBack) {
  const Settings settings{{"variant", "per_lane"},
                          {"variant.from_4096", "per_vector"},
                          {"binning", "geometric"},
                          {"binning.ratio", "1.25"},
                          {"balancing", "stealing"},
                          {"balancing.shares", "3"},
                          {"compaction", "repack"},
                          {"compaction.below", "0.3"},
                          {"grain", "1000000000000000"},
                          {"prefetch", "16"},
                          {"unroll", "2"}};
  const Schedule schedule = parse(settings);
  EXPECT_EQ(schedule.variant_from.at(4096), "per_vector");
  EXPECT_EQ(std::get<binning::Geometric>(schedule.binning).ratio, 1.25);
  EXPECT_EQ(std::get<balancing::Stealing>(schedule.balancing).shares, 3);
  EXPECT_EQ(std::get<compaction::Repack>(schedule.compaction).below, 0.3);
  EXPECT_EQ(schedule.value_or({"prefetch", 0, 256}, 0), 16);
  EXPECT_EQ(schedule.value_or({"absent", 0, 9}, 7), 7);
  EXPECT_EQ(schedule.settings(), settings);
}

TEST(Schedule, EveryCombinationSurvivesARoundTrip) {
  for (Schedule schedule : testing::every_schedule()) {
    schedule.variant = kPerLane;
    EXPECT_EQ(parse(schedule.settings()).settings(), schedule.settings());
  }
}

TEST(Schedule, ADefaultThatTheVariantExcludesGivesWayToTheNextAlternate) {
  const Settings settings = parse({{"variant", "per_vector"}}).settings();
  EXPECT_EQ(settings.at("compaction"), "none");
  EXPECT_EQ(parse(settings).settings(), settings);
}

TEST(Schedule, AnExcludedAlternateIsRefusedUnlessAnotherVariantInUseCanFollowIt) {
  Settings settings{{"variant", "per_vector"}, {"compaction", "refill"}};
  EXPECT_TRUE(refuses(settings, "per_vector cannot run with compaction = refill: no lane ends"));
  settings["variant.from_100"] = "per_lane";
  EXPECT_EQ(name_of(parse(settings).compaction), "refill");
}

TEST(Schedule, AnUnknownAlternateIsRefusedWithTheKnownOnes) {
  EXPECT_TRUE(refuses({{"binning", "fine"}}, "it can be sorted, none, geometric, exact, windowed"));
  EXPECT_TRUE(refuses({{"variant", "per_team"}}, "it can be per_lane, per_vector"));
  EXPECT_TRUE(refuses({{"variant.from_9", "per_team"}}, "it can be per_lane, per_vector"));
}

TEST(Schedule, AParameterExistsOnlyUnderItsAlternate) {
  EXPECT_TRUE(refuses({{"binning.ratio", "2"}}, "only under binning = geometric"));
  EXPECT_TRUE(refuses({{"unroll", "2"}}, "only under variant = per_vector"));
  EXPECT_TRUE(testing::refuses([] { Schedule::parse({{"binning", "none"}}, {}); }, "a plain step"));
}

TEST(Schedule, AValueOutsideItsDomainIsRefused) {
  for (const char* value : {"-1", "257", "1.5", "", "8x", " 8", "nan", "inf"}) {
    EXPECT_TRUE(refuses({{"prefetch", value}}, "prefetch must be a whole number from 0 to 256"));
  }
  EXPECT_TRUE(refuses({{"binning", "geometric"}, {"binning.ratio", "1"}}, "from 1.01 to 16"));
  EXPECT_TRUE(refuses({{"grain", "0"}}, "grain must be"));
  EXPECT_TRUE(refuses({{"variant.from_many", "per_vector"}}, "not 'many'"));
}

}  // namespace
}  // namespace weft
