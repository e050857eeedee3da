#include <gtest/gtest.h>

#include <cstring>
#include <random>

#include "support/every_design.hpp"
#include "support/refuses.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/lanes_test.cpp"
#include <hwy/foreach_target.h>

#include <weft/cpu/lanes-inl.hpp>

WEFT_KERNEL_BEGIN(weft::testing)
namespace {

/// Values of every magnitude below 2^bits. With all the bits, signed ones may be negative.
template <class T>
Lanes<T> draw(std::mt19937_64& engine, int bits = 8 * sizeof(T)) {
  return per_lane(Lanes<T>(T{0}), [&](T) {
    const std::uint64_t value = engine() >> (64 - bits);
    return static_cast<T>(engine() % 2 == 0 ? value : value >> engine() % bits);
  });
}

template <class T, class Scalar, class... In>
bool equals(Lanes<T> actual, Scalar scalar, Lanes<In>... inputs) {
  for (std::size_t lane = 0; lane < Lanes<T>::kCount; ++lane) {
    if (actual.scalars()[lane] != static_cast<T>(scalar(inputs.scalars()[lane]...))) return false;
  }
  return true;
}

template <class T>
void check_arithmetic_of(std::mt19937_64& engine) {
  using Word = typename Lanes<T>::Word;
  const Lanes<T> a = draw<T>(engine);
  const Lanes<T> b = select(draw<T>(engine, 2) == 0, a, draw<T>(engine));
  const Lanes<T> places = draw<T>(engine, sizeof(T) == 4 ? 5 : 6);
  const int place = static_cast<int>(places.scalars()[0]);
  const auto weight = [](auto mask, T value) HWY_ATTR { return select(mask, Lanes<T>(value), 0); };
  const Lanes<T> relations = weight(a < b, 1) | weight(a <= b, 2) | weight(a > b, 4) |
                             weight(a >= b, 8) | weight(a == b, 16) | weight(a != b, 32);
  const auto relate = [](T x, T y) { return x == y ? 2 + 8 + 16 : 32 + (x < y ? 1 + 2 : 4 + 8); };
  const std::array agreed{equals(
                              a + b, [](Word x, Word y) { return x + y; }, a, b),
                          equals(
                              -a, [](Word x) { return -x; }, a),
                          equals(
                              a ^ b, [](T x, T y) { return x ^ y; }, a, b),
                          equals(
                              min(a, b), [](T x, T y) { return std::min(x, y); }, a, b),
                          equals(
                              max(a, b), [](T x, T y) { return std::max(x, y); }, a, b),
                          equals(
                              a << places, [](Word x, T y) { return x << y; }, a, places),
                          equals(
                              a >> places, [](T x, T y) { return x >> y; }, a, places),
                          equals(
                              a << place, [&](Word x) { return x << place; }, a),
                          equals(
                              a >> place, [&](T x) { return x >> place; }, a),
                          equals(relations, relate, a, b)};
  EXPECT_EQ(std::ranges::find(agreed, false) - agreed.begin(), std::ssize(agreed));
}

void check_arithmetic() {
  std::mt19937_64 engine(1);
  for (int round = 0; round < 500 && !::testing::Test::HasFailure(); ++round) {
    check_arithmetic_of<std::uint32_t>(engine);
    check_arithmetic_of<std::int32_t>(engine);
    check_arithmetic_of<std::uint64_t>(engine);
    check_arithmetic_of<std::int64_t>(engine);
  }
}

void check_short_product() {
  std::mt19937_64 engine(2);
  for (int round = 0; round < 500; ++round) {
    const I64 a = draw<std::int64_t>(engine, 32);
    const I64 b = draw<std::int64_t>(engine, 32);
    ASSERT_TRUE(equals(short_product(a, b), std::multiplies<std::uint64_t>(), a, b));
  }
}

void check_highest_bit() {
  for (int place = 0; place < 52; ++place) {
    const std::uint64_t least = std::uint64_t{1} << place;
    ASSERT_TRUE(equals(highest_bit(least), [&] { return place; })) << place;
    ASSERT_TRUE(equals(highest_bit(2 * least - 1), [&] { return place; })) << place;
  }
}

void check_gathers() {
  std::mt19937_64 engine(3);
  std::vector<std::uint32_t> words(256);
  for (std::uint32_t& word : words) word = static_cast<std::uint32_t>(engine());
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(words.data());
  const auto word_at = [&](std::uint32_t i) { return words[i < 256 ? i : 0]; };
  const auto bytes_at = [&](std::int64_t offset) {
    std::uint64_t result = 0;
    std::memcpy(&result, bytes + (offset < 1000 ? offset : 0), sizeof(result));
    return result;
  };
  for (int round = 0; round < 500; ++round) {
    const U32 index = draw<std::uint32_t>(engine);
    ASSERT_TRUE(equals(gather(words.data(), index, index < 256), word_at, index));
    const I64 offset = draw<std::int64_t>(engine, 40);
    ASSERT_TRUE(equals(gather_bytes(bytes, offset, offset < 1000), bytes_at, offset));
  }
}

template <class Word>
void check_masks_of() {
  constexpr LaneMask kAll = first_lanes(Lanes<Word>::kCount);
  const Lanes<Word> lane = hn::Iota(typename Lanes<Word>::Tag(), 0);
  for (LaneMask bits = 0; bits <= kAll; ++bits) {
    const auto mask = Mask<Word>::from_bits(bits);
    LaneMask visited = 0;
    for_each(mask, [&](Word number) { visited += LaneMask{1} << number; }, lane);
    ASSERT_EQ(visited, bits);
    ASSERT_EQ((!mask).bits(), kAll & ~bits);
  }
}

void check_empty_braces() {
  alignas(U32) std::array<std::byte, sizeof(U32)> memory;
  memory.fill(std::byte{0xff});
  EXPECT_EQ((*new (memory.data()) U32{} != 0).bits(), 0);
  memory.fill(std::byte{0xff});
  EXPECT_EQ((new (memory.data()) Mask32{})->bits(), 0);
}

void check_masks() {
  check_masks_of<std::uint32_t>();
  check_masks_of<std::uint64_t>();
}

std::size_t lanes_of_32_bits() { return U32::kCount; }

}  // namespace
WEFT_KERNEL_END

