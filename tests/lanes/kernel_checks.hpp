// Checks of the kernels in kernels/, which hold on the CPU and on a GPU alike.
#pragma once

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <limits>
#include <string>
#include <vector>

#include <weft/kernels/map_reduce/chain.hpp>
#include <weft/pipeline/graph.hpp>

#include "functions.hpp"
#include "support/random.hpp"
#include "survey.hpp"

namespace weft::testing {

/// Special values, and then random ones at the scales that the functions treat differently.
inline std::vector<std::array<double, 2>> function_arguments(std::size_t count) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  std::vector<double> special{std::nan("")};
  for (const double x :
       {0.0, 0.5, 1.0, 2.0, 3.0, 88.7, 709.7, 1e-42, 1e-310, 3e38, 1e308, kInfinity}) {
    special.insert(special.end(), {x, -x});
  }
  std::vector<std::array<double, 2>> pairs;
  for (const double x : special) {
    for (const double y : special) pairs.push_back({x, y});
  }
  Random random(1);
  const auto draw = [&] {
    const double sign = random.chance(0.3) ? -1 : 1;
    if (random.chance(0.1)) return random.between(1, 600'000) * std::numbers::pi / 2;
    if (random.chance(0.1)) return 1 + sign * std::ldexp(random.unit(), -random.between(1, 50));
    if (random.chance(0.2)) return sign * std::ldexp(random.unit(), random.between(-140, 130));
    return sign * random.unit() * random.pick(std::array{1.0, 2.0, 8.0, 110.0, 760.0, 1e6});
  };
  while (pairs.size() < count) pairs.push_back({draw(), draw()});
  return pairs;
}

inline void expect_the_bits_of_one_lane(const Registry& registry, const Settings& settings,
                                        std::size_t count) {
  Design design{.name = "d", .modules = {{"m", "functions", settings}}};
  Graph<std::array<double, 2>, lane_tests::Results> graph(design.chain({"input", "m", "output"}),
                                                          registry);
  const auto arguments = function_arguments(count);
  const std::span results = graph.run(arguments);
  ASSERT_EQ(results.size(), arguments.size());
  const auto same = [](double a, double b) {
    return std::bit_cast<std::uint64_t>(a) == std::bit_cast<std::uint64_t>(b) ||
           (std::isnan(a) && std::isnan(b));
  };
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const lane_tests::Results expected = compute(lane_tests::Functions{}, arguments[i]);
    ASSERT_TRUE(std::ranges::equal(results[i].floats, expected.floats, same) &&
                std::ranges::equal(results[i].doubles, expected.doubles, same))
        << arguments[i][0] << ", " << arguments[i][1];
  }
}

/// Random trips, with what the kernel Survey must make of them.
class SurveyCase {
 public:
  explicit SurveyCase(std::uint32_t trips) {
    Random random(trips);
    for (int town = 0; town < 40; ++town) {
      atlas_.towns.push_back({static_cast<std::int8_t>(random.between(-128, 127)),
                              random.chance(0.05),
                              static_cast<std::uint16_t>(random.between(0, 65535)),
                              static_cast<float>(random.unit()),
                              random.between(-99, 99) * (1LL << 40),
                              {0, static_cast<float>(town)}});
      atlas_.divisors.push_back(static_cast<std::int16_t>(random.between(-3, 3)));
    }
    atlas_.visits.assign(30, 7);
    atlas_.heights.assign(trips + 1, 5);
    expected_ = atlas_;
    for (std::uint32_t trip = 0; trip < trips; ++trip) {
      std::vector<std::uint8_t> stops(random.between(trip < trips / 2 ? 8 : 0, 20));
      for (std::uint8_t& stop : stops) stop = static_cast<std::uint8_t>(random.between(0, 45));
      std::vector<double> tolls(random.between(0, 20));
      for (double& toll : tolls) toll = random.unit();
      batch_.items.push_back(
          {trip, batch_.keep(stops), batch_.keep(tolls), trip * 0x1'0000'0001ULL});
      follow(batch_.items.back());
    }
  }

  void expect_answers(Registry registry, const Settings& settings) const {
    std::vector<lane_tests::Visit> visits;
    bool fails = false;
    const auto keep = [&](const lane_tests::Visit& visit) {
      if (fails) throw DeviceError("a test");
      visits.push_back(visit);
      return false;
    };
    const auto none = [](const lane_tests::Visit&) { return lane_tests::Summary{}; };
    registry.add("keep", each<lane_tests::Visit>().filter(keep).map(none).entry());
    Design design{.name = "d", .modules = {{"m", "survey", settings}, {"keep", "keep"}}};
    design.chain({"input", "m.summaries", "output"}).chain({"m.visits", "keep", "output"});
    lane_tests::Atlas atlas = atlas_;
    Graph<lane_tests::Trip, lane_tests::Summary> graph(design, registry, &atlas);
    EXPECT_TRUE(std::ranges::equal(graph.run(batch_.items), summaries_));
    EXPECT_TRUE(visits == visits_);
    EXPECT_EQ(atlas.visits, expected_.visits);
    EXPECT_EQ(atlas.heights, expected_.heights);

    if (visits.empty()) return;
    fails = true;  // a batch that fails adds nothing, since a Runner would run it again
    EXPECT_THROW(graph.run(batch_.items), DeviceError);
    EXPECT_EQ(atlas.visits, expected_.visits);
  }

 private:
  void follow(const lane_tests::Trip& trip) {
    const auto at = []<class Array>(const Array& array, std::size_t i) {
      return i < array.size() ? array[i] : typename Array::value_type{};
    };
    lane_tests::Summary summary{};
    std::array<float, 3> recent{};
    int height = 0;
    lanes::Random<lanes::OneLane> random(lanes::Value<std::uint64_t, lanes::OneLane>(trip.seed));
    for (std::size_t i = 0; const std::uint8_t stop : trip.stops) {
      const lane_tests::Town town = at(atlas_.towns, stop);
      height += town.height;
      summary.people = static_cast<std::uint16_t>(summary.people + town.people);
      summary.saw_port |= town.is_port;
      summary.paid += at(trip.tolls, i++);
      summary.noise ^= random.two_words()[1].pack;
      if (stop % 4 < 3) recent[stop % 4] = town.x + town.corner[1];
      if (stop < expected_.visits.size()) ++expected_.visits[stop];
      const std::int64_t divisor = at(atlas_.divisors, stop);
      for (int copy = 0; copy < stop % 4; ++copy) {
        visits_.push_back({trip.number, (divisor == 0 ? 0 : town.wealth / divisor) + copy});
      }
    }
    summary.noise += static_cast<std::uint32_t>(trip.stops.size());
    summary.x = recent[0] - recent[2] + at(recent, trip.stops.size());
    for (int i = 0; i < 8; ++i) {
      summary.first_eight |= std::uint64_t{at(trip.stops, trip.number % 12 + i)} << 8 * i;
    }
    summaries_.push_back(summary);
    expected_.heights[trip.number] = static_cast<std::int8_t>(height);
  }

  lane_tests::Atlas atlas_;
  lane_tests::Atlas expected_;
  TestBatch<lane_tests::Trip> batch_;
  std::vector<lane_tests::Visit> visits_;
  std::vector<lane_tests::Summary> summaries_;
};

}  // namespace weft::testing
