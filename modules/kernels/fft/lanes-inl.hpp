// Computes one transform in each lane. The signals are transposed into vectors, so that no step
// needs a shuffle:
//
//   memory:  a0 a1 a2 ...   b0 b1 b2 ...        vectors:  [a0 b0 ...] [a1 b1 ...] [a2 b2 ...]
#if defined(WEFT_FFT_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_FFT_LANES_INL
#undef WEFT_FFT_LANES_INL
#else
#define WEFT_FFT_LANES_INL
#endif

#include <utility>

#include <weft/cpu/lane_math-inl.hpp>
#include <weft/cpu/scratch.hpp>
#include <weft/cpu/vectors-inl.hpp>
#include <weft/kernels/fft/plan.hpp>

WEFT_KERNEL_BEGIN(weft::fft)
using namespace vectors::HWY_NAMESPACE;

template <class V, class T>
HWY_INLINE V splat(T value) {
  if constexpr (std::is_same_v<V, T>) {
    return value;
  } else {
    return hn::Set(Tag<T>(), value);
  }
}

template <class V>
HWY_INLINE V mul_add(V a, V b, V sum) {
  if constexpr (std::floating_point<V>) {
    return sum + a * b;
  } else {
    return hn::MulAdd(a, b, sum);
  }
}

template <class V>
HWY_INLINE V neg_mul_add(V a, V b, V sum) {
  if constexpr (std::floating_point<V>) {
    return sum - a * b;
  } else {
    return hn::NegMulAdd(a, b, sum);
  }
}

/// Forces `value` into registers. GCC would otherwise reload it in each instruction that uses it.
template <class V>
HWY_INLINE Complex<V> held(Complex<V> value) {
#if HWY_ARCH_X86 && HWY_COMPILER_GCC_ACTUAL
  asm("" : "+v"(value.re.raw), "+v"(value.im.raw));
#endif
  return value;
}

WEFT_KERNEL_END

#include <weft/kernels/fft/steps-inl.hpp>

WEFT_KERNEL_BEGIN(weft::fft)

/// The CPU's `Loop` for steps-inl.hpp. Each loop is a function of its own, with its whole body
/// inlined.
struct InOrder {
  template <class Body>
  HWY_NOINLINE HWY_FLATTEN static void each(std::size_t count, const Body& given) {
    const Body body = given;  // a copy, which no store of a vector can alias
    for (std::size_t i = 0; i < count; ++i) body(i);
  }

  template <class Body>
  HWY_NOINLINE HWY_FLATTEN static void each(std::size_t blocks, std::size_t stride,
                                            const Body& given) {
    const Body body = given;
    for (std::size_t j = 0; j < blocks; ++j) {
      for (std::size_t k = 0; k < stride; ++k) body(j, k);
    }
  }
};

template <class T>
using Packed = Complex<Vector<T>>;

/// The addresses of an upcoming transform, to prefetch. Binning scatters the items, so the hardware
/// prefetcher cannot predict them.
template <class T>
struct PrefetchTarget {
  const T* input;
  const T* output;
};

/// Returns which of the two arrays holds the result.
template <class T>
Packed<T>* run_steps(const Plan<T>& plan, Packed<T>* values, Packed<T>* spare) {
  for (const Step<T>& step : plan.steps) {
    const Stage<T, Vector<T>> stage{step, plan.constants.data() + step.table, values,
                                    step.works_in_place() ? values : spare};
    if (step.action == Action::pass) {
      stage.pass(InOrder());
    } else {
      stage.map(InOrder());
    }
    if (!step.works_in_place()) std::swap(values, spare);
  }
  return values;
}

template <class T>
using Square = std::array<Vector<T>, kLanes<T>>;

/// Prefetches, for each lane's item, the vector of numbers that starts at `done`.
template <class T>
HWY_INLINE void prefetch_lanes(const T* const* items, std::size_t done, std::size_t numbers) {
  WEFT_UNROLL
  for (std::size_t lane = 0; lane < kLanes<T>; ++lane) {
    if (done == 0) prefetch(items[lane]);
    prefetch(items[lane] + std::min(done + kLanes<T>, numbers) - 1);
  }
}

/// Transposes one item for each lane into vectors, a square of kLanes by kLanes numbers at a time.
/// `to` must have room for a whole square. The last square overlaps the one before it.
template <class T>
HWY_NOINLINE void load_lanes(const T* const* items, std::size_t numbers, Vector<T>* to) {
  const FirstLanes<T> few(numbers);
  for (std::size_t done = 0; done < numbers; done += kLanes<T>) {
    Square<T> square;
    std::size_t at = 0;
    if (numbers < kLanes<T>) {
      WEFT_UNROLL
      for (std::size_t lane = 0; lane < kLanes<T>; ++lane) square[lane] = few.load(items[lane]);
    } else {
      at = std::min(done, numbers - kLanes<T>);
      WEFT_UNROLL
      for (std::size_t lane = 0; lane < kLanes<T>; ++lane) {
        square[lane] = hn::LoadU(Tag<T>(), items[lane] + at);
      }
    }
    prefetch_lanes(items + kLanes<T>, done, numbers);
    transpose<kLanes<T>>(square);
    WEFT_UNROLL
    for (std::size_t i = 0; i < kLanes<T>; ++i) to[at + i] = square[i];
  }
}

template <class T>
HWY_NOINLINE void store_lanes(const Vector<T>* from, std::size_t numbers, T* const* items) {
  const FirstLanes<T> few(numbers);
  for (std::size_t done = 0; done < numbers; done += kLanes<T>) {
    const std::size_t at = std::min(done, numbers - std::min(numbers, kLanes<T>));
    Square<T> square;
    WEFT_UNROLL
    for (std::size_t i = 0; i < kLanes<T>; ++i) square[i] = from[at + i];
    prefetch_lanes<T>(items + kLanes<T>, done, numbers);
    transpose<kLanes<T>>(square);
    if (numbers < kLanes<T>) {
      WEFT_UNROLL
      for (std::size_t lane = 0; lane < kLanes<T>; ++lane) few.store(square[lane], items[lane]);
    } else {
      WEFT_UNROLL
      for (std::size_t lane = 0; lane < kLanes<T>; ++lane) {
        hn::StoreU(square[lane], Tag<T>(), items[lane] + at);
      }
    }
  }
}

/// Computes one transform in each lane. An item may be given twice, and its output may be its
/// input. Both lists must continue with the items of the next call, which are prefetched.
template <class T>
void transform_in_lanes(const Plan<T>& plan, const T* const* inputs, T* const* outputs,
                        Scratch<Packed<T>>& scratch) {
  const std::size_t room = std::max<std::size_t>(plan.room, kLanes<T>) + 1;
  Packed<T>* const values = scratch.of_size(2 * room);
  load_lanes(inputs, plan.numbers_in, &values->re);
  store_lanes(&run_steps(plan, values, values + room)->re, plan.numbers_out, outputs);
}

WEFT_KERNEL_END

#endif
