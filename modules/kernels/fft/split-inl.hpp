// Computes one transform across the lanes, by the four-step split. Its values are read as a matrix:
// each column is transformed in a lane, the results are twiddled and transposed, and each row is
// then transformed in a lane. A row or a column has about the square root of the transform's
// length, so it stays in the cache.
#if defined(WEFT_FFT_SPLIT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_FFT_SPLIT_INL
#undef WEFT_FFT_SPLIT_INL
#else
#define WEFT_FFT_SPLIT_INL
#endif

#include <weft/kernels/fft/registers-inl.hpp>

WEFT_KERNEL_BEGIN(weft::fft)

template <class T>
class Splitter {
 public:
  /// The output may be the input. `ahead` has an upcoming transform's addresses, to prefetch.
  void transform(const Plan<T>& plan, const T* input, T* output, PrefetchTarget<T> ahead) {
    Complex<T>* const spare = between_.of_size(2 * plan.room);
    auto* const result = reinterpret_cast<Complex<T>*>(output);
    auto* from = reinterpret_cast<Complex<T>*>(const_cast<T*>(input));
    for (std::size_t i = 0; i < plan.steps.size(); ++i) {
      const Step<T>& step = plan.steps[i];
      // For a real signal of odd length, the output has room for only half of the spectrum.
      const bool ends = i + 1 == plan.steps.size() && 2 * step.outputs <= plan.numbers_out + 1;
      Complex<T>* const to = ends ? result : spare + i % 2 * plan.room;
      const Stage<T, T> stage{step, plan.constants.data() + step.table, from, to};
      if (step.action != Action::split) {
        stage.map(InOrder());
      } else if (const auto whole = in_registers<T>(step.inputs)) {
        whole(from, to, ahead);
      } else {
        split(plan, stage);
      }
      from = to;
    }
    if (from != result) std::memcpy(output, from, plan.numbers_out * sizeof(T));
  }

 private:
  static constexpr std::size_t kWidth = kLanes<T>;

  /// Transposes either the real parts or the imaginary parts of kWidth vectors of complex values.
  HWY_NOINLINE static void transpose_parts(const Vector<T>* from, Vector<T>* to) {
    Square<T> square;
    WEFT_UNROLL
    for (std::size_t lane = 0; lane < kWidth; ++lane) square[lane] = from[2 * value_in<T>(lane)];
    transpose<kWidth>(square);
    WEFT_UNROLL
    for (std::size_t lane = 0; lane < kWidth; ++lane) to[2 * value_in<T>(lane)] = square[lane];
  }

  HWY_NOINLINE void split(const Plan<T>& plan, const Stage<T, T> stage) {
    const std::size_t height = stage.step.radix;
    const std::size_t width = stage.step.stride;
    const std::size_t room = hwy::RoundUpTo(std::max(plan.columns->room, plan.rows->room), kWidth);
    const std::size_t pitch = hwy::RoundUpTo(width, kWidth);
    Packed<T>* const values = lanes_.of_size(2 * room + hwy::DivCeil(height, kWidth) * pitch);
    // A band is kWidth rows of the matrix, one in each lane. Bands are `pitch` elements apart.
    Packed<T>* const bands = values + 2 * room;

    for (std::size_t column = 0; column < width; column += kWidth) {
      const std::size_t left = width - column;
      for (std::size_t row = 0; row < height; ++row) {
        values[row] = load_row(stage.from + row * width + column, left);
      }
      Packed<T>* const done = run_steps(*plan.columns, values, values + room);
      for (std::size_t row = 1; row < height; ++row) {
        done[row] = times(done[row], load_row(stage.table + row * width + column, left));
      }
      // Pads the last band to kWidth rows. The padding is never stored.
      for (std::size_t row = height; row % kWidth != 0; ++row) done[row] = done[0];
      for (std::size_t row = 0; row < height; row += kWidth) {
        Packed<T>& corner = bands[row / kWidth * pitch + column];
        transpose_parts(&done[row].re, &corner.re);
        transpose_parts(&done[row].im, &corner.im);
      }
    }
    for (std::size_t row = 0; row < height; row += kWidth) {
      Packed<T>* band = bands + row / kWidth * pitch;
      // The steps overwrite their input, so a band is copied if they need more space than it has.
      if (plan.rows->room > pitch) band = std::copy_n(band, width, values) - width;
      const Packed<T>* const done = run_steps(*plan.rows, band, values + room);
      for (std::size_t column = 0; column < width; ++column) {
        store_row<T>(done[column], stage.to + column * height + row, height - row);
      }
    }
  }

  Scratch<Complex<T>> between_;
  Scratch<Packed<T>> lanes_;
};

WEFT_KERNEL_END

#endif
