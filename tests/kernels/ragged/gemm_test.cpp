#include <weft/kernels/gemm/workload.hpp>

#include "kernels/ragged/checks.hpp"
#include "support/refuses.hpp"

namespace weft::testing {
namespace {

using Matrix = gemm::Matrix<float>;

TEST(Gemm, EqualsTheDefinitionUnderEveryDesign) {
  const auto designs = designs_of(gemm::variants(), {{"packing", {"when_large", "always", "never"}},
                                                     {"tile_vectors", {"1", "3", "4"}},
                                                     {"tile_rows", {"3", "16"}},
                                                     {"block_depth", {"24", "512"}},
                                                     {"block_kilobytes", {"4"}}});
  on_every_design(designs, [](const Schedule& schedule, std::uint64_t seed) {
    const auto multiply = [&](auto products) { gemm::multiply(products, schedule); };
    seed % 4 < 2 ? expect_products<float>(20, 85, seed, multiply)
                 : expect_products<double>(20, 50, seed, multiply);
  });
}

TEST(Gemm, EveryTileIsWithinTheBoundOfASum) {
  on_every_target([] {
    gemm::RandomProducts<float> batch({Family::uniform, 1, 70}, 150, 1);
    gemm::multiply(batch.items);
    const Ragged<float> got = batch.c;
    std::ranges::for_each(batch.items, gemm::multiply_reference<float>);
    for (std::size_t i = 0; i < got.size(); ++i) {
      const auto depth = static_cast<float>(batch.items[i].depth());
      EXPECT_TRUE(std::ranges::equal(got[i], batch.c[i], [&](float a, float b) {
        return std::abs(a - b) <= depth * depth * std::numeric_limits<float>::epsilon();
      }));
    }
  });
}

TEST(Gemm, ThreadsShareOneLargeProduct) {
  for (const std::uint64_t seed : {1, 2, 3}) {
    with_threads(
        3, [&] { expect_products<double>(2, 170, seed, [](auto all) { gemm::multiply(all); }); });
  }
}

TEST(Gemm, APlainCallPacksLargeProductsAndSharesALoneOne) {
  const auto schedule_for = [](std::size_t side, std::size_t count) {
    const gemm::RandomProducts<float> batch({Family::uniform, side, side}, count, 1);
    return with_threads(2, [&] { return gemm::schedule_for(batch.items); });
  };
  EXPECT_FALSE(schedule_for(256, 16).choices.contains("packing"));
  EXPECT_EQ(name_of(schedule_for(600, 1).balancing), "merge_path");
}

TEST(Gemm, AColumnMajorMatrixIsTheTransposeOfARowMajorOne) {
  std::array<float, 5> a{1, 2, NAN, 3, 4};
  std::array<float, 2> x{10, 1};
  std::array<float, 2> y{NAN, NAN};
  const gemm::Product<float> product{Matrix::column_major(a, 2, 2, 3),
                                     Matrix::column_major(x, 2, 1), Matrix::column_major(y, 2, 1)};
  gemm::multiply({&product, 1});
  EXPECT_EQ(y, (std::array<float, 2>{13, 24}));
  EXPECT_EQ(gemm::features_of({&product, 1}).length_max, 2);
}

TEST(Gemm, TakesAnEmptyBatchAndRefusesABadOneUnchanged) {
  EXPECT_EQ(gemm::multiply(std::span<const gemm::Product<float>>()).items, 0);
  std::vector<float> ones(6, 1);
  std::vector<float> c(4);
  const Matrix a = Matrix::row_major(ones, 2, 3);
  const std::vector<gemm::Product<float>> products{{a, a.transposed(), Matrix::row_major(c, 2, 2)},
                                                   {a, a, Matrix::row_major(c, 2, 2)}};
  EXPECT_TRUE(
      refuses([&] { gemm::multiply(products); }, "product 1 has A of 2 x 3 and B of 2 x 3"));
  EXPECT_EQ(c, std::vector<float>(4));
  EXPECT_TRUE(refuses([&] { Matrix::row_major(ones, 2, 3, 2); }, "must be at least 3"));
  EXPECT_TRUE(refuses([&] { Matrix::row_major(ones, 2, 3, 4); }, "spans 7 values"));
  EXPECT_TRUE(refuses([&] { Matrix::row_major(ones, -1, 3); }, "at most"));
}

}  // namespace
}  // namespace weft::testing
