// The back end of lane kernels on a SIMD target: see lanes/one_lane.hpp for what each function
// does.
//
// A kernel's file is read once, so its functions have no SIMD target. Only the functions here do.
// They are all inlined, with the kernel's, into the functions of lane_kernel-inl.hpp.
#if defined(WEFT_CPU_SIMD_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef WEFT_CPU_SIMD_LANES_INL
#undef WEFT_CPU_SIMD_LANES_INL
#else
#define WEFT_CPU_SIMD_LANES_INL
#endif

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include <weft/cpu/lanes-inl.hpp>
#include <weft/cpu/transpose-inl.hpp>
#include <weft/lanes/one_lane.hpp>

HWY_BEFORE_NAMESPACE();
namespace weft::lanes::HWY_NAMESPACE {

template <class S, class Parts>
struct VectorPack;

/// The copy constructor makes calls pass a pack by address. In registers, a function with a SIMD
/// target and one without would pass it differently, wherever a call is not inlined.
template <class S, std::size_t... kPart>
struct VectorPack<S, std::index_sequence<kPart...>> {
  using Number = S;

  Lanes<S> parts[sizeof...(kPart)];

  VectorPack() : parts{Lanes<S>((void(kPart), S{0}))...} {}
  VectorPack(const VectorPack& other) : parts{other.parts[kPart]...} {}
  VectorPack& operator=(const VectorPack& other) {  // NOLINT(bugprone-unhandled-self-assignment)
    ((parts[kPart].raw = other.parts[kPart].raw), ...);
    return *this;
  }

  /// `part(i)` returns the vector number i.
  template <std::invocable<std::size_t> Part>
  HWY_INLINE explicit VectorPack(Part part) : parts{Lanes<S>(part(kPart))...} {}
};

/// Has as many lanes as `kVectors` vectors of 32-bit numbers. 64-bit numbers take twice the
/// vectors.
template <std::size_t kVectors>
struct Simd {
  static constexpr std::size_t kLanes = kVectors * U32::kCount;

  template <class S>
  using Pack = VectorPack<S, std::make_index_sequence<kLanes / Lanes<S>::kCount>>;

  template <class S>
  static Pack<S> broadcast(S number) {
    return Pack<S>([&](std::size_t) HWY_ATTR { return Lanes<S>(number); });
  }
  template <class S>
  static Pack<S> from_scalars(const std::array<S, kLanes>& numbers) {
    return Pack<S>([&](std::size_t i) HWY_ATTR {
      return hn::LoadU(typename Lanes<S>::Tag(), &numbers[i * Lanes<S>::kCount]);
    });
  }
  template <class P>
  static auto scalars(const P& a) {
    std::array<typename P::Number, kLanes> numbers;
    std::memcpy(numbers.data(), a.parts, sizeof numbers);
    asm("" : "+m"(numbers));  // reading them from memory takes fewer instructions than extracting
    return numbers;
  }
  template <class P>
  static auto at(const P& a, std::size_t lane) {
    typename P::Number number;
    std::memcpy(&number, reinterpret_cast<const char*>(a.parts) + lane * sizeof number,
                sizeof number);
    return number;
  }

  /// `member` points into the first lane's record. Loads a Word from that place in every record.
  template <class Word, class Record>
  static Pack<Word> load_member(const std::array<const Record*, kLanes>& records,
                                const void* member) {
    const auto offset = static_cast<std::size_t>(static_cast<const char*>(member) -
                                                 reinterpret_cast<const char*>(records[0]));
    return Pack<Word>([&](std::size_t i) HWY_ATTR {
      return load_transposed<Word>(&records[i * Lanes<Word>::kCount], offset);
    });
  }

  template <class To, class P>
  static Pack<To> reinterpret(const P& a) {
    return Pack<To>([&](std::size_t i) HWY_ATTR { return a.parts[i].template as<To>(); });
  }

  template <class To, class P>
  static Pack<To> convert(const P& a) {
    using From = P::Number;
    if constexpr (sizeof(To) > sizeof(From)) {
      return widened<To>(a);
    } else if constexpr (sizeof(To) < sizeof(From)) {
      return narrowed<To>(a);
    } else if constexpr (std::integral<To> == std::integral<From>) {
      return reinterpret<To>(a);
    } else {
      return Pack<To>([&](std::size_t i) HWY_ATTR {
        return hn::ConvertTo(typename Lanes<To>::Tag(), a.parts[i].raw);
      });
    }
  }

// Defines a function of two packs from an expression of their vectors x and y.
#define WEFT_BINARY(name, Result, expression)         \
  template <class P, class S = P::Number>             \
  static Pack<Result> name(const P& a, const P& b) {  \
    return Pack<Result>([&](std::size_t i) HWY_ATTR { \
      const Lanes<S> x = a.parts[i];                  \
      const Lanes<S> y = b.parts[i];                  \
      return expression;                              \
    });                                               \
  }

