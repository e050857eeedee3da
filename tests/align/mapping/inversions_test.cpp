#include "align/mapping/long_reads.hpp"

namespace gpualign::testing {
namespace {

class Inversions : public LongReads {
 protected:
  /// Expects the parts to alternate strands, and to meet near `breaks` without overlapping.
  static void expect_breaks_at(const std::vector<SamRecord>& parts,
                               const std::vector<int>& breaks) {
    SCOPED_TRACE(parts.front().name);
    ASSERT_THAT(parts, SizeIs(breaks.size() + 1));
    for (std::size_t i = 0; i < breaks.size(); ++i) {
      EXPECT_NE(parts[i].reverse(), parts[i + 1].reverse());
      EXPECT_LE(parts[i].position + total(parts[i], "MD"), parts[i + 1].position);
      EXPECT_NEAR(parts[i + 1].position, breaks[i], 40);
      EXPECT_GE(parts[i + 1].quality, 30);
    }
  }
};

TEST_F(Inversions, OfAnySizeAreThreePartsThatDoNotOverlap) {
  for (const int size : {100, 150, 300, 600, 2500, 30'000}) {
    trial.reads.clear();
    for (const double errors : {0.0, 0.003, 0.05})
      add_both_strands(cut(2000, 3000) + other_strand(cut(5000, size)) + cut(5000 + size, 3000),
                       errors);
    for (const auto& parts : parts_by_read()) expect_breaks_at(parts, {5000, 5000 + size});
  }
}

TEST_F(Inversions, MayBeSeveralInOneRead) {
  add_both_strands(cut(0, 2000) + other_strand(cut(2000, 200)) + cut(2200, 800) +
                       other_strand(cut(3000, 120)) + cut(3120, 2000),
                   0.02);
  for (const auto& parts : parts_by_read()) expect_breaks_at(parts, {2000, 2200, 3000, 3120});
}

TEST_F(Inversions, MayAdjoinEachOther) {
  trial.reads = {cut(0, 2000) + other_strand(cut(2000, 150)) + other_strand(cut(2150, 150)) +
                 cut(2300, 2000)};
  const std::vector<SamRecord> parts = parts_by_read().at(0);
  EXPECT_THAT(parts, SizeIs(4));
  EXPECT_EQ(std::ranges::count_if(parts, &SamRecord::reverse), 2);
}

TEST_F(Inversions, MayHoldAMicrosatellite) {
  trial.contigs[0].replace(5090, 120, repeated("CA", 60));
  add_both_strands(cut(2000, 3000) + other_strand(cut(5000, 300)) + cut(5300, 3000), 0.003);
  for (const auto& parts : parts_by_read()) expect_breaks_at(parts, {5000, 5300});
}

TEST_F(Inversions, MayHaveAnInsertionBesideThem) {
  add_both_strands(
      cut(2000, 3000) + random.text(200) + other_strand(cut(5000, 200)) + cut(5200, 3000), 0.05);
  for (const auto& parts : parts_by_read()) expect_breaks_at(parts, {5000, 5200});
}

TEST_F(Inversions, AreFoundInARepeatWithTooManyCopiesToFollow) {
  for (int i = 0; i < 600; ++i) trial.contigs[1] += cut(5000, 200) + random.text(20);
  add_both_strands(cut(2000, 3000) + other_strand(cut(5000, 200)) + cut(5200, 3000), 0.02);
  for (const auto& parts : parts_by_read()) expect_breaks_at(parts, {5000, 5200});
}

TEST_F(Inversions, AreNotSeenInAPalindromeOrInAReadThatFoldsBack) {
  trial.contigs[0].replace(3300, 300, other_strand(cut(3000, 300)));
  add_both_strands(cut(0, 6000), 0.1);
  trial.reads.push_back(cut(10'000, 5000) + other_strand(cut(11'000, 4000)));
  const auto parts = parts_by_read();
  EXPECT_THAT(parts, ElementsAre(SizeIs(1), SizeIs(1), SizeIs(2)));
  EXPECT_NEAR(total(parts[2].front(), "M") + total(parts[2].back(), "M"), 9000, 20);
}

}  // namespace
}  // namespace gpualign::testing
