#include "align/mapq/competitors.hpp"

#include <gmock/gmock.h>

#include "support/random.hpp"

namespace gpualign::testing {
namespace {

TEST(Competitors, AreThoseThatComparingAllPairsFinds) {
  constexpr int kLength = 5000;
  weft::testing::Random random(1);
  weft::HostScratch scratch;
  for (int round = 0; round < 50; ++round) {
    std::vector<Placement> all(random.between(1, 60));
    for (Placement& placement : all) {
      placement.begin = random.between(0, kLength - 1);
      placement.end = std::min(
          placement.begin + random.between(1, random.chance(0.1) ? kLength : 200), kLength);
      placement.reverse = random.chance(0.5);
    }
    Competitors competitors(all, kLength, scratch.cleared());
    for (std::size_t i = 0; i < all.size(); ++i) {
      std::vector<std::size_t> expected;
      for (std::size_t j = 0; j < all.size(); ++j)
        if (j != i && compete(all[i], all[j], kLength)) expected.push_back(j);
      EXPECT_THAT(competitors.of(i), ::testing::ElementsAreArray(expected));
    }
  }
}

}  // namespace
}  // namespace gpualign::testing
