// Computes one transform across the lanes, by the four-step split. Its values are read as a matrix:
// each column is transformed in a lane, the results are twiddled and transposed, and each row is
// then transformed in a lane. A row or a column has about the square root of the transform's
// length, so it stays in the cache. Threads can share a transform, by columns and then by rows.
#if defined(WEFT_FFT_SPLIT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_FFT_SPLIT_INL
#undef WEFT_FFT_SPLIT_INL
#else
#define WEFT_FFT_SPLIT_INL
#endif

#include <functional>

#include <weft/cpu/parallel.hpp>
#include <weft/kernels/fft/registers-inl.hpp>

WEFT_KERNEL_BEGIN(weft::fft)

/// A `Loop` for the steps that are not passes, which runs only a range of the iterations.
struct InRange {
  std::size_t begin;
  std::size_t end;

  template <class Body>
  HWY_NOINLINE HWY_FLATTEN void each(std::size_t count, const Body& given) const {
    const Body body = given;  // a copy, which no store can alias
    for (std::size_t i = begin, stop = std::min(end, count); i < stop; ++i) body(i);
  }
};

template <class T>
class Splitter {
 public:
  /// If `on_threads` is true, the threads of the current arena share each transform.
  explicit Splitter(bool on_threads) : on_threads_(on_threads) {}

  /// The output may be the input.
  void transform(const Plan<T>& plan, const T* input, T* output, Upcoming upcoming) {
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
        in_ranges(std::max(step.inputs, step.outputs), 1,
                  [&](InRange values, Scratch<Packed<T>>& /*scratch*/)
                      WEFT_LAMBDA { stage.map(values); });
      } else if (const auto whole = in_registers<T>(step.inputs)) {
        whole(from, to, upcoming);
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

  /// Calls `visit(range, scratch)` for ranges that cover `count` things of `size` values each.
  template <class Visit>
  void in_ranges(std::size_t count, std::size_t size, const Visit& visit) {
    if (!on_threads_) return visit(InRange{0, count}, lanes_);
    constexpr std::size_t kTaskValues = 1 << 13;
    // With the type erased, oneTBB's loop is compiled once.
    const std::function<void(std::size_t, std::size_t)> task = [&](std::size_t begin,
                                                                   std::size_t end) {
      Scratch<Packed<T>> own;
      visit(InRange{begin, end}, own);
    };
    for_each_range(count, hwy::RoundUpTo(hwy::DivCeil(kTaskValues, size), 2 * kWidth), task);
  }

  HWY_NOINLINE void split(const Plan<T>& plan, const Stage<T, T>& stage) {
    const std::size_t height = stage.step.radix;
    const std::size_t width = stage.step.stride;
    // A band is kWidth rows of the matrix, one in each lane. Its length is padded to whole squares.
    Packed<T>* const bands =
        bands_.of_size(hwy::DivCeil(height, kWidth) * hwy::RoundUpTo(width, kWidth));
    in_ranges(width, height, [&](InRange columns, Scratch<Packed<T>>& scratch) WEFT_LAMBDA {
      columns_to_bands(*plan.columns, stage, columns, bands, scratch);
    });
    in_ranges(height, width, [&](InRange rows, Scratch<Packed<T>>& scratch) WEFT_LAMBDA {
      bands_to_output(*plan.rows, stage, rows, bands, scratch);
    });
  }

  HWY_NOINLINE static void columns_to_bands(const Plan<T>& plan, const Stage<T, T> stage,
                                            InRange columns, Packed<T>* bands,
                                            Scratch<Packed<T>>& scratch) {
    const std::size_t height = stage.step.radix;
    const std::size_t width = stage.step.stride;
    const std::size_t pitch = hwy::RoundUpTo(width, kWidth);
    const std::size_t room = hwy::RoundUpTo(plan.room, kWidth);
    Packed<T>* const values = scratch.of_size(2 * room);
    for (std::size_t column = columns.begin; column < columns.end; column += kWidth) {
      const std::size_t left = width - column;
      for (std::size_t row = 0; row < height; ++row) {
        values[row] = load_row(stage.from + row * width + column, left);
      }
      Packed<T>* const done =
          run_steps(plan, values, values + room, {Upcoming::at(values, values)});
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
  }

  HWY_NOINLINE static void bands_to_output(const Plan<T>& plan, const Stage<T, T> stage,
                                           InRange rows, Packed<T>* bands,
                                           Scratch<Packed<T>>& scratch) {
    const std::size_t height = stage.step.radix;
    const std::size_t width = stage.step.stride;
    const std::size_t pitch = hwy::RoundUpTo(width, kWidth);
    Packed<T>* const values = scratch.of_size(2 * plan.room);
    for (std::size_t row = rows.begin; row < rows.end; row += kWidth) {
      Packed<T>* band = bands + row / kWidth * pitch;
      // The steps overwrite their input, so a band is copied if they need more space than it has.
      if (plan.room > pitch) band = std::copy_n(band, width, values) - width;
      const Packed<T>* const done =
          run_steps(plan, band, values + plan.room, {Upcoming::at(values, values)});
      for (std::size_t column = 0; column < width; ++column) {
        store_row<T>(done[column], stage.to + column * height + row, height - row);
      }
    }
  }

  const bool on_threads_;
  Scratch<Complex<T>> between_;
  Scratch<Packed<T>> bands_;
  Scratch<Packed<T>> lanes_;
};

WEFT_KERNEL_END

#endif
