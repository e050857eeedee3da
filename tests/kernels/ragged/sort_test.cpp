#include "kernels/ragged/checks.hpp"
#include "support/refuses.hpp"

namespace weft::testing {
namespace {

template <class K>
void expect_sorting(const std::vector<std::size_t>& lengths, std::uint64_t seed,
                    const Schedule& schedule) {
  testing::expect_sorting<K>(
      lengths, seed, [&](auto keys) { sort::segments(keys, schedule); },
      [&](auto keys, auto values) { sort::segments(keys, values, schedule); });
}

TEST(Sort, EqualsAStableSortUnderEveryDesign) {
  const auto designs = designs_of(sort::variants(), {{"variant", {"per_lane", "per_vector"}},
                                                     {"method", {"partition", "merge", "radix"}},
                                                     {"network", {"2", "7", "16"}},
                                                     {"radix_bits", {"0", "24"}}});
  on_every_design(designs, [](const Schedule& schedule, std::uint64_t seed) {
    constexpr std::array kTypes{expect_sorting<std::uint32_t>, expect_sorting<std::int32_t>,
                                expect_sorting<float>,         expect_sorting<std::uint64_t>,
                                expect_sorting<std::int64_t>,  expect_sorting<double>,
                                expect_sorting<float>};
    kTypes[seed % kTypes.size()](some_lengths(70, 2500, seed), seed, schedule);
  });
}

TEST(Sort, TakesEveryLengthUpToBeyondTheLargestNetwork) {
  std::vector<std::size_t> lengths(290);
  std::iota(lengths.begin(), lengths.end(), 0);
  on_every_target([&] {
    Schedule schedule = sort::default_schedule();
    expect_sorting<std::int32_t>(lengths, 5, schedule);
    schedule.variant = kPerVector;
    expect_sorting<std::uint64_t>(lengths, 5, schedule);
  });
}

TEST(Sort, ThreadsShareOneLongSegment) {
  with_threads(5, [] {
    expect_sorting<float>({3, 70'000, 0}, 5, {.balancing = balancing::MergePath{}, .grain = 1});
  });
}

/// Each byte of a key has one of a few values, so long runs of keys share any leading digit.
template <class K>
void expect_sorting_of_clusters(const std::vector<std::size_t>& lengths, std::uint64_t seed) {
  Random random(seed);
  Ragged<K> keys(lengths);
  for (K& key : keys.values()) {
    for (std::size_t byte = 0; byte < sizeof(K); ++byte) {
      const int values = byte + 1 < sizeof(K) && random.chance(0.9) ? 1 : 2 + int(seed % 3);
      key = key << 8 | K(random.between(0, values - 1) * 127 % 256);
    }
  }
  const Schedule schedule{.balancing = balancing::MergePath{}, .grain = 64};
  expect_sorting_of(
      keys, [&](auto alone) { sort::segments(alone, schedule); },
      [&](auto paired, auto values) { sort::segments(paired, values, schedule); });
}

TEST(Sort, WithValuesOrdersKeysThatShareTheirLeadingDigits) {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    const std::vector<std::size_t> lengths =
        seed % 2 == 0 ? some_lengths(200, 600, seed) : some_lengths(6, 20'000, seed);
    with_threads(seed % 4 < 2 ? 1 : 3, [&] {
      expect_sorting_of_clusters<std::uint32_t>(lengths, seed);
      expect_sorting_of_clusters<std::uint64_t>(lengths, seed);
    });
  }
}

TEST(Sort, WithValuesTakesThousandsOfEmptyAndTinySegments) {
  std::vector<std::size_t> lengths = Lengths{Family::uniform, 0, 2}.draw(9000, 1);
  std::fill_n(lengths.begin() + 100, 5000, 0);
  expect_sorting<double>(lengths, 2, sort::default_schedule());
}

TEST(Sort, TakesKeysThatDefeatAPivot) {
  constexpr std::uint32_t kCount = 20'000;
  for (const auto key : std::vector<std::uint32_t (*)(std::uint32_t)>{
           [](std::uint32_t i) { return i; }, [](std::uint32_t i) { return kCount - i; },
           [](std::uint32_t i) { return std::min(i, kCount - i); },
           [](std::uint32_t /*i*/) { return 0U; }, [](std::uint32_t /*i*/) { return ~0U; },
           [](std::uint32_t i) { return i % 100 == 0 ? i << 16 : 1U << 31; },
           [](std::uint32_t i) { return 1U << std::countr_zero(i + 1) * 2; }}) {
    std::vector<std::uint32_t> keys(kCount);
    for (std::uint32_t i = 0; i < kCount; ++i) keys[i] = key(i);
    std::vector<std::uint32_t> expected = keys;
    std::ranges::sort(expected);
    const std::array<std::size_t, 2> offsets{0, kCount};
    sort::segments(RaggedView<std::uint32_t>(keys, offsets), {.parameters = {{"radix_bits", 0}}});
    EXPECT_TRUE(keys == expected);
  }
}

TEST(Sort, TouchesNothingOutsideItsSegments) {
  on_every_target([] {
    std::vector<int> keys(200);
    std::iota(keys.rbegin(), keys.rend(), 0);
    std::vector<std::string> names(keys.size());
    std::ranges::transform(keys, names.begin(), [](int key) { return std::to_string(key); });
    std::vector<int> expected = keys;
    std::vector<std::size_t> offsets;
    for (std::size_t at = 20; at <= 170; at += 3) offsets.push_back(at);
    for (std::size_t at = 20; at < 170; at += 3) std::swap(expected[at], expected[at + 2]);
    std::vector<int> alone = keys;
    sort::segments(RaggedView<int>(alone, offsets));
    EXPECT_EQ(alone, expected);
    sort::segments(RaggedView<int>(keys, offsets), std::span(names));
    EXPECT_EQ(keys, expected);
    EXPECT_TRUE(
        std::ranges::equal(names, keys, {}, {}, [](int key) { return std::to_string(key); }));
  });
}

TEST(Sort, TakesAnEmptyBatchAndRefusesABadOneUnchanged) {
  EXPECT_EQ(sort::segments(RaggedView<float>()).items, 0);
  EXPECT_EQ(sort::segments(RaggedView<float>(), std::span<int>()).items, 0);
  std::vector<int> keys{2, 1};
  std::vector<int> values{7};
  const std::array<std::size_t, 2> offsets{0, 2};
  const RaggedView<int> view(keys, offsets);
  EXPECT_TRUE(refuses([&] { sort::segments(view, std::span(values)); }, "2 keys, but 1 values"));
  EXPECT_TRUE(refuses([&] { sort::segments(view, {.choices = {{"method", "bubble"}}}); },
                      "it can be partition, merge, radix"));
  EXPECT_EQ(keys, (std::vector{2, 1}));
}

TEST(Sort, ItsFeaturesTellTheKeysEntropy) {
  auto keys = random_batch<std::uint32_t>(std::vector<std::size_t>(100, 50), 1);
  EXPECT_NEAR(*sort::features_of(keys.view()).entropy, 32, 0.1);
  for (std::uint32_t& key : keys.values()) key &= 0xF0;
  const Features features = sort::features_of(keys.view());
  EXPECT_NEAR(*features.entropy, 4, 0.1);
  EXPECT_EQ(features.repeats, 100);
}

}  // namespace
}  // namespace weft::testing
