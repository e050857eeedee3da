// Compaction decides what a lane does once its item has finished. The compaction strategies are
// constexpr, which lets a GPU run them too, with a warp as the vector.
#pragma once

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>

namespace weft {

/// A bit for each lane of a vector.
using LaneMask = std::uint64_t;

constexpr LaneMask first_lanes(std::size_t count) {
  return count >= 64 ? ~LaneMask{0} : (LaneMask{1} << count) - 1;
}

template <class Visit>
void for_each_lane(LaneMask lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(static_cast<std::size_t>(std::countr_zero(lanes)));
}

/// What a compaction strategy drives: one vector of a running kernel, and the items that wait for a
/// lane in it.
///   fill(free)  starts waiting items in those lanes, and returns the lanes that got one
///   step(live)  advances those lanes, and returns the ones whose items finished
template <class S>
concept LaneSet = requires(S& set, LaneMask lanes) {
  { S::kLanes } -> std::convertible_to<std::size_t>;
  { set.waiting() } -> std::same_as<bool>;
  { set.fill(lanes) } -> std::same_as<LaneMask>;
  { set.step(lanes) } -> std::same_as<LaneMask>;
};

/// A lane set in which `park` moves unfinished items out of their lanes, to be resumed in others.
template <class S>
concept MovableLaneSet = LaneSet<S> && requires(S& set, LaneMask lanes) { set.park(lanes); };

}  // namespace weft
