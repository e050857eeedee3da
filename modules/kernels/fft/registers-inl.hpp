// Computes one transform entirely in registers, for a power-of-two length of 2 to 32 vectors. Each
// vector is a row of a matrix, and a codelet transforms the columns. After the twiddle factors,
// shuffles move the next bits of each value's index from its lane number into its row number, and
// another codelet runs. This repeats until all bits of the lane number have been transformed.
#if defined(WEFT_FFT_REGISTERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_FFT_REGISTERS_INL
#undef WEFT_FFT_REGISTERS_INL
#else
#define WEFT_FFT_REGISTERS_INL
#endif

#include <weft/kernels/fft/lanes-inl.hpp>

WEFT_KERNEL_BEGIN(weft::fft)

/// Returns the index of the value that a lane holds. With the values in this order, one shuffle
/// separates the real parts from the imaginary ones.
template <class T>
constexpr std::size_t value_in(std::size_t lane) {
  return lane / 2 + lane % 2 * kLanes<T> / 2;
}

template <class T>
constexpr std::size_t lane_of(std::size_t value) {
  return 2 * value % kLanes<T> + 2 * value / kLanes<T>;
}

/// Loads `count` consecutive complex values, at most one for each lane.
template <class T>
HWY_INLINE Packed<T> load_row(const Complex<T>* from, std::size_t count = kLanes<T>) {
  const T* const numbers = &from->re;
  Packed<T> values;
  if (count >= kLanes<T>) {
    values = {hn::LoadU(Tag<T>(), numbers), hn::LoadU(Tag<T>(), numbers + kLanes<T>)};
  } else {
    const std::size_t first = std::min(2 * count, kLanes<T>);
    values = {FirstLanes<T>(first).load(numbers),
              FirstLanes<T>(2 * count - first).load(numbers + first)};
  }
  exchange<1>(values.re, values.im);
  return values;
}

template <class T>
HWY_INLINE void store_row(Packed<T> values, Complex<T>* to, std::size_t count = kLanes<T>) {
  T* const numbers = &to->re;
  exchange<1>(values.re, values.im);
  if (count >= kLanes<T>) {
    hn::StoreU(values.re, Tag<T>(), numbers);
    hn::StoreU(values.im, Tag<T>(), numbers + kLanes<T>);
  } else {
    const std::size_t first = std::min(2 * count, kLanes<T>);
    FirstLanes<T>(first).store(values.re, numbers);
    FirstLanes<T>(2 * count - first).store(values.im, numbers + first);
  }
}

template <class T, std::size_t kRows>
class InRegisters {
 public:
  /// The output may be the input. What the next transform will touch is prefetched row by row.
  HWY_FLATTEN static void transform(const Complex<T>* from, Complex<T>* to,
                                    PrefetchTarget<T> ahead) {
    Rows rows;
    WEFT_UNROLL
    for (std::size_t row = 0; row < kRows; ++row) {
      rows[row] = load_row(from + row * kWidth);
      prefetch_row(ahead.input + 2 * row * kWidth);
    }
    codelet<T>(rows);
    finish<kWidth>(rows, to, ahead);
  }

 private:
  static constexpr std::size_t kWidth = kLanes<T>;
  using Rows = std::array<Packed<T>, kRows>;
  using Index = hwy::MakeSigned<T>;

  HWY_INLINE static void prefetch_row(const T* row) {
    for (std::size_t at = 0; at < 2 * kWidth; at += 64 / sizeof(T)) prefetch(row + at);
  }

  /// Each run of kLeft values in a row has yet to be transformed.
  template <std::size_t kLeft>
  HWY_INLINE static void finish(Rows& rows, Complex<T>* to, PrefetchTarget<T> ahead) {
    constexpr std::size_t kRadix = std::min(kRows, kLeft);
    WEFT_UNROLL
    for (std::size_t row = 1; row < kRows; ++row) {
      const auto& [re, im] = kTwiddles<kLeft>[row];
      rows[row] =
          times(rows[row], {hn::LoadU(Tag<T>(), re.data()), hn::LoadU(Tag<T>(), im.data())});
    }
    WEFT_UNROLL
    for (std::size_t first = 0; first < kRows; first += kRadix) {
      std::array<Packed<T>, kRadix> group;
      WEFT_UNROLL
      for (std::size_t i = 0; i < kRadix; ++i) group[i] = rows[first + i];
      exchange_bits<kRadix / 2, kLeft / 2>(group);
      codelet<T>(group);
      WEFT_UNROLL
      for (std::size_t i = 0; i < kRadix; ++i) {
        if constexpr (kRadix == kLeft) {
          const std::size_t at = (i * (kRows / kRadix) + first / kRadix) * kWidth;
          store_row<T>({in_order(group[i].re), in_order(group[i].im)}, to + at);
          prefetch_row(ahead.output + 2 * at);
        } else {
          rows[i] = group[i];
        }
      }
    }
    if constexpr (kRadix < kLeft) finish<kLeft / kRadix>(rows, to, ahead);
  }

  template <std::size_t kRowBit, std::size_t kValueBit, std::size_t kCount>
  HWY_INLINE static void exchange_bits(std::array<Packed<T>, kCount>& rows) {
    WEFT_UNROLL
    for (std::size_t row = 0; row < kCount; ++row) {
      if ((row & kRowBit) != 0) continue;
      exchange<lane_of<T>(kValueBit)>(rows[row].re, rows[row + kRowBit].re);
      exchange<lane_of<T>(kValueBit)>(rows[row].im, rows[row + kRowBit].im);
    }
    if constexpr (kRowBit > 1) exchange_bits<kRowBit / 2, kValueBit / 2>(rows);
  }

  /// Undoes the digit-reversed order in which the exchanges leave the frequencies.
  HWY_INLINE static Vector<T> in_order(Vector<T> parts) {
    if constexpr (kRows >= kWidth) return parts;
    return hn::TableLookupLanes(parts, hn::SetTableIndices(Tag<T>(), kSources.data()));
  }

  static constexpr auto kSources = [] {
    std::array<Index, kWidth> sources{};
    for (std::size_t lane = 0; lane < kWidth; ++lane) {
      std::size_t place = 0;
      for (std::size_t rest = value_in<T>(lane), left = kWidth; left > 1;) {
        const std::size_t radix = std::min(kRows, left);
        place += rest % radix * (left /= radix);
        rest /= radix;
      }
      sources[lane] = static_cast<Index>(lane_of<T>(place));
    }
    return sources;
  }();

  template <std::size_t kLeft>
  static constexpr auto kTwiddles = [] {
    std::array<Complex<std::array<T, kWidth>>, kRows> twiddles{};
    for (std::size_t row = 0; row < kRows; ++row) {
      for (std::size_t lane = 0; lane < kWidth; ++lane) {
        const Complex<T> root = UnitRoots<T, kRows * kLeft>::kAll[value_in<T>(lane) % kLeft * row];
        twiddles[row].re[lane] = root.re;
        twiddles[row].im[lane] = root.im;
      }
    }
    return twiddles;
  }();
};

/// Returns the in-register transform for this length, or null if there is none.
template <class T, std::size_t kRows = 2>
auto in_registers(std::size_t length)
    -> void (*)(const Complex<T>*, Complex<T>*, PrefetchTarget<T>) {
  if constexpr (kRows <= (sizeof(T) == 4 && kVectorBytes == 32 ? 32 : 16)) {
    if (length == kRows * kLanes<T>) return InRegisters<T, kRows>::transform;
    return in_registers<T, 2 * kRows>(length);
  } else {
    return nullptr;
  }
}

WEFT_KERNEL_END

#endif
