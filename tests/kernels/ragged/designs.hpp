#pragma once

#include <string>
#include <utility>
#include <vector>

#include <weft/select/workloads.hpp>

#include "support/every_design.hpp"

namespace weft::testing {

using Alternates = std::vector<std::pair<std::string, std::vector<std::string>>>;

/// Every combination of the primitives, and every one of binning and balancing, each with the
/// others in turn.
inline std::vector<Schedule> designs_of(const std::vector<Variant>& variants,
                                        const Alternates& primitives) {
  std::vector<Settings> points(1);
  for (const auto& [key, values] : primitives) {
    for (Settings point : std::exchange(points, {})) {
      for (const std::string& value : values) {
        point[key] = value;
        points.push_back(point);
      }
    }
  }
  std::vector<Schedule> strategies = every_schedule();
  std::erase_if(strategies, [](const Schedule& s) { return name_of(s.compaction) != "none"; });
  std::vector<Schedule> designs;
  for (std::size_t i = 0; i < std::max(points.size(), strategies.size()) + 1; ++i) {
    Settings settings = strategies[(i + i / strategies.size()) % strategies.size()].settings();
    settings.merge(Settings(points[i % points.size()]));
    designs.push_back(Schedule::parse(settings, variants));
  }
  return designs;
}

/// Calls `body(schedule, seed)` for each design on each SIMD target, on one thread and on three.
template <class Body>
void on_every_design(const std::vector<Schedule>& designs, Body body) {
  std::uint64_t seed = 0;
  on_every_target([&] {
    for (const Schedule& schedule : designs) {
      SCOPED_TRACE(describe(schedule));
      ++seed;
      with_threads(seed % 3 == 0 ? 1 : 3, [&] { body(schedule, seed); });
      if (::testing::Test::HasFailure()) return;
    }
  });
}

/// Lengths from 0, of the family that the seed picks. One item is about the longest.
inline std::vector<std::size_t> some_lengths(std::size_t count, std::size_t most,
                                             std::uint64_t seed) {
  const Family family = kFamilies[seed / 2 % kFamilies.size()];
  std::vector<std::size_t> lengths =
      Lengths{family, 0, family == Family::uniform ? most / 16 : most}.draw(count, seed);
  lengths[seed % count] = most - seed % 5;
  return lengths;
}

}  // namespace weft::testing
