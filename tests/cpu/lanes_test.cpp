#include <gtest/gtest.h>
#include <sys/mman.h>

#include <cstring>
#include <random>

#include "support/every_design.hpp"
#include "support/refuses.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/lanes_test.cpp"
#include <hwy/foreach_target.h>

#include <weft/cpu/lane_math-inl.hpp>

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

void check_far_gathers() {
  struct Record {
    std::uint32_t key, value;
  };
  // Only the few pages that are written take memory.
  constexpr std::size_t kBytes = sizeof(Record) << 32;
  void* const memory = mmap(nullptr, kBytes, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  ASSERT_NE(memory, MAP_FAILED);
  auto* const words = static_cast<std::uint32_t*>(memory);
  auto* const records = static_cast<Record*>(memory);
  for (const std::uint32_t far : {(1U << 30) - 1, 1U << 30, (1U << 31) - 1, 1U << 31, ~0U}) {
    const U32 index = select(Mask32::from_bits(0b10), U32(far), 5);
    const Mask32 all = index > 0;
    words[far] = far / 3;
    records[far].value = far / 7;
    const auto word_at = [&](std::uint32_t i) { return words[i]; };
    const auto value_at = [&](std::uint32_t i) { return records[i].value; };
    EXPECT_TRUE(equals(gather(words, index, all), word_at, index)) << far;
    EXPECT_TRUE(equals(gather(records, &Record::value, index, all), value_at, index)) << far;
  }
  const auto before = [&] { return words[1U << 30]; };
  const Mask32 all = U32(1) > 0;
  EXPECT_TRUE(equals(gather(words + (1U << 30) + 9, I32(-9), all), before));
  munmap(memory, kBytes);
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

HWY_EXPORT(check_gathers);
HWY_EXPORT(check_far_gathers);
HWY_EXPORT(check_masks);
HWY_EXPORT(check_empty_braces);
HWY_EXPORT(lanes_of_32_bits);

TEST(Lanes, GathersReachEveryIndexOf32Bits) {
  on_every_target([] { HWY_DYNAMIC_DISPATCH(check_far_gathers)(); });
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
