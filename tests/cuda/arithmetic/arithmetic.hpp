// A write-once kernel that calls the lane functions which the examples do not.
#ifndef WEFT_TESTS_ARITHMETIC_HPP
#define WEFT_TESTS_ARITHMETIC_HPP

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

#include <weft/custom.hpp>

namespace arithmetic {

struct Results {
  double root;
  double floor;
  std::int64_t clamped;
  std::int64_t product;
  std::int64_t bit;

  bool operator==(const Results&) const = default;
};

struct Mix : weft::Items<std::int64_t, Results>, weft::WriteOnce<1, 8> {
  static Results reference(std::int64_t n) {
    const auto x = static_cast<double>(n);
    return {std::sqrt(std::abs(x)), std::floor(x / 7), std::clamp<std::int64_t>(n, -50, 900),
            std::abs(n) * 3, 63 - std::countl_zero(std::uint64_t(std::abs(n) + 1))};
  }

  static Workload generate(std::size_t size, std::uint64_t seed) {
    std::mt19937_64 random(seed);
    std::vector<std::int64_t> numbers(size);
    for (std::int64_t& n : numbers) n = std::int64_t(random() % 4001) - 2000;
    return {numbers};
  }

  void run(weft::ItemList, const weft::Schedule&, weft::Counters&) const;
};

inline void add_kernels(weft::Registry& registry) {
  registry.add("mix", weft::kernel_entry<Mix>());
}

}  // namespace arithmetic
#endif

#ifdef WEFT_LANES
WEFT_KERNEL_BEGIN(arithmetic)
struct MixLanes : Mix {
  struct State {
    I64 n;
    WEFT_INLINE auto fields() { return std::tie(n); }
  };

  WEFT_INLINE State start(U64 item) const {
    return {per_lane(item, [&](auto i) { return inputs[i]; })};
  }

  WEFT_INLINE Mask64 step(State& /*state*/, Mask64 live) const { return live; }

  WEFT_INLINE void finish(const State& state, U64 item, Mask64 live) const {
    const F64 x = convert<double>(state.n);
    const auto write = [&](auto i, auto... results) { outputs[i] = {results...}; };
    for_each(live, write, item, sqrt(abs(x)), floor(x / 7.0), min(max(state.n, -50), 900),
             short_product(abs(state.n), 3), highest_bit((abs(state.n) + 1).as<std::uint64_t>()));
  }
};
WEFT_KERNEL_END
#endif
