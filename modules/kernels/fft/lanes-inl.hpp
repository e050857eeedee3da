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
#include <weft/kernels/fft/lookahead.hpp>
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

/// The `Loop` of steps-inl.hpp for vectors. It prefetches for later transforms as it goes.
struct InOrder {
  /// About the fastest pace at which one core can read from memory.
  static constexpr std::uint32_t kMaxPace = kVectorBytes / 2;

  Upcoming upcoming;
  std::size_t pace = 0;  ///< the bytes of `upcoming` that are prefetched for each unit of work

  HWY_INLINE void prefetch(std::size_t done, std::size_t next) const {
    if (pace != 0) upcoming.after(done * pace).prefetch(next * kMaxPace);
  }

  template <class Body>
  HWY_INLINE static void each(std::size_t count, const Body& body) {
    for (std::size_t i = 0; i < count; ++i) body(i);
  }

  template <class Body>
  HWY_INLINE static void each(std::size_t blocks, std::size_t stride, const Body& body) {
    for (std::size_t j = 0; j < blocks; ++j) {
      for (std::size_t k = 0; k < stride; ++k) body(j, k);
    }
  }
};

template <class T>
using Packed = Complex<Vector<T>>;

template <class T>
HWY_NOINLINE HWY_FLATTEN void run_pass(const Step<T>& step, const Complex<T>* table,
                                       Packed<T>* from, Packed<T>* to, Upcoming upcoming,
                                       std::size_t pace) {
  Stage<T, Vector<T>>{step, table, from, to}.pass(InOrder{upcoming, pace});
}

template <class T>
HWY_NOINLINE HWY_FLATTEN void run_map(const Step<T>& step, const Complex<T>* table, Packed<T>* from,
                                      Packed<T>* to) {
  Stage<T, Vector<T>>{step, table, from, to}.map(InOrder{});
}

/// Returns which of the two arrays holds the result.
template <class T>
HWY_INLINE Packed<T>* run_steps(const Plan<T>& plan, Packed<T>* values, Packed<T>* spare,
                                InOrder loop) {
  for (const Step<T>& step : plan.steps) {
    const Complex<T>* const table = plan.constants.data() + step.table;
    Packed<T>* const to = step.works_in_place() ? values : spare;
    if (step.action == Action::pass) {
      run_pass(step, table, values, to, loop.upcoming, loop.pace);
      loop.upcoming = loop.upcoming.after(step.work() * loop.pace);
    } else {
      run_map(step, table, values, to);
    }
    if (!step.works_in_place()) std::swap(values, spare);
  }
  return values;
}

template <class T>
using Square = std::array<Vector<T>, kLanes<T>>;

/// The address of each lane's item.
template <class T>
using LaneItems = std::array<T*, kLanes<std::remove_const_t<T>>>;

/// Loading or storing a vector of numbers prefetches a quarter as many bytes. The passes prefetch
/// the remaining half.
inline constexpr std::uint32_t kRowPace = kVectorBytes / 4;

/// Transposes one item for each lane into vectors, a square of kLanes by kLanes numbers at a time.
/// `to` must have room for a whole square. The last square overlaps the one before it.
template <class T>
HWY_NOINLINE void load_lanes(const LaneItems<const T>& given, std::size_t numbers, Vector<T>* to,
                             Upcoming upcoming) {
  LaneItems<const T> items;  // a copy, which stays in registers
  WEFT_UNROLL
  for (std::size_t lane = 0; lane < kLanes<T>; ++lane) items[lane] = given[lane];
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
    upcoming.after(done * kRowPace).prefetch(kLanes<T> * kRowPace);
    transpose<kLanes<T>>(square);
    WEFT_UNROLL
    for (std::size_t i = 0; i < kLanes<T>; ++i) to[at + i] = square[i];
  }
}

template <class T>
HWY_NOINLINE void store_lanes(const Vector<T>* from, std::size_t numbers, const LaneItems<T>& given,
                              Upcoming upcoming) {
  LaneItems<T> items;
  WEFT_UNROLL
  for (std::size_t lane = 0; lane < kLanes<T>; ++lane) items[lane] = given[lane];
  const FirstLanes<T> few(numbers);
  for (std::size_t done = 0; done < numbers; done += kLanes<T>) {
    const std::size_t at = std::min(done, numbers - std::min(numbers, kLanes<T>));
    Square<T> square;
    WEFT_UNROLL
    for (std::size_t i = 0; i < kLanes<T>; ++i) square[i] = from[at + i];
    upcoming.after(done * kRowPace).prefetch(kLanes<T> * kRowPace);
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

/// Computes one transform in each lane, and prefetches as much of `upcoming` as the inputs fill. An
/// item may be given twice, and its output may be its input.
template <class T>
HWY_INLINE void transform_in_lanes(const Plan<T>& plan, const LaneItems<const T>& inputs,
                                   const LaneItems<T>& outputs, Scratch<Packed<T>>& scratch,
                                   Upcoming upcoming) {
  const std::size_t room = std::max<std::size_t>(plan.room, kLanes<T>) + 1;
  Packed<T>* const values = scratch.of_size(2 * room);
  const std::uint32_t quarter = plan.numbers_in * kRowPace;
  const std::uint32_t pace =
      std::min(hwy::DivCeil(2 * quarter, std::max(plan.work, 1U)), InOrder::kMaxPace);
  load_lanes<T>(inputs, plan.numbers_in, &values->re, upcoming);
  // While the passes run, the outputs move from the outer caches to the L1 cache.
  for (std::size_t at = 0; at < plan.numbers_out + 32 / sizeof(T); at += 64 / sizeof(T)) {
    WEFT_UNROLL
    for (const T* const output : outputs) prefetch(output + at);
  }
  const Packed<T>* const results =
      run_steps(plan, values, values + room, {upcoming.after(quarter), pace});
  if (const std::uint32_t done = pace * plan.work; done < 2 * quarter) {  // after a single codelet
    upcoming.after(quarter + done).prefetch(2 * quarter - done);
  }
  store_lanes<T>(&results->re, plan.numbers_out, outputs, upcoming.after(3 * quarter));
}

WEFT_KERNEL_END

#endif
