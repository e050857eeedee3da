// Tests reads whose best alignment the ordinary seeds miss, or do not reach within their budget of
// hits.
#include <gtest/gtest.h>

#include <set>

#include "align/trial.hpp"

namespace gpualign::testing {
namespace {

std::string repeated(std::string_view unit, std::size_t length) {
  std::string text;
  while (text.size() < length) text += unit;
  return text.substr(0, length);
}

/// The reference is long enough for the index to use seeds of 16 bases.
class Sensitivity : public ::testing::Test {
 protected:
  Random random{1};
  std::string a = random.text(1'100'000);
  Trial trial{.contigs = {a}};

  std::string cut(int length) { return a.substr(random.between(0, 1'000'000), length); }

  void expect_exact_alignments() {
    const std::vector<SamRecord> records = trial.run();
    for (std::size_t i = 0; i < records.size(); ++i)
      EXPECT_EQ(records[i].score(), std::ssize(trial.reads[i])) << trial.reads[i];
  }
};

TEST_F(Sensitivity, MapsReadsThatHaveNoOrdinarySeed) {
  for (const std::string& tract :
       {random.text(150, "AG"), random.text(150, "CT"), repeated("A", 150), repeated("AT", 150),
        repeated("CG", 150), repeated("AAG", 150)}) {
    trial.contigs.push_back(random.text(100) + tract + random.text(100));
    trial.reads.push_back(tract.substr(10, 120));
    trial.reads.push_back(other_strand(tract.substr(11, 41)));
  }
  expect_exact_alignments();
}

TEST_F(Sensitivity, MapsEveryExactReadOf18To35Bases) {
  trial.options.min_score = 18;
  for (int i = 0; i < 3000; ++i)
    trial.reads.push_back(other_strand(cut(18 + i % 3 + i % 16 / 15 * 15)));
  expect_exact_alignments();
}

TEST_F(Sensitivity, MapsAReadOf35BasesWhereverItsMismatchIs) {
  for (int i = 0; i < 1400; ++i) trial.reads.push_back(with_mismatches(cut(35), {i % 35}));
  for (const SamRecord& record : trial.run()) EXPECT_EQ(record.score(), 30) << record.bases;
}

TEST_F(Sensitivity, AppliesTheMinimumScoreToTheBestLocalAlignment) {
  trial.reads = {with_mismatches(a.substr(500, 31), {30}),
                 with_mismatches(a.substr(500, 32), {0, 31}),
                 with_mismatches(a.substr(500, 30), {29})};
  const std::vector<SamRecord> records = trial.run();
  EXPECT_EQ(records[0].place(), "a:501+ 31M");
  EXPECT_EQ(records[0].score(), 26);
  EXPECT_EQ(records[1].place(), "a:501+ 32M");
  EXPECT_FALSE(records[2].mapped());
}

TEST_F(Sensitivity, FollowsAFrequentSeedBesideARareOne) {
  for (int copy = 0; copy < 8; ++copy) trial.contigs.push_back(repeated("GGAAT", 4000));
  trial.reads = {cut(27) + repeated("GGAAT", 73)};
  EXPECT_GE(trial.run()[0].score(), 73);
}

TEST_F(Sensitivity, FindsTheExactOneAmongThousandsOfAlleles) {
  // Each allele differs from the others only in its combination of common SNPs.
  const std::string gene = random.text(150);
  for (int allele = 0; allele < 4096; ++allele) {
    std::string& sequence = trial.contigs.emplace_back(gene);
    for (int snp = 0; snp < 12; ++snp)
      if ((allele >> snp & 1) != 0) sequence = with_mismatches(sequence, {10 + 12 * snp});
    if (allele % 400 == 7) trial.reads.push_back(sequence);
  }
  expect_exact_alignments();
}

TEST_F(Sensitivity, ListsEveryPlacementWhenAskedForAll) {
  trial.reads = {cut(100)};
  for (int copy = 0; copy < 700; ++copy) {
    std::string sequence = trial.reads[0];
    if (copy % 3 == 1) sequence.erase(50, 2);
    if (copy % 3 == 2) sequence = with_mismatches(sequence, {5, 10, 15, 20, 25, 30});
    trial.contigs.push_back(random.text(20) + sequence + random.text(20));
  }
  trial.options.secondary_output = SecondaryOutput::all;
  const std::vector<SamRecord> records = parse_sam(trial.sam());
  std::set<std::string> contigs;
  for (const SamRecord& record : records) contigs.insert(record.contig);
  EXPECT_EQ(records.size(), 701);
  EXPECT_EQ(contigs.size(), 701);
}

TEST_F(Sensitivity, AlignsALongIndelAsAGapWhereThatScoresBest) {
  std::vector<int> scores;
  for (int gap = 30; gap <= 110; gap += 4) {
    const std::string stretch = cut(250 + gap);
    trial.reads.push_back(std::string(stretch).erase(125, gap));
    trial.reads.push_back(other_strand(stretch.substr(0, 250).insert(125, random.text(gap))));
    scores.insert(scores.end(), 2, 250 - 6 - gap);
  }
  const std::vector<SamRecord> records = trial.run();
  for (std::size_t i = 0; i < records.size(); ++i) {
    EXPECT_GE(records[i].score(), scores[i]) << records[i].place();
    EXPECT_EQ(records[i].quality, 60) << records[i].place();
  }
  EXPECT_TRUE(trial.supplementary.empty());
}

TEST_F(Sensitivity, AlignsALongInsertionInATandemRepeatAndSeesItsTies) {
  const std::string array = repeated(random.text(60), 1200);
  trial.contigs = {cut(1000) + array + cut(1000)};
  for (int gap = 30; gap < 60; ++gap)
    trial.reads.push_back(array.substr(gap, 250 - gap).insert(100, random.text(gap)));
  for (int gap = 30; const SamRecord& record : trial.run()) {
    EXPECT_GE(record.score(), 250 - 6 - 2 * gap++) << record.place();
    EXPECT_EQ(record.quality, 0) << record.place();
  }
}

TEST_F(Sensitivity, LeavesAGapOrASplitReadForEveryDeletion) {
  for (const int shorter : {30, 31, 33, 40, 55}) {
    for (int gap = 20; gap < 140; ++gap) {
      trial.reads.push_back(cut(150 + gap).erase(gap % 2 == 0 ? shorter : 150 - shorter, gap));
    }
  }
  for (const SamRecord& record : trial.run())
    EXPECT_TRUE(record.cigar.find('D') != std::string::npos || record.tags.contains("SA"))
        << record.name << ' ' << record.place();
  for (const SamRecord& part : trial.supplementary) EXPECT_GE(part.quality, 30) << part.name;
}

}  // namespace
}  // namespace gpualign::testing
