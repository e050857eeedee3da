#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "lanes/kernel_checks.hpp"

namespace weft::testing {
namespace {

/// `floats` and `doubles` are the maximum errors, in ULPs, that docs/lanes.md states.
struct StatedError {
  const char* name;
  long double (*exact)(long double x, long double y);
  double floats;
  double doubles;
};

#define WEFT_OF_X(name) #name, [](long double x, long double) { return std::name(x); }
#define WEFT_OF_ANGLE(name)                                       \
  #name, [](long double x, long double) {                         \
    return std::abs(x) <= 0x1p20L ? std::name(x) : std::nanl(""); \
  }
#define WEFT_OF_BOTH(name) #name, [](long double x, long double y) { return std::name(x, y); }

constexpr std::array<StatedError, lane_tests::kFunctions> kStated{{
    {WEFT_OF_X(exp), 1.5, 1.5},
    {WEFT_OF_X(exp2), 1.5, 1.5},
    {WEFT_OF_X(expm1), 2.5, 2.5},
    {WEFT_OF_X(log), 1.5, 1.5},
    {WEFT_OF_X(log2), 2.5, 2.5},
    {WEFT_OF_X(log10), 3, 3},
    {WEFT_OF_X(log1p), 2, 2},
    {WEFT_OF_BOTH(pow), 1, 2},
    {WEFT_OF_ANGLE(sin), 3, 3},
    {WEFT_OF_ANGLE(cos), 3, 3},
    {WEFT_OF_ANGLE(tan), 5, 5},
    {WEFT_OF_X(asin), 4.5, 4.5},
    {WEFT_OF_X(acos), 4.5, 4.5},
    {WEFT_OF_X(atan), 3.5, 3.5},
    {WEFT_OF_BOTH(atan2), 3.5, 3.5},
    {WEFT_OF_X(sinh), 3.5, 3.5},
    {WEFT_OF_X(cosh), 3.5, 3.5},
    {WEFT_OF_X(tanh), 3.5, 3.5},
}};

/// The error in units of the last place. It is infinite if a NaN, an infinity or a sign is wrong.
template <class T>
double ulps(T got, long double exact) {
  using Limits = std::numeric_limits<T>;
  const auto rounded = static_cast<T>(exact);
  if (std::isnan(got) || std::isnan(rounded))
    return std::isnan(got) == std::isnan(rounded) ? 0 : HUGE_VAL;
  if (std::signbit(got) != std::signbit(rounded)) return HUGE_VAL;
  if (std::isinf(got) || std::isinf(rounded)) return got == rounded ? 0 : HUGE_VAL;
  const int exponent = std::max(std::ilogb(exact), Limits::min_exponent - 1);
  return static_cast<double>(std::ldexp(std::abs(got - exact), Limits::digits - 1 - exponent));
}

TEST(LaneFunctions, StayWithinTheirStatedErrors) {
  for (const auto& [x, y] : function_arguments(30'000)) {
    const lane_tests::Results got = compute(lane_tests::Functions{}, {x, y});
    for (std::size_t i = 0; i < kStated.size(); ++i) {
      const auto& [name, exact, floats, doubles] = kStated[i];
      ASSERT_LE(ulps(got.floats[i], exact(static_cast<float>(x), static_cast<float>(y))), floats)
          << name << " of the floats " << x << ", " << y;
      const double growth = std::abs(y * std::log(std::abs(x))) / 32;
      const bool grows = name == std::string_view("pow") && growth < 25;
      ASSERT_LE(ulps(got.doubles[i], exact(x, y)), doubles + (grows ? growth : 0))
          << name << " of the doubles " << x << ", " << y;
    }
  }
}

TEST(LaneRandom, GivesThePublishedAnswersOfPhilox) {
  const auto draw = [](std::uint32_t key, std::uint32_t first, std::uint64_t second) {
    using Seed = lanes::Value<std::uint64_t, lanes::OneLane>;
    const auto words = lanes::Random<lanes::OneLane>(Seed(second << 32 | key), first).two_words();
    return std::pair(words[0].pack, words[1].pack);
  };
  EXPECT_EQ(draw(0, 0, 0), std::pair(0xFF1D'AE59U, 0x6CD1'0DF2U));
  EXPECT_EQ(draw(~0U, ~0U, ~0U), std::pair(0x2C3F'628BU, 0xAB4F'D7ADU));
  EXPECT_EQ(draw(0x1319'8A2E, 0x243F'6A88, 0x85A3'08D3), std::pair(0xDD7C'E038U, 0xF62A'4C12U));
}

TEST(LaneRandom, IsUniformAndNeverZeroOrOne) {
  lanes::Random<lanes::OneLane> random(lanes::Value<int, lanes::OneLane>(-1));
  std::array<int, 10> counts{};
  for (int i = 0; i < 10'000; ++i) {
    const auto [first, second] = random.two_uniforms();
    for (const double x : {double{first.pack}, double{second.pack}, random.uniform_double().pack}) {
      ASSERT_TRUE(x > 0 && x < 1);
      ++counts.at(static_cast<std::size_t>(10 * x));
    }
  }
  for (const int count : counts) EXPECT_NEAR(count, 3000, 200);
  EXPECT_EQ(random.draws().pack, 20'000);
}

}  // namespace
}  // namespace weft::testing
