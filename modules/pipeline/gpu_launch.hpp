// The memory for one launch of a Map, Expand or PerParent stage on a GPU.
//
// How many items the calls will emit, and how much scratch and arena memory they will use, is not
// known beforehand. So a launch gets as much for each input as the module's last launch used, and
// a margin. If that is too little, the launch is repeated with more.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>

#include <weft/pipeline/pool.hpp>

namespace weft::cuda::detail {

/// What a thread reports if something went wrong. The host sees the maximum over all threads.
enum StageFault : unsigned { kTooManyOutputs = 1, kStageFailed = 2 };

/// What all the threads of a launch update, and the host then reads.
template <std::size_t kChannels>
struct LaunchTotals {
  BytePool scratch;
  std::array<unsigned long long, kChannels> emitted{};
  unsigned fault = 0;
};

/// Estimates how much of one kind of memory a module's launches need.
class RoomEstimate {
 public:
  /// `min_room` is added to every estimate.
  explicit RoomEstimate(std::size_t min_room = 32, double per_input = 1)
      : min_room_(min_room), per_input_(per_input) {}

  std::size_t room() const { return room_; }

  /// Sets the room for the first attempt at a launch. The last launch may not be typical, so the
  /// room is at most `max_room`.
  void start(std::size_t inputs, std::size_t max_room) {
    inputs_ = static_cast<double>(std::max<std::size_t>(inputs, 1));
    room_ = std::min(static_cast<std::size_t>(per_input_ * inputs_) + min_room_, max_room);
  }

  /// Returns whether the room was enough for what an attempt asked for, and enlarges it if not. A
  /// thread exits when a pool is full, so `demand` is only a lower bound unless `demand_is_exact`.
  bool covers(std::size_t demand, bool demand_is_exact) {
    per_input_ = 1.25 * static_cast<double>(demand) / inputs_;
    if (demand <= room_) return true;
    room_ = demand_is_exact ? demand : 2 * demand;
    return false;
  }

 private:
  std::size_t min_room_;
  double per_input_;
  double inputs_ = 1;
  std::size_t room_ = 0;
};

}  // namespace weft::cuda::detail
