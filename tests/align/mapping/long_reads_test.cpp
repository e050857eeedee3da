#include "align/mapping/long_reads.hpp"

#include <ranges>

#include "align/output/split_reads.hpp"
#include "support/every_design.hpp"

namespace gpualign::testing {
namespace {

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

TEST_F(LongReads, TieBetweenCopiesOnOppositeStrands) {
  std::string copy;
  for (int i = 0; i < 20; ++i) copy += random.text(150) + repeated(random.text(i % 6 + 1), 15);
  trial.contigs = {random.text(500) + copy, other_strand(copy) + random.text(500)};
  for (int i = 0; i < 20; ++i) trial.reads.push_back(noisy(copy.substr(50, 3500), 0.12));
  for (const SamRecord& record : trial.run()) EXPECT_LT(record.quality, 10) << record.name;
}

TEST_F(LongReads, StayAtTheirLocusDespiteOneLargeVariant) {
  const std::string copy = cut(0, 20'000);
  std::string paralog = copy;
  for (std::size_t i = 60; i < paralog.size(); i += 120) paralog[i] = paralog[i] == 'A' ? 'C' : 'A';
  const std::string inserted = random.text(1500);
  const auto variants = [&](const std::string& bases) {
    const std::string left = bases.substr(1000, 5000);
    return std::array{left + bases.substr(6500, 4500), left + bases.substr(14'000, 4500),
                      left + inserted + bases.substr(6000, 4500),
                      left + other_strand(bases.substr(6000, 400)) + bases.substr(6400, 4500)};
  };
  for (std::size_t variant = 0; variant < 4; ++variant) {
    trial.contigs = {copy, variants(paralog)[variant]};
    trial.reads = {variants(copy)[variant]};
    EXPECT_EQ(trial.run()[0].contig, "a") << variant;
  }
}

TEST_F(LongReads, KeepTheFlanksOfALongInsertionFromElsewhere) {
  trial.reads = {noisy(cut(1000, 1500) + cut(0, 10'000, 1) + cut(2500, 1500), 0.05)};
  const std::vector<SamRecord> parts = parts_by_read().at(0);
  ASSERT_THAT(parts, SizeIs(3));
  EXPECT_NEAR(parts[0].position, 1001, 20);
  EXPECT_NEAR(parts[1].position, 2501, 20);
  EXPECT_EQ(parts[2].contig, "b");
}

TEST_F(LongReads, KeepAPartThatLiesOnlyOnAnAltContig) {
  trial.alt_contigs = "b\n";
  trial.reads = {cut(1000, 5000) + cut(7000, 3000, 1)};
  const std::vector<SamRecord> parts = parts_by_read().at(0);
  ASSERT_THAT(parts, SizeIs(2));
  EXPECT_EQ(std::tuple(parts[1].contig, parts[1].supplementary()), std::tuple("b", true));
}

TEST_F(LongReads, KeepEveryOneOfVeryManyPartsWithTagsOfBoundedSize) {
  trial.reads = {repeated(cut(1000, 150), 700)};
  const std::vector<SamRecord> parts = parts_by_read().at(0);
  ASSERT_THAT(parts, SizeIs(700));
  for (const SamRecord& part : parts) {
    EXPECT_GE(total(part, "M"), 150);
    EXPECT_EQ(std::ranges::count(part.tags.at("SA"), ';'), SplitRead::kMaxListed);
  }
}

TEST_F(LongReads, ThatAreAccurateAreNotSureOfADivergedCopy) {
  trial.quality = 'I';
  for (int i = 0; i < 8; ++i) trial.reads.push_back(noisy(cut(3000 * i, 3000), 0.002));
  trial.reads.push_back(random.text(3000) + random.mutate(cut(0, 3000, 1), 0.13, 0) +
                        random.text(3000));
  trial.reads.push_back(cut(40'000, 6000) + random.mutate(cut(9000, 2000, 1), 0.13, 0));
  trial.reads.push_back(random.mutate(cut(20'000, 5000, 1), 0.26, 0));
  trial.reads.push_back(random.mutate(cut(30'000, 5000, 1), 0.08, 0));
  const auto qualities = [&] {
    std::vector<int> all;
    for (const std::vector<SamRecord>& parts : parts_by_read() | std::views::drop(8))
      for (const SamRecord& part : parts) all.push_back(part.quality);
    return all;
  };
  EXPECT_THAT(qualities(), ElementsAre(0, 60, 0, 0, 60));
  trial.quality = '*';  // 13% errors
  EXPECT_THAT(qualities(), ElementsAre(60, 60, 60, 60, 60));
}

TEST_F(LongReads, ThatAreAccurateAreSplitAtAStretchOfOtherBases) {
  trial.reads = {cut(0, 4000) + random.text(450) + cut(4450, 4000)};
  EXPECT_THAT(parts_by_read().at(0), SizeIs(2));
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
