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
    counters.total_lane_steps += leap.cost() * kLanes;
    LaneMask finished = 0;
    for_each_lane(live, [&](std::size_t lane) {
      left_[lane].length -= leap.length;
      finished |= LaneMask{left_[lane].length == 0} << lane;
    });
    return finished;
  }

  Counters counters;

 private:
  ItemList rest_;
  std::span<const Shape> shapes_;
  std::array<Shape, kLanes> left_;
};

}  // namespace

double occupancy_of(ItemList items, std::span<const Shape> shapes, const Compaction& compaction,
                    std::size_t lanes) {
  const auto count = [&](auto set) {
    std::visit([&](const auto& strategy) { strategy(set); }, compaction);
    return set.counters.useful_lane_steps == 0 ? 1 : set.counters.occupancy();
  };
  if (lanes <= 4) return count(CountingLanes<4>(items, shapes));
  if (lanes <= 8) return count(CountingLanes<8>(items, shapes));
  return count(CountingLanes<16>(items, shapes));
}

}  // namespace weft
