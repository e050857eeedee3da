// Implements each kind of step in step.hpp. A back end supplies `Loop`, which distributes a step's
// iterations: `loop.each(n, body)` calls `body(i)` for each i below n, and `loop.each(m, n, body)`
// calls `body(j, k)` for each j below m and k below n. A pass also calls
// `loop.prefetch(done, next)` with the work that it has done, and the work that it will do next.
//
// After a pass, value j * stride + k is frequency j of the inputs k, k + stride, k + 2 stride, ...
// So the first pass reads the signal in order, and the last leaves the spectrum in order.
#if defined(WEFT_FFT_STEPS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_FFT_STEPS_INL
#undef WEFT_FFT_STEPS_INL
#else
#define WEFT_FFT_STEPS_INL
#endif

#include <cstdint>

#include <weft/kernels/fft/codelets-inl.hpp>

WEFT_KERNEL_BEGIN(weft::fft)

template <class T, class V>
struct Stage {
  Step<T> step;
  const Complex<T>* table;
  Complex<V>* from;  ///< only a pass without a codelet writes here
  Complex<V>* to;

  template <class Loop>
  WEFT_INLINE void pass(const Loop& loop) const {
    switch (step.radix) {
      case 2: return pass_of<2>(loop);
      case 3: return pass_of<3>(loop);
      case 4: return pass_of<4>(loop);
      case 5: return pass_of<5>(loop);
      case 7: return pass_of<7>(loop);
      case 8: return pass_of<8>(loop);
      case 16: return pass_of<16>(loop);
      default:
        loop.each(step.blocks, step.stride,
                  [*this, loop](std::size_t j, std::size_t k)
                      WEFT_LAMBDA { prime_butterfly(j, k, loop); });
    }
  }

  /// Runs any step other than a pass or a split.
  template <class Loop>
  WEFT_INLINE void map(const Loop& loop) const {
    const V zero = splat<V>(T{0});
    const V factor = splat<V>(step.factor);
    const std::size_t n = step.inputs;
    switch (step.action) {
      case Action::modulate:
        loop.each(n, [=, *this](std::size_t i) WEFT_LAMBDA {
          const Complex<V> product = times(from[i], broadcast<V>(table[i]));
          to[i] = {product.re, product.im * factor};
        });
        return loop.each(step.outputs - n,
                         [=, *this](std::size_t i) WEFT_LAMBDA { to[n + i] = {zero, zero}; });
      case Action::reverse:
        return loop.each(n, [=, *this](std::size_t i) WEFT_LAMBDA {
          const Complex<V> z = from[i == 0 ? 0 : n - i];
          to[i] = {z.re * factor, z.im * factor};
        });
      case Action::real_twiddle:
        return loop.each(step.outputs, [*this](std::size_t k) WEFT_LAMBDA { real_twiddle(k); });
      case Action::widen:
        return loop.each(step.outputs, [=, *this](std::size_t i) WEFT_LAMBDA {
          to[i] = {reinterpret_cast<const V*>(from)[i], zero};
        });
      case Action::narrow:
        return loop.each(
            n, [*this](std::size_t i) WEFT_LAMBDA { reinterpret_cast<V*>(to)[i] = from[i].re; });
      default:
        return loop.each(step.outputs, [=, *this](std::size_t k) WEFT_LAMBDA {
          const Complex<V> z = from[k < n ? k : step.outputs - k];
          to[k] = {z.re, k == 0 ? zero : k < n ? z.im : zero - z.im};
        });
    }
  }

