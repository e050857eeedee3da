// Computes one transform in registers, for a power-of-two length of 2 to 32 vectors. Each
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
  /// The output may be the input. As much of `upcoming` is prefetched as the input fills.
  HWY_FLATTEN static void transform(const Complex<T>* from, Complex<T>* to, Upcoming upcoming) {
    Rows rows;
    if constexpr (kIsLarge) {
      columns_in_two_passes(from, rows, upcoming);
    } else {
      upcoming.prefetch(kBytes);
      WEFT_UNROLL
      for (std::size_t row = 0; row < kRows; ++row) rows[row] = load_row(from + row * kWidth);
      codelet<T>(rows);
      if constexpr (kRows >= kWidth) {
        WEFT_UNROLL
        for (std::size_t row = 1; row < kRows; ++row) rows[row] = twiddled<kWidth>(rows[row], row);
      }
    }
    if constexpr (kRows >= kWidth) {
      finish_by_squares(rows, to, upcoming);
    } else {
      finish<kWidth>(rows, to);
    }
  }

 private:
  static constexpr std::size_t kWidth = kLanes<T>;
  static constexpr std::size_t kBytes = 2 * kRows * kVectorBytes;
  /// A large transform would spill registers, so it runs as three short loops over an array. They
  /// prefetch a quarter, a quarter and a half of what is upcoming.
  static constexpr bool kIsLarge = kRows >= 16;
  using Rows = std::array<Packed<T>, kRows>;
  using Index = hwy::MakeSigned<T>;

  template <std::size_t kLeft>
  HWY_INLINE static Packed<T> twiddled(Packed<T> values, std::size_t row) {
    const auto& [re, im] = kTwiddles<kLeft>[row];
    return times(values, {hn::LoadU(Tag<T>(), re.data()), hn::LoadU(Tag<T>(), im.data())});
  }

  /// Transforms the columns as codelet_by_fours does, and applies the twiddle factors.
  HWY_INLINE static void columns_in_two_passes(const Complex<T>* from, Rows& rows,
                                               Upcoming upcoming) {
    constexpr std::size_t kPart = kRows / 4;
#pragma GCC unroll 1
    for (std::size_t p = 0; p < 4; ++p) {
      upcoming.after(p * kBytes / 16).prefetch(kBytes / 16);
      std::array<Packed<T>, kPart> part;
      WEFT_UNROLL
      for (std::size_t k = 0; k < kPart; ++k) part[k] = load_row(from + (p + 4 * k) * kWidth);
      codelet<T>(part);
      WEFT_UNROLL
      for (std::size_t k = 0; k < kPart; ++k) rows[p * kPart + k] = part[k];
    }
#pragma GCC unroll 1
    for (std::size_t k = 0; k < kPart; ++k) {
      upcoming.after(kBytes / 4 + k * kBytes / kRows).prefetch(kBytes / kRows);
      std::array<Packed<T>, 4> across;
      across[0] = rows[k];
      WEFT_UNROLL
      for (std::size_t p = 1; p < 4; ++p) {
        across[p] =
            times(rows[p * kPart + k], broadcast<Vector<T>>(UnitRoots<T, kRows>::kAll[p * k]));
      }
      codelet<T>(across);
      WEFT_UNROLL
      for (std::size_t q = 0; q < 4; ++q) {
        rows[q * kPart + k] = twiddled<kWidth>(across[q], q * kPart + k);
      }
    }
  }

  /// The value that a lane must hold, so that interleaving the real and the imaginary parts within
  /// blocks of 16 bytes puts the values in order.
  static constexpr std::size_t interleaved_from(std::size_t lane) {
    constexpr std::size_t kBlock = 16 / sizeof(T);
    constexpr std::size_t kHalf = kBlock / 2;
    return lane / kBlock * kHalf + lane % kHalf + lane % kBlock / kHalf * kWidth / 2;
  }

  /// Transposes either the real parts or the imaginary parts of kWidth rows.
  HWY_INLINE static Square<T> transposed(const Packed<T>* rows, Vector<T> Packed<T>::* part) {
    Square<T> square;
    WEFT_UNROLL
    for (std::size_t i = 0; i < kWidth; ++i) square[i] = rows[interleaved_from(i)].*part;
    transpose<kWidth>(square);
    return square;
  }

  /// With at least as many rows as lanes, one transposition moves all the bits of the lane number.
  HWY_INLINE static void finish_by_squares(const Rows& rows, Complex<T>* to, Upcoming upcoming) {
#pragma GCC unroll 1
    for (std::size_t first = 0; first < kRows; first += kWidth) {
      if constexpr (kIsLarge) {
        upcoming.after(kBytes / 2 + first * kVectorBytes).prefetch(kWidth * kVectorBytes);
      }
      const Square<T> re = transposed(&rows[first], &Packed<T>::re);
      const Square<T> im = transposed(&rows[first], &Packed<T>::im);
      std::array<Packed<T>, kWidth> square;
      WEFT_UNROLL
      for (std::size_t i = 0; i < kWidth; ++i) square[value_in<T>(i)] = {re[i], im[i]};
      codelet<T>(square);
      WEFT_UNROLL
      for (std::size_t i = 0; i < kWidth; ++i) {
        T* const numbers = &to[i * kRows + first].re;
        hn::StoreU(hn::InterleaveLower(Tag<T>(), square[i].re, square[i].im), Tag<T>(), numbers);
        hn::StoreU(hn::InterleaveUpper(Tag<T>(), square[i].re, square[i].im), Tag<T>(),
                   numbers + kWidth);
      }
    }
  }

  /// For fewer rows than lanes. Each run of kLeft values in a row has yet to be transformed.
  template <std::size_t kLeft>
  HWY_INLINE static void finish(Rows& rows, Complex<T>* to) {
    constexpr std::size_t kRadix = std::min(kRows, kLeft);
    WEFT_UNROLL
    for (std::size_t row = 1; row < kRows; ++row) rows[row] = twiddled<kLeft>(rows[row], row);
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
        } else {
          rows[i] = group[i];
        }
      }
    }
    if constexpr (kRadix < kLeft) finish<kLeft / kRadix>(rows, to);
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
  alignas(64) static constexpr auto kTwiddles = [] {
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

template <class T>
using RegisterTransform = void (*)(const Complex<T>* from, Complex<T>* to, Upcoming upcoming);

/// Returns the in-register transform for this length, or null if there is none.
template <class T, std::size_t kRows = 2>
RegisterTransform<T> in_registers(std::size_t length) {
  if constexpr (kRows <= (sizeof(T) == 4 && kVectorBytes == 32 ? 32 : 16)) {
    if (length == kRows * kLanes<T>) return InRegisters<T, kRows>::transform;
    return in_registers<T, 2 * kRows>(length);
  } else {
    return nullptr;
  }
}

WEFT_KERNEL_END

#endif