#if HWY_ONCE
namespace weft::testing {
namespace {

HWY_EXPORT(check_arithmetic);
HWY_EXPORT(check_short_product);
HWY_EXPORT(check_highest_bit);
HWY_EXPORT(check_gathers);
HWY_EXPORT(check_masks);
HWY_EXPORT(check_empty_braces);
HWY_EXPORT(lanes_of_32_bits);

TEST(Lanes, SumsShiftsAndComparisonsEqualScalarOnes) {
  on_every_target([] { HWY_DYNAMIC_DISPATCH(check_arithmetic)(); });
}

TEST(Lanes, AShortProductKeepsAllItsBits) {
  on_every_target([] { HWY_DYNAMIC_DISPATCH(check_short_product)(); });
}

TEST(Lanes, TheHighestBitIsExactOnBothSidesOfEachPowerOfTwo) {
  on_every_target([] { HWY_DYNAMIC_DISPATCH(check_highest_bit)(); });
}

TEST(Lanes, GathersIgnoreTheIndicesOfLanesThatAreNotLive) {
  on_every_target([] { HWY_DYNAMIC_DISPATCH(check_gathers)(); });
}

TEST(Lanes, EveryMaskVisitsExactlyItsLanes) {
  on_every_target([] { HWY_DYNAMIC_DISPATCH(check_masks)(); });
}

TEST(Lanes, EmptyBracesGiveZeros) {
  on_every_target([] { HWY_DYNAMIC_DISPATCH(check_empty_braces)(); });
}

TEST(SimdTarget, KernelsRunOnTheOneThatWasChosen) {
  std::vector<std::string_view> used;
  on_every_target([&] {
    used.push_back(simd_target());
    EXPECT_EQ(HWY_DYNAMIC_DISPATCH(lanes_of_32_bits)() * 4, vector_bytes());
  });
  EXPECT_EQ(used, simd_targets());
}

TEST(SimdTarget, AnUnknownOneIsRefusedWithTheKnownOnes) {
  EXPECT_TRUE(refuses([] { use_simd_target("MMX"); }, simd_targets().front()));
}

}  // namespace
}  // namespace weft::testing
#endif
