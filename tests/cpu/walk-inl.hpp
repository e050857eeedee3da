#include <weft/cpu/lanes-inl.hpp>

#include "cpu/walk.hpp"

WEFT_KERNEL_BEGIN(weft::testing)

struct WalkLanes : Walk {
  struct State {
    U64 hash;
    I64 steps_left;
    auto fields() { return std::tie(hash, steps_left); }
  };

  void anticipate(ItemIndex item) const { ++results[item].anticipated; }

  State start(U64 item) const {
    const auto length = [&](std::uint64_t i) { return std::int64_t{shapes[i].length}; };
    return {.hash = item, .steps_left = per_lane(item, length)};
  }

  Mask64 step(State& state, Mask64 live) const {
    const U64 entry = gather(table.data(), state.hash & (kTableSize - 1), live);
    state.hash = ((state.hash << 13) | (state.hash >> 51)) + entry;
    state.steps_left = state.steps_left - 1;
    return state.steps_left < 0;
  }

  void finish(const State& state, U64 item, Mask64 live) const {
    const auto write = [&](std::uint64_t i, std::uint64_t hash) {
      results[i].hash = hash;
      ++results[i].finished;
    };
    for_each(live, write, item, state.hash);
  }
};

WEFT_KERNEL_END
