// One transform across the lanes, by the four-step split. Its values are read as a matrix: each
// column is transformed in a lane, the results are twiddled and transposed, and each row is then
// transformed in a lane. A side is about the square root of the length, so it stays in the cache.
#if defined(WEFT_FFT_SPLIT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_FFT_SPLIT_INL
#undef WEFT_FFT_SPLIT_INL
#else
#define WEFT_FFT_SPLIT_INL
#endif

#include <weft/kernels/fft/lanes-inl.hpp>

WEFT_KERNEL_BEGIN(weft::fft)

template <class T>
class Splitter {
 public:
  /// The output may be the input.
  void transform(const Plan<T>& plan, const T* input, T* output) {
    if (plan.steps.empty()) std::memmove(output, input, plan.numbers_out * sizeof(T));
    Complex<T>* const spare = between_.of_size(plan.steps.size() > 1 ? 2 * plan.room : plan.room);
    auto* from = reinterpret_cast<Complex<T>*>(const_cast<T*>(input));
    for (std::size_t i = 0; i < plan.steps.size(); ++i) {
      const Step<T>& step = plan.steps[i];
      const bool to_output = i + 1 == plan.steps.size() && step.action == Action::split &&
                             plan.numbers_out == 2 * step.outputs;
      auto* const to = to_output ? reinterpret_cast<Complex<T>*>(output) : spare + i % 2 * plan.room;
      const Stage<T, T> stage{step, plan.constants.data() + step.table, from, to};
      if (step.action == Action::split) {
        split(plan, stage);
      } else {
        stage.map(InOrder());
      }
      from = to;
    }
    if (!plan.steps.empty() && &from->re != output) {
      std::memcpy(output, from, plan.numbers_out * sizeof(T));
    }
  }

 private:
  static constexpr std::size_t kWidth = kLanes<T>;

  /// Parting real from imaginary takes one shuffle if the lanes may be in this order.
  static constexpr std::size_t value_in(std::size_t lane) { return lane / 2 + lane % 2 * kWidth / 2; }

  /// A row of up to kWidth values.
  HWY_INLINE static Packed<T> load(const Complex<T>* from, std::size_t count) {
    const T* const numbers = &from->re;
    Packed<T> values;
    if (count >= kWidth) {
      values = {hn::LoadU(Tag<T>(), numbers), hn::LoadU(Tag<T>(), numbers + kWidth)};
    } else {
      const std::size_t first = std::min(2 * count, kWidth);
      values = {FirstLanes<T>(first).load(numbers),
                FirstLanes<T>(2 * count - first).load(numbers + first)};
    }
    exchange<1>(values.re, values.im);
    return values;
  }

  HWY_INLINE static void store(Packed<T> values, Complex<T>* to, std::size_t count) {
    T* const numbers = &to->re;
    exchange<1>(values.re, values.im);
    if (count >= kWidth) {
      hn::StoreU(values.re, Tag<T>(), numbers);
      hn::StoreU(values.im, Tag<T>(), numbers + kWidth);
    } else {
      const std::size_t first = std::min(2 * count, kWidth);
      FirstLanes<T>(first).store(values.re, numbers);
      FirstLanes<T>(2 * count - first).store(values.im, numbers + first);
    }
  }

  /// Of the real parts of kWidth values, or of the imaginary ones.
  HWY_NOINLINE static void transpose_parts(const Vector<T>* from, Vector<T>* to) {
    Square<T> square;
    WEFT_UNROLL
    for (std::size_t lane = 0; lane < kWidth; ++lane) square[lane] = from[2 * value_in(lane)];
    transpose<kWidth>(square);
    WEFT_UNROLL
    for (std::size_t lane = 0; lane < kWidth; ++lane) to[2 * value_in(lane)] = square[lane];
  }

  void split(const Plan<T>& plan, const Stage<T, T> stage) {
    const std::size_t height = stage.step.radix;
    const std::size_t width = stage.step.stride;
    const std::size_t room = hwy::RoundUpTo(std::max(plan.columns->room, plan.rows->room), kWidth);
    const std::size_t pitch = hwy::RoundUpTo(width, kWidth);
    Packed<T>* const values = lanes_.of_size(2 * room + hwy::DivCeil(height, kWidth) * pitch);
    Packed<T>* const bands = values + 2 * room;  // each has kWidth rows, one in each lane

    for (std::size_t column = 0; column < width; column += kWidth) {
      const std::size_t left = width - column;
      for (std::size_t row = 0; row < height; ++row) {
        values[row] = load(stage.from + row * width + column, left);
      }
      Packed<T>* const done = run_steps(*plan.columns, values, values + room);
      for (std::size_t row = 1; row < height; ++row) {
        done[row] = times(done[row], load(stage.table + row * width + column, left));
      }
      for (std::size_t row = height; row % kWidth != 0; ++row) done[row] = done[0];
      for (std::size_t row = 0; row < height; row += kWidth) {
        Packed<T>& corner = bands[row / kWidth * pitch + column];
        transpose_parts(&done[row].re, &corner.re);
        transpose_parts(&done[row].im, &corner.im);
      }
    }
    for (std::size_t row = 0; row < height; row += kWidth) {
      Packed<T>* band = bands + row / kWidth * pitch;
      if (plan.rows->room > pitch) band = std::copy_n(band, width, values) - width;
      const Packed<T>* const done = run_steps(*plan.rows, band, values + room);
      for (std::size_t column = 0; column < width; ++column) {
        store(done[column], stage.to + column * height + row, height - row);
      }
    }
  }

  Scratch<Complex<T>> between_;
  Scratch<Packed<T>> lanes_;
};

WEFT_KERNEL_END

#endif
