// Compares each exact operation of a back end with plain code that works in wider numbers.
#pragma once

#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <limits>
#include <random>
#include <vector>

#include <weft/lanes.hpp>

namespace weft::testing {

template <class T>
std::vector<T> awkward_numbers() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> numbers{Limits::lowest(), Limits::min(), Limits::max(),
                         static_cast<T>(Limits::max() / 2)};
  for (const int n : {0, 1, -1, 2, 7, 8, -9, 16, 31, 32, 63, 64})
    numbers.push_back(static_cast<T>(n));
  if constexpr (std::floating_point<T>) {
    numbers.insert(numbers.end(),
                   {Limits::quiet_NaN(), Limits::infinity(), Limits::denorm_min(), -T{0}, 0.5, -2.5,
                    0x1p31, -0x1p31, 0x1p32, 0x1p63, 0x1p64, 0x1.8p31, 255.5, -0.75});
  }
  std::mt19937_64 random(1);
  while (numbers.size() < 48) {
    const auto bits = static_cast<std::int64_t>(random());
    numbers.push_back(static_cast<T>(bits >> random() % 64));
  }
  return numbers;
}

/// What `convert` must give.
template <class To, class From>
To converted(From x) {
  if constexpr (std::floating_point<From> && std::integral<To>) {
    using Limits = std::numeric_limits<To>;
    return std::isnan(x)
               ? To{0}
               : static_cast<To>(std::clamp<long double>(x, Limits::min(), Limits::max()));
  } else {
    return static_cast<To>(x);
  }
}

template <class B, class T>
class OperatorChecks {
 public:
  static void run() {
    const std::vector<T> numbers = awkward_numbers<T>();
    for (std::size_t first = 0; first < numbers.size() * numbers.size(); first += B::kLanes) {
      OperatorChecks checks;
      for (std::size_t lane = 0; lane < B::kLanes; ++lane) {
        // NOLINTBEGIN(bugprone-signed-char-misuse): std::int8_t is a number here
        checks.as_[lane] = numbers[(first + lane) % numbers.size()];
        checks.bs_[lane] = numbers[(first + lane) / numbers.size()];
        // NOLINTEND(bugprone-signed-char-misuse)
      }
      checks.check_all();
      if (::testing::Test::HasFailure()) return;
    }
  }

 private:
  using V = lanes::Value<T, B>;
  __extension__ using Wide = std::conditional_t<std::integral<T>, __int128, T>;
  static constexpr int kBits = 8 * sizeof(T);

  template <class Got>
  void expect(const char* what, const Got& got, auto plain) const {
    for (std::size_t lane = 0; lane < B::kLanes; ++lane) {
      const auto stored = B::at(got.pack, lane);
      const auto wanted = plain(Wide{as_[lane]}, Wide{bs_[lane]});
      if constexpr (lanes::Truths<Got>) {
        report(what, lane, static_cast<long double>(stored != 0), wanted);
      } else {
        report(what, lane, stored, static_cast<Got::Number>(wanted));
      }
    }
  }

  void report(const char* what, std::size_t lane, long double got, long double wanted) const {
    EXPECT_TRUE(std::isnan(wanted) ? std::isnan(got)
                                   : got == wanted && std::signbit(got) == std::signbit(wanted))
        << what << " of " << as_[lane] << " and " << bs_[lane] << " is " << got << ", not "
        << wanted;
  }

// `a` and `b` are lanes in the first expression, and plain numbers in the second.
#define WEFT_CHECK(in_lanes, plain) \
  expect(#in_lanes, in_lanes,       \
         []([[maybe_unused]] Wide a, [[maybe_unused]] Wide b) { return plain; })
#define WEFT_CHECK_SAME(expression) WEFT_CHECK(expression, expression)

  void check_all() const {
    const V a = V::of(B::from_scalars(as_));
    const V b = V::of(B::from_scalars(bs_));
    WEFT_CHECK_SAME(a + b);
    WEFT_CHECK_SAME(3 - a);
    WEFT_CHECK_SAME(-a * 5);
    WEFT_CHECK_SAME(a == b);
    WEFT_CHECK_SAME(a != b && !(a < 7));
    WEFT_CHECK_SAME(a <= b || 7 > b);
    WEFT_CHECK_SAME((a >= b) != !a);
    WEFT_CHECK(min(a, b), std::min(a, b));
    WEFT_CHECK(max(a, b), std::max(a, b));
    WEFT_CHECK(select(convert<double>(a) > 1, 9, b), a > 1 ? 9 : b);
    WEFT_CHECK(convert<T>(convert<float>(a) > 1), a > 1);
    V changed = a;
    WEFT_CHECK(changed++, a);
    WEFT_CHECK(changed -= b, a + 1 - b);
    check_conversions<std::uint8_t, std::int16_t, std::uint32_t, std::int32_t, std::uint64_t,
                      std::int64_t, float, double>(a);
    if constexpr (std::integral<T>) {
      check_integers(a, b);
    } else {
      check_floats(a, b);
    }
  }

  template <class... To>
  void check_conversions(const V& a) const {
    (WEFT_CHECK(convert<To>(a), converted<To>(static_cast<T>(a))), ...);
  }

  void check_integers(const V& a, const V& b) const {
    using Unsigned = std::make_unsigned_t<T>;
    WEFT_CHECK(a * b, static_cast<std::uint64_t>(a) * static_cast<std::uint64_t>(b));
    WEFT_CHECK(a / b, b == 0 ? 0 : a / b);
    WEFT_CHECK(a % b, b == 0 ? a : a % b);
    WEFT_CHECK_SAME((a & b) ^ (~a | 5));
    WEFT_CHECK_SAME(a << 3);
    WEFT_CHECK_SAME(a >> 40);
    WEFT_CHECK(a << b, b < 0 || b >= kBits ? 0 : a << b);
    WEFT_CHECK(a >> b, a >> (b < 0 || b >= kBits ? kBits : b));
    WEFT_CHECK(abs(a), a < 0 ? -a : a);
    WEFT_CHECK(popcount(a), std::popcount(static_cast<Unsigned>(a)));
    WEFT_CHECK(highest_bit(a), kBits - 1 - std::countl_zero(static_cast<Unsigned>(a)));
    if constexpr (std::same_as<T, std::uint32_t>) WEFT_CHECK(high_product(a, b), a * b >> 32);
  }

  void check_floats(const V& a, const V& b) const {
    using std::abs, std::ceil, std::copysign, std::floor, std::isfinite, std::isnan, std::round,
        std::sqrt, std::trunc;
    WEFT_CHECK_SAME(a * b);
    WEFT_CHECK_SAME(a / b);
    WEFT_CHECK_SAME(copysign(abs(a), b));
    WEFT_CHECK_SAME(sqrt(a));
    WEFT_CHECK_SAME(floor(a));
    WEFT_CHECK_SAME(ceil(a));
    WEFT_CHECK_SAME(trunc(a));
    WEFT_CHECK_SAME(round(a));
    WEFT_CHECK_SAME(isnan(a) || isfinite(b));
  }

#undef WEFT_CHECK_SAME
#undef WEFT_CHECK

  std::array<lanes::Stored<T>, B::kLanes> as_{};
  std::array<lanes::Stored<T>, B::kLanes> bs_{};
};

template <class B>
void check_operators() {
  [&]<class... T>(T...) { (OperatorChecks<B, T>::run(), ...); }(
      std::int8_t{}, std::uint16_t{}, std::int32_t{}, std::uint32_t{}, std::int64_t{},
      std::uint64_t{}, float{}, double{});
}

}  // namespace weft::testing
