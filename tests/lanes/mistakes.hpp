// A kernel that must not compile. The macro that is defined chooses its mistake.
#ifndef WEFT_TESTS_LANE_MISTAKES_HPP
#define WEFT_TESTS_LANE_MISTAKES_HPP

#include <weft/core/items.hpp>
#include <weft/core/write_once.hpp>

namespace mistakes {

struct Count : weft::Items<std::uint32_t, std::uint32_t>, weft::WriteOnce<1, 4> {
  void run(weft::ItemList, const weft::Schedule&, weft::Counters&) const;
};

}  // namespace mistakes
#endif

#ifdef WEFT_LANES
WEFT_KERNEL_BEGIN(mistakes)
struct CountLanes : Count {
  struct State {
    U32 count;
#if defined(MIXED_STATE)
    F64 sum;
    WEFT_INLINE auto fields() { return std::tie(count, sum); }
#elif defined(UNTIED_MEMBER)
    F32 sum;
    WEFT_INLINE auto fields() { return std::tie(count); }
#else
    WEFT_INLINE auto fields() { return std::tie(count); }
#endif
  };

  WEFT_INLINE State start(U32 item) const { return {item}; }

#if defined(WIDE_MASK)
  WEFT_INLINE Mask64 step(State& /*state*/, Mask32 /*live*/) const { return U64(0) == 0; }
#else
  WEFT_INLINE Mask32 step(State& /*state*/, Mask32 live) const { return live; }
#endif

  WEFT_INLINE void finish(const State& state, U32 item, Mask32 live) const {
#if defined(WIDE_RESULT)
    const F64 result = 1.0;
#elif defined(WIDE_BITS)
    const U32 result = state.count.as<double>().as<std::uint32_t>();
#elif defined(FRACTION)
    const U32 result = state.count * 0.5;
#else
    const U32 result = state.count;
#endif
    for_each(live, [&](auto i, auto value) { outputs[i] = std::uint32_t(value); }, item, result);
  }
};
WEFT_KERNEL_END
#endif
