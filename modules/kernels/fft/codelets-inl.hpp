// Codelets: transforms of a fixed, small length, which the compiler unrolls into straight-line
// code. V is a number or a vector. The back end that includes this must first declare `splat`,
// `mul_add`, `neg_mul_add` and `held`.
#if defined(WEFT_FFT_CODELETS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_FFT_CODELETS_INL
#undef WEFT_FFT_CODELETS_INL
#else
#define WEFT_FFT_CODELETS_INL
#endif

#include <array>
#include <cstddef>
#include <numbers>

#include <weft/kernels/fft/step.hpp>

WEFT_KERNEL_BEGIN(weft::fft)

template <class V>
WEFT_INLINE Complex<V> plus(Complex<V> a, Complex<V> b) {
  return {a.re + b.re, a.im + b.im};
}

template <class V>
WEFT_INLINE Complex<V> minus(Complex<V> a, Complex<V> b) {
  return {a.re - b.re, a.im - b.im};
}

template <class V>
WEFT_INLINE Complex<V> times(Complex<V> a, Complex<V> b) {
  return {neg_mul_add(a.im, b.im, a.re * b.re), mul_add(a.re, b.im, a.im * b.re)};
}

template <class V, class T>
WEFT_INLINE Complex<V> broadcast(Complex<T> constant) {
  return {splat<V>(constant.re), splat<V>(constant.im)};
}

/// `sum` + `weight` x `term`.
template <class V>
WEFT_INLINE Complex<V> add_scaled(Complex<V> sum, V weight, Complex<V> term) {
  return {mul_add(weight, term.re, sum.re), mul_add(weight, term.im, sum.im)};
}

/// Computes the two outputs that share a sum of cosine terms (`even`) and a sum of sine terms
/// (`odd`): `with` = even + i odd, and `without` = even - i odd.
template <class V>
WEFT_INLINE void unfold(Complex<V> even, Complex<V> odd, Complex<V>& with, Complex<V>& without) {
  with = {even.re - odd.im, even.im + odd.re};
  without = {even.re + odd.im, even.im - odd.re};
}

/// The powers of exp(-2 pi i / kLength), by Taylor's series.
template <class T, std::size_t kLength>
struct UnitRoots {
  static constexpr auto kAll = [] {
    std::array<Complex<T>, kLength> roots{};
    for (std::size_t k = 0; k < kLength; ++k) {
      const long double turns = (2 * k > kLength ? 1 : 0) - static_cast<long double>(k) / kLength;
      Complex<long double> sum{0, 0};
      Complex<long double> term{1, 0};
      for (int order = 1; order < 40; ++order) {
        const long double factor = 2 * std::numbers::pi_v<long double> * turns / order;
        sum = {sum.re + term.re, sum.im + term.im};
        term = {-term.im * factor, term.re * factor};
      }
      roots[k] = {static_cast<T>(sum.re), static_cast<T>(sum.im)};
    }
    return roots;
  }();
};

template <class T, std::size_t kLength, class V>
WEFT_INLINE void codelet(std::array<Complex<V>, kLength>& x);

/// A transform of odd length n. Inputs p and n - p are multiplied by the same cosine and by
/// opposite sines, which halves the number of products.
template <class T, std::size_t kLength, class V>
WEFT_INLINE void odd_codelet(std::array<Complex<V>, kLength>& x) {
  constexpr auto kRoots = UnitRoots<T, kLength>::kAll;
  constexpr std::size_t kHalf = kLength / 2;
  const Complex<V> first = x[0];
  std::array<Complex<V>, kHalf> sums;
  std::array<Complex<V>, kHalf> differences;
  WEFT_UNROLL
  for (std::size_t p = 0; p < kHalf; ++p) {
    sums[p] = plus(x[p + 1], x[kLength - 1 - p]);
    differences[p] = minus(x[p + 1], x[kLength - 1 - p]);
    x[0] = plus(x[0], sums[p]);
  }
  WEFT_UNROLL
  for (std::size_t q = 1; q <= kHalf; ++q) {
    const Complex<V> root = broadcast<V>(kRoots[q]);
    Complex<V> even = add_scaled(first, root.re, sums[0]);
    Complex<V> odd{root.im * differences[0].re, root.im * differences[0].im};
    WEFT_UNROLL
    for (std::size_t p = 1; p < kHalf; ++p) {
      const Complex<V> power = broadcast<V>(kRoots[(p + 1) * q % kLength]);
      even = add_scaled(even, power.re, sums[p]);
      odd = add_scaled(odd, power.im, differences[p]);
    }
    unfold(even, odd, x[q], x[kLength - q]);
  }
}

/// A radix-4 step: four transforms of a quarter of the length, then the twiddle factors, and then
/// transforms of length four across their results.
template <class T, std::size_t kLength, class V>
WEFT_INLINE void codelet_by_fours(std::array<Complex<V>, kLength>& x) {
  constexpr auto kRoots = UnitRoots<T, kLength>::kAll;
  constexpr std::size_t kPart = kLength / 4;
  std::array<std::array<Complex<V>, kPart>, 4> parts;
  WEFT_UNROLL
  for (std::size_t p = 0; p < 4; ++p) {
    WEFT_UNROLL
    for (std::size_t k = 0; k < kPart; ++k) parts[p][k] = x[p + 4 * k];
    codelet<T>(parts[p]);
  }
  WEFT_UNROLL
  for (std::size_t k = 0; k < kPart; ++k) {
    std::array<Complex<V>, 4> across;
    WEFT_UNROLL
    for (std::size_t p = 0; p < 4; ++p) {
      const Complex<V> z = parts[p][k];
      if (p * k == kPart) {
        across[p] = {z.im, splat<V>(T{0}) - z.re};
      } else {
        across[p] = p * k == 0 ? z : times(z, broadcast<V>(kRoots[p * k]));
      }
    }
    codelet<T>(across);
    WEFT_UNROLL
    for (std::size_t q = 0; q < 4; ++q) x[k + kPart * q] = across[q];
  }
}

template <class T, std::size_t kLength, class V>
WEFT_INLINE void codelet(std::array<Complex<V>, kLength>& x) {
  if constexpr (kLength == 2) {
    x = {plus(x[0], x[1]), minus(x[0], x[1])};
  } else if constexpr (kLength == 4) {
    const Complex<V> evens = plus(x[0], x[2]);
    const Complex<V> odds = plus(x[1], x[3]);
    unfold(minus(x[0], x[2]), minus(x[3], x[1]), x[1], x[3]);
    x[0] = plus(evens, odds);
    x[2] = minus(evens, odds);
  } else if constexpr (kLength % 2 == 1) {
    odd_codelet<T>(x);
  } else {
    codelet_by_fours<T>(x);
  }
}

WEFT_KERNEL_END

#endif