 private:
  template <std::size_t kRadix, class Loop>
  WEFT_INLINE void pass_of(const Loop& loop) const {
    loop.each(step.blocks, step.stride, [*this, loop](std::size_t j, std::size_t k) WEFT_LAMBDA {
      const std::size_t stride = step.stride;
      loop.prefetch((j * stride + k) * kRadix, kRadix);
      std::array<Complex<V>, kRadix> x;
      WEFT_UNROLL
      for (std::size_t p = 0; p < kRadix; ++p) x[p] = from[(j * kRadix + p) * stride + k];
      if (j > 0) {
        WEFT_UNROLL
        for (std::size_t p = 1; p < kRadix; ++p) {
          x[p] = times(x[p], broadcast<V>(table[j * (kRadix - 1) + p - 1]));
        }
      }
      codelet<T>(x);
      WEFT_UNROLL
      for (std::size_t q = 0; q < kRadix; ++q) to[(j + q * step.blocks) * stride + k] = x[q];
    });
  }

  /// The algorithm of odd_codelet, for a radix that is only known at run time.
  template <class Loop>
  WEFT_INLINE void prime_butterfly(std::size_t j, std::size_t k, const Loop& loop) const {
    constexpr std::size_t kTogether = Step<T>::kTogether;
    const std::size_t radix = step.radix;
    const std::size_t half = radix / 2;
    const std::size_t stride = step.stride;
    const std::size_t spacing = stride * step.blocks;
    Complex<V>* const x = from + j * radix * stride + k;
    Complex<V>* const y = to + j * stride + k;
    const Complex<T>* const twiddles =
        table + Step<T>::term_roots(step.radix) + j * (radix - 1) - 1;
    Complex<V> total = x[0];
    for (std::size_t p = 1; p <= half; ++p) {
      Complex<V> a = x[p * stride];
      Complex<V> b = x[(radix - p) * stride];
      if (j > 0) {
        a = times(a, broadcast<V>(twiddles[p]));
        b = times(b, broadcast<V>(twiddles[radix - p]));
      }
      total = plus(total, x[p * stride] = plus(a, b));
      x[(radix - p) * stride] = minus(a, b);
    }
    y[0] = total;
    const Complex<T>* root = table;
    for (std::size_t first = 1; first <= half; first += kTogether) {
      loop.prefetch(2 * (j * stride + k) * radix + 4 * (first - 1), 4 * kTogether);
      std::array<Complex<V>, kTogether> even;
      std::array<Complex<V>, kTogether> odd;
      WEFT_UNROLL
      for (std::size_t i = 0; i < kTogether; ++i) {
        even[i] = x[0];
        odd[i] = broadcast<V>(Complex<T>{0, 0});
      }
      for (std::size_t p = 1; p <= half; ++p, root += kTogether) {
        const Complex<V> sum = held(x[p * stride]);
        WEFT_UNROLL
        for (std::size_t i = 0; i < kTogether; ++i)
          even[i] = add_scaled(even[i], splat<V>(root[i].re), sum);
        const Complex<V> difference = held(x[(radix - p) * stride]);
        WEFT_UNROLL
        for (std::size_t i = 0; i < kTogether; ++i)
          odd[i] = add_scaled(odd[i], splat<V>(root[i].im), difference);
      }
      WEFT_UNROLL
      for (std::size_t i = 0; i < kTogether; ++i) {
        const std::size_t q = first + i;
        if (q <= half) unfold(even[i], odd[i], y[q * spacing], y[(radix - q) * spacing]);
      }
    }
  }

  /// Computes output k of Action::real_twiddle. The first and last values of a real signal's
  /// spectrum are real, so any imaginary part that the input has there is ignored.
  WEFT_INLINE void real_twiddle(std::size_t k) const {
    const std::size_t half = std::min(step.inputs, step.outputs);
    Complex<V> a = from[k == step.inputs ? 0 : k];
    Complex<V> b = from[half - k == step.inputs ? 0 : half - k];
    if (k == 0 && step.inputs > half) a.im = b.im = splat<V>(T{0});
    const Complex<V> odd = times(Complex<V>{a.re - b.re, a.im + b.im}, broadcast<V>(table[k]));
    to[k] = add_scaled(odd, splat<V>(T{0.5}), Complex<V>{a.re + b.re, a.im - b.im});
  }
};

WEFT_KERNEL_END

#endif
