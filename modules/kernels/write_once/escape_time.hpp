// Counts the iterations of z -> z^2 + c, from z = 0, until |z| > 2 or the limit is reached. It is
// the smallest kernel whose items' costs are not known until they have run.
#ifndef WEFT_ESCAPE_TIME_HPP
#define WEFT_ESCAPE_TIME_HPP

#include <complex>
#include <cstdint>
#include <random>
#include <span>

#include <weft/core/error.hpp>
#include <weft/core/items.hpp>
#include <weft/core/write_once.hpp>

namespace weft {

struct EscapeLimit {
  std::uint32_t iterations = 1000;
};

struct EscapeTime : Items<std::complex<float>, std::uint32_t, EscapeLimit>, WriteOnce<12, 0> {
  static constexpr const char* kName = "escape_time";
  static constexpr bool kContextIsOptional = true;

  EscapeTime() = default;
  EscapeTime(std::span<const Input> points, std::span<Output> counts, std::uint32_t limit)
      : Items{{points}, counts, {limit}} {
    if (points.size() != counts.size()) {
      throw Error("there are {} points, but room for {} results", points.size(), counts.size());
    }
    if (limit == 0) throw Error("the limit on iterations must be at least 1");
  }

  static Output reference(Input c, EscapeLimit limit) {
    float real = 0;
    float imag = 0;
    for (std::uint32_t count = 1;; ++count) {
      const float next = real * real - imag * imag + c.real();
      imag = (real + real) * imag + c.imag();
      real = next;
      if (real * real + imag * imag > 4 || count >= limit.iterations) return count;
    }
  }

  /// Points from the box around the Mandelbrot set.
  static Workload generate(std::size_t size, std::uint64_t seed) {
    std::mt19937_64 random(seed);
    std::uniform_real_distribution<float> side(-1.25F, 1.25F);
    Workload workload;
    workload.items.resize(size);
    for (Input& point : workload.items) point = {side(random) - 0.75F, side(random)};
    return workload;
  }

  void run(ItemList items, const Schedule& schedule, Counters& counters) const;
};

}  // namespace weft
#endif

#ifdef WEFT_LANES
WEFT_KERNEL_BEGIN(weft)

struct EscapeTimeLanes : EscapeTime {
  struct State {
    F32 c_real, c_imag, real, imag;
    U32 count;
    WEFT_INLINE auto fields() { return std::tie(c_real, c_imag, real, imag, count); }
  };

  WEFT_INLINE State start(U32 item) const {
    return {.c_real = per_lane(item, [&](ItemIndex i) { return inputs[i].real(); }),
            .c_imag = per_lane(item, [&](ItemIndex i) { return inputs[i].imag(); })};
  }

  WEFT_INLINE Mask32 step(State& z, Mask32 /*live*/) const {
    const F32 real = z.real * z.real - z.imag * z.imag + z.c_real;
    z.imag = (z.real + z.real) * z.imag + z.c_imag;
    z.real = real;
    z.count = z.count + 1;
    return (z.real * z.real + z.imag * z.imag > 4) | (z.count >= context.iterations);
  }

  WEFT_INLINE void finish(const State& z, U32 item, Mask32 live) const {
    for_each(live, [&](ItemIndex i, std::uint32_t count) { outputs[i] = count; }, item, z.count);
  }
};

WEFT_KERNEL_END
#endif
