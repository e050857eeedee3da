#include "kernels/ragged/checks.hpp"
#include "support/refuses.hpp"

namespace weft::testing {
namespace {

using segmented::Max;
using segmented::Min;
using segmented::Sum;

const std::vector<Schedule> kDesigns =
    designs_of(segmented::variants(), {{"variant", {"per_lane", "per_vector", "per_lane"}}});

template <class T, class Op>
void expect_folds_under_every_design(const Op& op = {}) {
  on_every_design(kDesigns, [&](const Schedule& schedule, std::uint64_t seed) {
    expect_folds<T>(
        some_lengths(70, 900, seed), seed, op,
        [&](const auto&... arguments) { segmented::reduce(arguments..., schedule); },
        [&](const auto&... arguments) { segmented::scan(arguments..., schedule); });
  });
}

TEST(Segmented, TheLibrarysOperatorsEqualALoopUnderEveryDesign) {
  expect_folds_under_every_design<float, Sum<float>>();
  expect_folds_under_every_design<float, Max<float>>();
  expect_folds_under_every_design<double, Min<double>>();
  expect_folds_under_every_design<std::int32_t, Sum<std::int32_t>>();
  expect_folds_under_every_design<std::uint32_t, Min<std::uint32_t>>();
  expect_folds_under_every_design<std::uint64_t, Max<std::uint64_t>>();
}

TEST(Segmented, AUsersOperatorNeedNotCommute) {
  expect_folds_under_every_design<Affine, Compose>();
}

TEST(Segmented, SelectKeepsTheOrderUnderEveryDesign) {
  on_every_design(kDesigns, [](const Schedule& schedule, std::uint64_t seed) {
    expect_selection(some_lengths(70, 900, seed), seed, [&](const auto& values) {
      return segmented::select(values, IsOdd(), schedule);
    });
  });
}

TEST(Segmented, TakesAnEmptyBatchAndRefusesABadOneUnchanged) {
  EXPECT_EQ(segmented::reduce(RaggedView<int>(), std::span<int>()).items, 0);
  EXPECT_EQ(segmented::scan(RaggedView<int>(), std::span<int>()).items, 0);
  EXPECT_EQ(segmented::select(RaggedView<std::uint32_t>(), IsOdd()).size(), 0);
  std::vector<int> values{1, 2, 3, 4};
  const std::vector<std::size_t> offsets{0, 0, 3};
  const RaggedView<int> view({values.data(), 3}, offsets);
  std::vector<int> totals(3, -1);
  EXPECT_TRUE(refuses([&] { segmented::reduce(view, totals); }, "2 segments, but room for 3"));
  EXPECT_TRUE(refuses([&] { segmented::reduce(view, std::span(values).last(2)); }, "overlap"));
  EXPECT_TRUE(refuses([&] { segmented::scan(view, values); }, "3 values, but room for 4"));
  EXPECT_TRUE(refuses([&] { segmented::scan(view, std::span(values).last(3)); }, "overlap"));
  EXPECT_EQ(values, (std::vector{1, 2, 3, 4}));
  segmented::reduce(view, std::span(totals).first(2), segmented::Operator{std::multiplies{}, 1});
  EXPECT_EQ(totals, (std::vector{1, 6, -1}));
}

TEST(Workloads, EachFamilyHasItsShapeAndASeedFixesIt) {
  const auto share_under = [](Family family, std::size_t bound) {
    const std::vector<std::size_t> lengths = Lengths{family, 1, 1000}.draw(10'000, 1);
    EXPECT_EQ(lengths, (Lengths{family, 1, 1000}.draw(10'000, 1)));
    EXPECT_EQ(std::ranges::min(lengths), 1);
    EXPECT_LE(std::ranges::max(lengths), 1000);
    return double(std::ranges::count_if(lengths, [&](std::size_t n) { return n < bound; })) / 1e4;
  };
  EXPECT_NEAR(share_under(Family::uniform, 251), 0.25, 0.02);
  EXPECT_NEAR(share_under(Family::power_law, 2), 0.5, 0.02);
  EXPECT_NEAR(share_under(Family::power_law, 16), 0.94, 0.01);
  EXPECT_NEAR(share_under(Family::bimodal, 17), 0.9, 0.02);
  EXPECT_NEAR(share_under(Family::bimodal, 750), 0.9, 0.02);
  EXPECT_EQ(share_under(Family::giant, 17), 0.9999);
}

}  // namespace
}  // namespace weft::testing
