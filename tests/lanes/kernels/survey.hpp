// Uses all that a kernel can say at once: numbers of every width in one state, two ragged inputs,
// an array in each lane, random numbers, a context of several arrays, scatter, two channels, and
// parameters of both kinds. kernel_checks.hpp has the same in plain code.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <weft/lanes.hpp>

namespace lane_tests {

struct Trip {
  std::uint32_t number;
  std::span<const std::uint8_t> stops;
  std::span<const double> tolls;
  std::uint64_t seed;
};

struct Town {
  std::int8_t height;
  bool is_port;
  std::uint16_t people;
  float x;
  std::int64_t wealth;
  std::array<float, 2> corner;
};

struct Atlas {
  std::vector<Town> towns;
  std::vector<std::int16_t> divisors;
  std::vector<std::uint32_t> visits;  ///< of each town
  std::vector<std::int8_t> heights;   ///< of each trip's end
};

struct Visit {
  std::uint32_t trip;
  std::int64_t wealth;
  bool operator==(const Visit&) const = default;
};

struct Summary {
  std::uint16_t people;
  bool saw_port;
  float x;
  double paid;
  std::uint64_t first_eight;
  std::uint32_t noise;
  bool operator==(const Summary&) const = default;
};

struct Survey
    : weft::LaneKernel<Trip, weft::Channel<Visit, "visits">, weft::Channel<Summary, "summaries">> {
  static constexpr weft::Parameter kWidths{"vectors", {1, 2}};
  int unroll = 1;
  constexpr void parameters(auto visit) {
    visit(kWidths);
    visit({"unroll", 1, 9}, unroll);
  }

  using Context = Atlas;
  weft::SharedArray<Town> towns;
  weft::SharedArray<std::int16_t> divisors;
  weft::SumArray<std::uint32_t> visits;
  weft::ScatterArray<std::int8_t> heights;
  void bind(Atlas& atlas, auto& memory) {
    towns = memory.resident(atlas.towns);
    divisors = memory.read(atlas.divisors);
    visits = memory.sums(atlas.visits);
    heights = memory.update(atlas.heights);
  }

  template <class L> struct State {
    weft::InLanes<L, Trip> trip;
    L::Random random;
    L::U32 next = 0, noise = 0;
    L::I8 height = 0;
    L::U16 people = 0;
    L::Mask saw_port = false;
    L::F64 paid = 0;
    weft::LaneArray<L, float, 3> recent;
  };

  template <class L> constexpr State<L> start(auto trip) const { return {trip, std::get<3>(trip)}; }

  template <class L> constexpr auto step(State<L>& s, auto live) const {
    const auto& [number, stops, tolls, seed] = s.trip;
    for (int i = 0; i < unroll && any(live & (s.next < stops.size())); ++i) {
      const auto moves = s.next < stops.size();
      const auto stop = stops[s.next];
      const auto [height, is_port, people, x, wealth, corner] = towns[stop];
      s.height += select(moves, height, 0);
      s.people += select(moves, people, 0);
      s.saw_port |= moves && is_port;
      s.paid += select(moves, tolls[s.next], 0);
      s.noise ^= select(moves, s.random.two_words(moves)[1], 0);
      s.recent.set(stop % 4, x + corner[1], moves);
      scatter_add(live & moves, visits, stop, 1);
      for (int copy = 0; copy < 3; ++copy) {
        emit<"visits">(live & (moves && copy < stop % 4), number,
                       wealth / convert<std::int64_t>(divisors[stop]) + copy);
      }
      s.next += convert<std::uint32_t>(moves);
    }
    return s.next == stops.size();
  }

  template <class L> constexpr void finish(const State<L>& s, auto live) const {
    const auto& [number, stops, tolls, seed] = s.trip;
    scatter(live, heights, number, s.height);
    emit<"summaries">(live, s.people, s.saw_port, s.recent[0] - s.recent[2] + s.recent[s.next],
                      s.paid, stops.eight_from(number % 12), s.noise + s.random.draws());
  }
};

}  // namespace lane_tests
