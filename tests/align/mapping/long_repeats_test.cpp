#include "align/mapping/long_reads.hpp"

namespace gpualign::testing {
namespace {

class LongReadsInRepeats : public LongReads {
 protected:
  const std::string left = random.text(3000);
  const std::string right = random.text(3000);
};

TEST_F(LongReadsInRepeats, ThatAreExactAlignWithoutAGap) {
  trial.contigs.clear();
  for (const auto& [unit, copies] :
       {std::pair(5, 600), {30, 100}, {60, 100}, {171, 120}, {2000, 8}}) {
    for (const double divergence : {0.0, 0.01}) {
      const std::string array = random.mutate(repeated(random.text(unit), copies), divergence, 0);
      trial.contigs.push_back(random.text(1500) + array + random.text(1500));
      add_both_strands(trial.contigs.back(), 0);
    }
  }
  for (const SamRecord& record : trial.run()) {
    EXPECT_EQ(record.cigar, fmt::format("{}M", record.bases.size())) << record.name;
    EXPECT_EQ(std::tuple(record.tags.at("NM"), record.quality), std::tuple("0", 60)) << record.name;
  }
  EXPECT_THAT(trial.supplementary, IsEmpty());
}

TEST_F(LongReadsInRepeats, ThatAreNoisyGetNoGapsThatCancel) {
  trial.contigs = {left + random.mutate(repeated(random.text(30), 300), 0.01, 0) + right};
  for (int i = 0; i < 4; ++i) add_both_strands(trial.contigs[0], 0.08);
  for (const SamRecord& record : trial.run()) EXPECT_THAT(runs(record, "IDS", 30), IsEmpty());
}

TEST_F(LongReadsInRepeats, ShowAChangeInTheirLengthAsOneGap) {
  struct Change {
    std::string unit;
    int in_reference;
    int in_read;
  };
  for (const auto& [unit, in_reference, in_read] :
       {Change{"CAG", 20, 1000}, Change{"AAG", 10, 800}, Change{random.text(60), 60, 100},
        Change{random.text(40), 120, 50}, Change{random.text(300), 10, 16},
        Change{random.text(37), 1000, 997}}) {
    trial.contigs = {left + repeated(unit, in_reference) + right};
    trial.reads.clear();
    for (const double errors : {0.0, 0.003, 0.06})
      add_both_strands(left + repeated(unit, in_read) + right, errors);
    const int change = static_cast<int>(unit.size()) * std::abs(in_read - in_reference);
    for (const SamRecord& record : trial.run()) {
      SCOPED_TRACE(unit + ' ' + record.name);
      EXPECT_THAT(runs(record, "IDS", 50), SizeIs(1));
      EXPECT_NEAR(total(record, in_read > in_reference ? "I" : "D", 50), change, 0.05 * change);
    }
    EXPECT_THAT(trial.supplementary, IsEmpty());
  }
}

TEST_F(LongReadsInRepeats, ThatEndInAnExpansionHaveOnePart) {
  trial.contigs = {left + repeated("CAG", 20) + right, random.text(500) + repeated("CAG", 40)};
  add_both_strands(left + repeated("CAG", 1000), 0);
  for (const SamRecord& record : trial.run()) EXPECT_NEAR(total(record, "M"), 3060, 3);
  EXPECT_THAT(trial.supplementary, IsEmpty());
}

TEST_F(LongReadsInRepeats, RunOnIntoATelomere) {
  trial.contigs = {left + repeated("TTAGGG", 2000)};
  for (const double errors : {0.0, 0.08}) add_both_strands(left + repeated("TTAGGG", 1500), errors);
  const std::vector<SamRecord> records = trial.run();
  EXPECT_EQ(records[0].place(), "a:1+ 12000M");
  EXPECT_EQ(records[1].place(), "a:1- 12000M");
  for (const SamRecord& record : records) {
    EXPECT_THAT(runs(record, "IDS", 40), IsEmpty());
    EXPECT_EQ(record.quality, 60);
  }
}

TEST_F(LongReadsInRepeats, ArePlacedHoweverManyCopiesThereAre) {
  const std::string unit = random.text(600);
  for (const int copies : {600, 3000}) {
    trial.contigs = {"", left};
    for (int i = 0; i < copies; ++i) trial.contigs[0] += unit + random.text(40);
    trial.reads = {unit, left + unit};
    const auto parts = parts_by_read();
    EXPECT_EQ(std::tuple(parts[0].at(0).cigar, parts[0].at(0).quality), std::tuple("600M", 0));
    ASSERT_THAT(parts[1], SizeIs(2));
    EXPECT_GE(total(parts[1][0], "M"), 600);
    EXPECT_EQ(std::tuple(parts[1][0].quality, parts[1][1].quality), std::tuple(0, 60));
  }
}

TEST_F(LongReadsInRepeats, FindTheirOwnAmongAThousandAlleles) {
  const std::string gene = random.text(1200);
  trial.contigs.assign(1024, gene);
  for (int allele = 0; allele < 1024; ++allele) {
    for (int site = 0; site < 10; ++site) {
      if ((allele >> site & 1) != 0)
        trial.contigs[allele] = with_mismatches(trial.contigs[allele], {20 + 128 * site});
    }
  }
  for (int allele = 0; allele < 1024; allele += 93) trial.reads.push_back(trial.contigs[allele]);
  for (int allele = 0; const SamRecord& record : trial.run())
    EXPECT_EQ(record.contig, Trial::contig_name(std::exchange(allele, allele + 93)));
}

TEST_F(LongReadsInRepeats, OfPurinesAloneArePlaced) {
  trial.contigs = {left + random.text(1500, "AG") + right};
  trial.reads = {cut(3100, 1200)};
  EXPECT_EQ(trial.run()[0].place(), "a:3101+ 1200M");
}

}  // namespace
}  // namespace gpualign::testing
