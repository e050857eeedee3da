#include <gmock/gmock.h>

#include "align/trial.hpp"
#include "support/every_design.hpp"

namespace gpualign::testing {
namespace {

using ::testing::IsEmpty;
using ::testing::SizeIs;

class LongReads : public ::testing::Test {
 protected:
  Random random{1};
  Trial trial{.contigs = {random.text(60'000), random.text(40'000)}};

  std::string cut(std::size_t begin, std::size_t length, std::size_t contig = 0) const {
    return trial.contigs[contig].substr(begin, length);
  }

  /// About so many of its bases are wrong, inserted or deleted.
  std::string noisy(const std::string& bases, double errors) {
    return random.mutate(bases, errors * 2 / 3, errors / 7);
  }

  static int total(const SamRecord& record, std::string_view operations, int least = 1) {
    std::istringstream cigar(record.cigar);
    int sum = 0;
    for (int length = 0; cigar >> length;) {
      if (operations.find(static_cast<char>(cigar.get())) != std::string::npos && length >= least)
        sum += length;
    }
    return sum;
  }
};

TEST_F(LongReads, AreAlignedFromEndToEndAmongShortOnes) {
  std::vector<int> starts;
  for (int i = 0; i < 48; ++i) {
    const int length = std::array{150, 600, 3000, 12'000}[i % 4];
    starts.push_back(random.between(0, 60'000 - length));
    const std::string read =
        noisy(cut(starts.back(), length), length < 500 ? 0.01 : std::array{0.01, 0.1, 0.2}[i % 3]);
    trial.reads.push_back(i % 5 < 2 ? other_strand(read) : read);
  }
  const std::vector<SamRecord> records = trial.run();
  for (std::size_t i = 0; i < records.size(); ++i) {
    EXPECT_NEAR(records[i].position, starts[i], 60) << i;
    EXPECT_EQ(records[i].reverse(), i % 5 < 2) << i;
    EXPECT_LT(total(records[i], "S"), 80) << i;
    EXPECT_GE(records[i].quality, 30) << i;
  }
  EXPECT_THAT(trial.supplementary, IsEmpty());
}

TEST_F(LongReads, CrossALargeInsertionOrDeletionInOneGap) {
  trial.reads = {noisy(cut(0, 4000), 0.05) + noisy(cut(6000, 4000), 0.05),
                 noisy(cut(0, 4000), 0.05) + std::string(1500, 'A') + noisy(cut(4000, 4000), 0.05)};
  const std::vector<SamRecord> records = trial.run();
  EXPECT_NEAR(total(records[0], "D", 1900), 2000, 10);
  EXPECT_NEAR(total(records[1], "I", 1400), 1500, 10);
  EXPECT_THAT(trial.supplementary, IsEmpty());
}

TEST_F(LongReads, HaveTheirGapsAtTheLeftOfARun) {
  trial.contigs[0].replace(1000, 42, 'C' + std::string(20, 'A') + std::string(20, 'T') + 'G');
  trial.contigs[0].replace(20, 8, "CAAAAAAG");
  trial.reads = {cut(0, 25) + cut(26, 1004) + cut(1031, 969)};
  trial.reads.push_back(other_strand(trial.reads[0]));
  for (const SamRecord& record : trial.run()) EXPECT_EQ(record.cigar, "21M1D999M1D978M");
}

TEST_F(LongReads, AreSplitAtAnInversion) {
  trial.reads = {noisy(cut(0, 5000) + other_strand(cut(5000, 2000)) + cut(7000, 3000), 0.05)};
  EXPECT_NEAR(trial.run()[0].position, 1, 30);
  ASSERT_THAT(trial.supplementary, SizeIs(2));
  EXPECT_NEAR(trial.supplementary[0].position, 7000, 30);
  EXPECT_NEAR(trial.supplementary[1].position, 5000, 30);
  EXPECT_TRUE(trial.supplementary[1].reverse());
}

TEST_F(LongReads, NeverPassTheEndOfAContig) {
  trial.reads = {cut(58'000, 2000) + cut(0, 1000, 1)};
  const SamRecord primary = trial.run()[0];
  EXPECT_EQ(primary.place(), "a:58001+ 2000M1000S");
  EXPECT_EQ(primary.tags.at("SA"), "b,1,+,2000S1000M,60,0;");
  ASSERT_THAT(trial.supplementary, SizeIs(1));
  EXPECT_EQ(trial.supplementary[0].place(), "b:1+ 2000H1000M");
  EXPECT_EQ(trial.supplementary[0].tags.at("SA"), "a,58001,+,2000M1000S,60,0;");
}

TEST_F(LongReads, GetQualityZeroBetweenCopiesUnlessTheyReachBeyond) {
  trial.contigs[1].replace(10'000, 5000, cut(20'000, 5000));
  trial.reads = {noisy(cut(20'500, 4000), 0.08), noisy(cut(20'000, 5400), 0.08), random.text(5000)};
  const std::vector<SamRecord> records = trial.run();
  EXPECT_EQ(records[0].quality, 0);
  EXPECT_TRUE(records[0].tags.contains("XA"));
  EXPECT_EQ(std::tuple(records[1].contig, records[1].quality), std::tuple("a", 60));
  EXPECT_FALSE(records[2].mapped());
}

TEST_F(LongReads, MayBePairsAndHoldAmbiguousBases) {
  trial.contigs[0].replace(700, 30, std::string(30, 'N'));
  trial.add_pair(cut(0, 3000), 1200);
  trial.mates[0].resize(150);
  const std::vector<SamRecord> records = trial.run();
  EXPECT_EQ(records[0].place(), "a:1+ 1200M");
  EXPECT_EQ(records[1].place(), "a:2851- 150M");
}

TEST_F(LongReads, FromRepeatsGiveTrueRecordsThatNoDesignChanges) {
  trial = awkward_trial(3, 0);
  for (int i = 0; i < 40; ++i) {
    std::string read;
    for (int parts = random.between(1, 3); parts > 0; --parts) {
      const std::string part = cut(random.between(0, 15'000), random.between(50, 2500), i % 3);
      read += noisy(random.chance(0.5) ? part : other_strand(part), random.unit() / 4);
    }
    trial.reads.push_back(read);
  }
  trial.run();
  EXPECT_GT(trial.supplementary.size(), 15);
  const std::string expected = trial.sam();
  weft::testing::on_every_target([&] {
    trial.batch_size = random.between(1, 20);
    trial.settings = {"long.fill.binning=geometric"};
    if (random.chance(0.5))
      trial.settings = {"long.fill.variant=per_vector", "long.extend.variant=per_vector"};
    EXPECT_TRUE(trial.sam() == expected);
  });
}

}  // namespace
}  // namespace gpualign::testing
