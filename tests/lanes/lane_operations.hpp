// Write-once kernels that apply every lane operation in the manual to two operands. `Narrow` reads
// the operands' bits as U32, I32 and F32, and `Wide` as U64, I64 and F64.
#ifndef WEFT_TESTS_LANE_OPERATIONS_HPP
#define WEFT_TESTS_LANE_OPERATIONS_HPP

#include <array>
#include <bit>
#include <concepts>
#include <cstdint>
#include <type_traits>

#include <weft/custom.hpp>

namespace lane_operations {

// clang-format off
enum Operation {
  kSum, kDifference, kProduct, kQuotient, kNegation, kAnd, kOr, kXor,
  kLeftShift, kRightShift, kUniformLeftShift, kUniformRightShift,
  kLess, kLessOrEqual, kGreater, kGreaterOrEqual, kEqual, kUnequal, kMaskLogic,
  kMin, kMax, kAbs, kSqrt, kFloor, kHighestBit, kShortProduct, kConvert, kOperations
};
// clang-format on

template <class Word>
struct Operands {
  Word a;
  Word b;
};

template <class Word>
using FloatOf = std::conditional_t<sizeof(Word) == 4, float, double>;

/// The bits of each result, for unsigned, signed and floating operands. They are 0 for an operation
/// that the type lacks.
template <class Word>
using Results = std::array<std::array<Word, kOperations>, 3>;

template <class T>
inline constexpr std::size_t kRow = std::floating_point<T> ? 2 : std::is_signed_v<T>;

/// Targets may differ in which NaN they give, so all NaNs are recorded alike.
template <class Word, class T>
WEFT_PORTABLE Word bits_of(T value) {
  if constexpr (std::floating_point<T>) {
    if (value != value) return ~Word{0};  // NOLINT(misc-redundant-expression)
  }
  return std::bit_cast<Word>(value);
}

/// The context is the count of the uniform shifts.
template <class Word>
struct Apply : weft::Items<Operands<Word>, Results<Word>, int>, weft::WriteOnce<1, 8> {};

struct Narrow : Apply<std::uint32_t> {
  void run(weft::ItemList, const weft::Schedule&, weft::Counters&) const;
};

struct Wide : Apply<std::uint64_t> {
  void run(weft::ItemList, const weft::Schedule&, weft::Counters&) const;
};

/// The tests run these kernels without a graph.
inline void add_kernels(weft::Registry& /*registry*/) {}

}  // namespace lane_operations
#endif

#ifdef WEFT_LANES
WEFT_KERNEL_BEGIN(lane_operations)

template <class Kernel, class Word, class Live>
struct ApplyLanes : Kernel {
  using Words = Lanes<Word>;

  struct State {
    Words a, b;
    WEFT_INLINE auto fields() { return std::tie(a, b); }
  };

  WEFT_INLINE State start(Words item) const {
    const Live all = item >= 0;
    return {per_lane(item, [&](Word i) { return this->inputs[i].a; }),
            gather(this->inputs.data(), &Operands<Word>::b, item, all)};
  }

  WEFT_INLINE Live step(State& /*state*/, Live live) const { return live; }

  WEFT_INLINE void finish(const State& state, Words item, Live live) const {
    apply_as<Word>(state, item, live);
    apply_as<std::make_signed_t<Word>>(state, item, live);
    apply_as<FloatOf<Word>>(state, item, live);
  }

  template <class T>
  WEFT_INLINE void apply_as(const State& state, Words item, Live live) const {
    Words results[kOperations]{};
    const auto put = [&](Operation operation, auto result) WEFT_LAMBDA {
      results[operation] = per_lane(result, [](auto value) { return bits_of<Word>(value); });
    };
    const auto truth = [](Live mask) WEFT_LAMBDA { return select(mask, Words(1), 0); };
    const Lanes<T> a = state.a.template as<T>();
    const Lanes<T> b = state.b.template as<T>();
    put(kSum, a + b);
    put(kDifference, a - b);
    put(kProduct, a * b);
    put(kNegation, -a);
    put(kAnd, a & b);
    put(kOr, a | b);
    put(kXor, a ^ b);
    put(kLess, truth(a < b));
    put(kLessOrEqual, truth(a <= b));
    put(kGreater, truth(a > b));
    put(kGreaterOrEqual, truth(a >= b));
    put(kEqual, truth(a == b));
    put(kUnequal, truth(a != b));
    put(kMaskLogic, truth(((a < b) & !(a < 1)) | (b == 0)));
    put(kMin, min(a, b));
    put(kMax, max(a, b));
    put(kAbs, abs(a));
    if constexpr (std::floating_point<T>) {
      put(kQuotient, a / b);
      put(kSqrt, sqrt(a));
      put(kFloor, floor(a));
      put(kConvert, convert<std::make_signed_t<Word>>(a));
    } else {
      put(kLeftShift, a << b);
      put(kRightShift, a >> b);
      put(kUniformLeftShift, a << this->context);
      put(kUniformRightShift, a >> this->context);
      put(kHighestBit, highest_bit(a));
      put(kConvert, convert<FloatOf<Word>>(a));
    }
    if constexpr (std::same_as<T, std::int64_t>) put(kShortProduct, short_product(a, b));
    for (std::size_t operation = 0; operation < kOperations; ++operation) {
      const auto write = [&](Word i, Word bits) { this->outputs[i][kRow<T>][operation] = bits; };
      for_each(live, write, item, results[operation]);
    }
  }
};

using NarrowLanes = ApplyLanes<Narrow, std::uint32_t, Mask32>;
using WideLanes = ApplyLanes<Wide, std::uint64_t, Mask64>;

WEFT_KERNEL_END
#endif