  WEFT_BINARY(add, S, x + y)
  WEFT_BINARY(subtract, S, x - y)
  WEFT_BINARY(multiply, S, x* y)
  WEFT_BINARY(high_product, S, upper_halves_of_products(x, y))
  WEFT_BINARY(divide, S, x / y)
  WEFT_BINARY(min, S, HWY_NAMESPACE::min(x, y))
  WEFT_BINARY(max, S, HWY_NAMESPACE::max(x, y))
  WEFT_BINARY(bit_and, S, x& y)
  WEFT_BINARY(bit_or, S, x | y)
  WEFT_BINARY(bit_xor, S, x ^ y)
  WEFT_BINARY(shift_left, S, x << y)
  WEFT_BINARY(shift_right, S, x >> y)
  WEFT_BINARY(equal, WordFor<S>, words_of(x == y))
  WEFT_BINARY(less, WordFor<S>, words_of(x < y))
  WEFT_BINARY(less_or_equal, WordFor<S>, words_of(x <= y))
#undef WEFT_BINARY

  template <class P>
  static P shift_left(const P& a, int count) {
    return P([&](std::size_t i) HWY_ATTR { return a.parts[i] << count; });
  }
  template <class P>
  static P shift_right(const P& a, int count) {
    return P([&](std::size_t i) HWY_ATTR { return a.parts[i] >> count; });
  }
  template <class P>
  static P sqrt(const P& a) {
    return P([&](std::size_t i) HWY_ATTR { return hn::Sqrt(a.parts[i].raw); });
  }
  template <class P>
  static P floor(const P& a) {
    return P([&](std::size_t i) HWY_ATTR { return hn::Floor(a.parts[i].raw); });
  }

  template <class M, class P>
  static P select(const M& mask, const P& yes, const P& no) {
    return P([&](std::size_t i) HWY_ATTR {
      return HWY_NAMESPACE::select(hn::MaskFromVec(mask.parts[i].raw), yes.parts[i], no.parts[i]);
    });
  }

  template <class M, class Word = M::Number>
  static LaneMask bits(const M& mask) {
    LaneMask lanes = 0;
    for (std::size_t i = 0; i < std::size(mask.parts); ++i) {
      lanes |= Mask<Word>(hn::MaskFromVec(mask.parts[i].raw)).bits() << i * Lanes<Word>::kCount;
    }
    return lanes;
  }
  static Pack<std::uint32_t> from_bits(LaneMask lanes) {
    return Pack<std::uint32_t>([&](std::size_t i) HWY_ATTR {
      return words_of(Mask32::from_bits(lanes >> i * U32::kCount & first_lanes(U32::kCount)));
    });
  }

 private:
  template <class Word>
  HWY_INLINE static Lanes<Word> words_of(Mask<Word> mask) {
    return hn::VecFromMask(typename Lanes<Word>::Tag(), mask.raw);
  }

  HWY_INLINE static U32 upper_halves_of_products(U32 x, U32 y) {
    const auto odd_lanes = [](U32 words) HWY_ATTR {
      return hn::BitCast(U32::Tag(), hn::ShiftRight<32>(hn::BitCast(U64::Tag(), words.raw)));
    };
    const auto even = hn::BitCast(U32::Tag(), hn::MulEven(x.raw, y.raw));
    const auto odd = hn::BitCast(U32::Tag(), hn::MulEven(odd_lanes(x), odd_lanes(y)));
    return hn::OddEven(odd, odd_lanes(even));
  }

  /// An integer is extended according to its own sign.
  template <class To, class P, class From = P::Number>
  static Pack<To> widened(const P& a) {
    using Wide = std::conditional_t<std::integral<To>, hwy::MakeWide<From>, To>;
    return Pack<To>([&](std::size_t i) HWY_ATTR {
      const hn::Half<typename Lanes<From>::Tag> half;
      const auto whole = a.parts[i / 2].raw;
      const auto own = i % 2 == 0 ? hn::LowerHalf(half, whole) : hn::UpperHalf(half, whole);
      return Lanes<Wide>(hn::PromoteTo(typename Lanes<Wide>::Tag(), own)).template as<To>();
    });
  }

  template <class To, class P>
  static Pack<To> narrowed(const P& a) {
    return Pack<To>([&](std::size_t i) HWY_ATTR {
      const typename Lanes<To>::Tag tag;
      const auto lower = a.parts[2 * i].raw;
      const auto upper = a.parts[2 * i + 1].raw;
      if constexpr (std::integral<typename P::Number>) {
        return hn::ConcatEven(tag, hn::BitCast(tag, upper), hn::BitCast(tag, lower));
      } else {
        const hn::Half<typename Lanes<To>::Tag> half;
        return hn::Combine(tag, hn::DemoteTo(half, upper), hn::DemoteTo(half, lower));
      }
    });
  }
};

}  // namespace weft::lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
