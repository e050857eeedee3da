#include <weft/kernels/escape_time/escape_time.hpp>

WEFT_KERNEL_BEGIN(weft)

struct EscapeTimeLanes : EscapeTime {
  struct State {
    F32 c_real, c_imag, real, imag;
    U32 count;
    WEFT_INLINE auto fields() { return std::tie(c_real, c_imag, real, imag, count); }
  };

  WEFT_INLINE State start(U32 item) const {
    return {.c_real = per_lane(item, [&](ItemIndex i) { return points[i].real(); }),
            .c_imag = per_lane(item, [&](ItemIndex i) { return points[i].imag(); })};
  }

  WEFT_INLINE Mask32 step(State& z, Mask32 /*live*/) const {
    const F32 real = z.real * z.real - z.imag * z.imag + z.c_real;
    z.imag = (z.real + z.real) * z.imag + z.c_imag;
    z.real = real;
    z.count = z.count + 1;
    return (z.real * z.real + z.imag * z.imag > 4) | (z.count == limit);
  }

  WEFT_INLINE void finish(const State& z, U32 item, Mask32 live) const {
    for_each(live, [&](ItemIndex i, std::uint32_t count) { iterations[i] = count; }, item, z.count);
  }
};

WEFT_KERNEL_END
