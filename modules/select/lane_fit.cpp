#include <weft/select/lane_fit.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include <weft/cpu/plan.hpp>
#include <weft/select/occupancy.hpp>

namespace weft {
namespace {

/// Simulates a run on one thread, in firings of `firing` items.
Counters simulate(std::span<const Shape> shapes, const Schedule& schedule, std::size_t firing,
                  std::size_t lanes) {
  Counters sum;
  for_each_chunk(shapes, firing, [&](std::span<const Shape> some) {
    Plan(some.size(), some, schedule, {}, 1).for_each_bin(0, [&](ItemList items, const Schedule&) {
      sum += simulate_lanes(items, some, schedule.compaction, lanes).counters;
    });
  });
  return sum;
}

double idle_steps(const Counters& counters) {
  return static_cast<double>(counters.total_lane_steps - counters.useful_lane_steps);
}

double log_distance(double a, double b) { return std::abs(std::log(a / b)); }

/// Draws lengths from a gamma distribution. `spread` is their standard deviation over their mean.
std::vector<Shape> random_shapes(std::size_t count, double mean, double spread) {
  std::mt19937 random;
  std::gamma_distribution<double> length(1 / (spread * spread), mean * spread * spread);
  std::vector<Shape> shapes(count);
  for (Shape& shape : shapes)
    shape.length = static_cast<std::uint32_t>(std::clamp(std::round(length(random)), 1.0, 1e9));
  return shapes;
}

}  // namespace

std::size_t fit_lane_bytes(std::span<const Shape> shapes, const Execution& measured,
                           const ModuleCounters& counters) {
  constexpr double kClearly = 0.2;
  if (counters.lanes.useful_lane_steps == 0) return kUsualLaneBytes;
  constexpr std::array<std::size_t, 4> kSizes{kUsualLaneBytes, 2, 8, 1};
  return std::ranges::min(kSizes, {}, [&](std::size_t bytes) {
    const Counters simulated =
        simulate(shapes, measured.schedule, measured.firing, measured.vector_bytes / bytes);
    return log_distance(simulated.occupancy(), counters.lanes.occupancy()) +
           (bytes == kUsualLaneBytes ? 0 : kClearly);
  });
}

std::vector<Shape> fit_shapes(std::size_t count, const Execution& measured,
                              const ModuleCounters& counters) {
  const auto items = static_cast<double>(std::max<std::uint64_t>(counters.lanes.items, 1));
  const auto firings = static_cast<double>(std::max<std::uint64_t>(counters.firings, 1));
  const double mean = std::max(static_cast<double>(counters.lanes.useful_lane_steps) / items, 1.0);

  // Under refill a firing's idle steps do not grow with its size, so many short firings are
  // simulated, to average over how they end.
  constexpr std::size_t kFirings = 32;
  const auto firing = static_cast<std::size_t>(std::clamp(items / firings, 1.0, 256.0));
  const Schedule unbinned{.binning = binning::None{}, .compaction = measured.schedule.compaction};
  const double short_firings = std::holds_alternative<compaction::Refill>(unbinned.compaction)
                                   ? firings
                                   : items / static_cast<double>(firing);
  constexpr std::array kSpreads{0.05, 0.2, 0.35, 0.5, 0.7, 1.0, 1.4};
  const double spread = std::ranges::min(kSpreads, {}, [&](double each) {
    const Counters simulated = simulate(random_shapes(kFirings * firing, mean, each), unbinned,
                                        firing, measured.vector_bytes / kUsualLaneBytes);
    return std::abs(idle_steps(simulated) / kFirings - idle_steps(counters.lanes) / short_firings);
  });
  return random_shapes(count, mean, spread);
}

}  // namespace weft
