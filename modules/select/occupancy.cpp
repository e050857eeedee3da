#include <weft/select/occupancy.hpp>

#include <algorithm>
#include <array>
#include <limits>

namespace weft {
namespace {

/// A LaneSet that only counts lane steps. Each `step` skips ahead to when the next item finishes.
template <std::size_t kCount>
class CountingLanes {
 public:
  static constexpr std::size_t kLanes = kCount;

  CountingLanes(ItemList items, std::span<const Shape> shapes) : rest_(items), shapes_(shapes) {}

  bool waiting() const { return !rest_.empty(); }

  LaneMask fill(LaneMask free) {
    LaneMask filled = 0;
    for_each_lane(free, [&](std::size_t lane) {
      if (rest_.empty()) return;
      left_[lane] = shapes_[rest_.front()];
      counters.useful_lane_steps += left_[lane].cost();
      rest_ = rest_.subspan(1);
      filled |= LaneMask{1} << lane;
    });
    return filled;
  }

  LaneMask step(LaneMask live) {
    Shape leap{std::numeric_limits<std::uint32_t>::max(), 0};
    for_each_lane(live, [&](std::size_t lane) {
      leap = {std::min(leap.length, left_[lane].length), std::max(leap.width, left_[lane].width)};
    });
    ++stops;
    counters.total_lane_steps += leap.cost() * kLanes;
    LaneMask finished = 0;
    for_each_lane(live, [&](std::size_t lane) {
      left_[lane].length -= leap.length;
      finished |= LaneMask{left_[lane].length == 0} << lane;
    });
    return finished;
  }

  Counters counters;
  std::size_t stops = 0;

 private:
  ItemList rest_;
  std::span<const Shape> shapes_;
  std::array<Shape, kLanes> left_;
};

template <std::size_t kCount>
LaneUse simulate_at_least(ItemList items, std::span<const Shape> shapes,
                          const Compaction& compaction, std::size_t lanes) {
  if constexpr (kCount < std::numeric_limits<LaneMask>::digits) {
    if (lanes > kCount) return simulate_at_least<2 * kCount>(items, shapes, compaction, lanes);
  }
  CountingLanes<kCount> set(items, shapes);
  std::visit([&](const auto& strategy) { strategy(set); }, compaction);
  return {set.counters, set.stops};
}

}  // namespace

LaneUse simulate_lanes(ItemList items, std::span<const Shape> shapes, const Compaction& compaction,
                       std::size_t lanes) {
  return simulate_at_least<2>(items, shapes, compaction, lanes);
}

}  // namespace weft
