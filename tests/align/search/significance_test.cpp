#include "align/search/significance.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace gpualign::search {
namespace {

using weft::sw::Scoring;

constexpr SearchSize kUsualSearch{300, 400, 10'000'000};

TEST(Significance, TheoryGivesBlastsUngappedValues) {
  const Ungapped blosum62 = Ungapped::of(Scoring::protein()).value();
  EXPECT_NEAR(blosum62.lambda, 0.3176, 1e-4);
  EXPECT_NEAR(blosum62.length, 0.792, 1e-3);
  EXPECT_NEAR(blosum62.variance, 4.96, 1e-2);
  EXPECT_NEAR(Ungapped::of(Scoring::dna(1, 1))->lambda, std::log(3), 1e-6);
  EXPECT_FALSE(Ungapped::of(Scoring::dna(3, 1)));
}

TEST(Significance, TheSimulationComesWithinAFactorOfTwoOfThePublishedValues) {
  for (const Scoring& scoring : {Scoring::protein(), Scoring::protein("BLOSUM62", {9, 1}),
                                 Scoring::protein("PAM30", {9, 1}), Scoring::dna(2, 3, {2, 2})}) {
    const Significance published = Significance::of(scoring).value();
    const int score = published.min_score(1e-3, kUsualSearch);
    const double ratio = Significance::simulated(scoring)->expected(score, kUsualSearch) /
                         published.expected(score, kUsualSearch);
    EXPECT_NEAR(std::log2(ratio), 0, 1);
  }
}

TEST(Significance, TheMinimumScoreIsTheFirstThatPasses) {
  const Significance significance = Significance::of(Scoring::protein()).value();
  for (const double most : {10.0, 1e-3, 1e-100}) {
    const int least = significance.min_score(most, kUsualSearch);
    EXPECT_LE(significance.expected(least, kUsualSearch), most);
    EXPECT_GT(significance.expected(least - 1, kUsualSearch), most);
  }
}

TEST(Significance, AnExactMatchOfAPrimerIsAsLikelyAsCountingSays) {
  const Significance significance = Significance::of(Scoring::dna(2, 3, {5, 2})).value();
  for (const int length : {12, 16, 20}) {
    const double expected =
        significance.expected(2 * length, {std::size_t(length), 1 << 20, 1 << 21});
    EXPECT_NEAR(std::log2(expected), 21 - 2 * length, 1.5);
  }
}

TEST(Significance, TheMinimumScoreIsTheFirstWithinTheEValue) {
  const Significance significance = Significance::of(weft::sw::Scoring::protein()).value();
  for (const std::size_t query : {0, 1, 9, 50, 350, 35'000}) {
    for (const std::size_t target : {1, 20, 400, 1'000'000}) {
      for (const double evalue : {1e-300, 1e-20, 1e-3, 10.0, 1e12}) {
        const SearchSize size{query, target, 200'000'000};
        int first = 1;
        while (significance.expected(first, size) > evalue) ++first;
        EXPECT_EQ(significance.min_score(evalue, size), first) << query << ' ' << target;
      }
    }
  }
}

}  // namespace
}  // namespace gpualign::search
