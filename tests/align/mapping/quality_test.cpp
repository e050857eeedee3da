#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "align/batch/phred.hpp"
#include "align/trial.hpp"

namespace gpualign::testing {
namespace {

TEST(Phred, AgreesWithTheLogarithm) {
  const auto units = [](Phred phred) { return static_cast<double>(phred) / kPhred; };
  for (std::uint64_t number = 1; number < 1ULL << 40; number += number / 50 + 1)
    ASSERT_NEAR(units(phred_of(number)), 10 * std::log10(number), 0.08) << number;
  for (Phred lighter = 0; lighter > -50 * kPhred; lighter -= 7) {
    ASSERT_NEAR(units(phred_sum(lighter, 0)),
                10 * std::log10(1 + std::pow(10, units(lighter) / 10)), 0.05);
  }
  EXPECT_EQ(phred_sum(kImpossible, -3), -3);
}

/// A stretch of 100 bases at a:1001 has a copy on b that differs in two bases.
class Quality : public ::testing::Test {
 protected:
  Random random{1};
  std::string a = random.text(3000);
  std::string b =
      random.text(1000) + with_mismatches(a.substr(1000, 100), {30, 70}) + random.text(1000);
  Trial trial{.contigs = {a, b}, .reads = {a.substr(1000, 100)}};
};

TEST_F(Quality, IsNotLoweredByAnAdapter) {
  trial.contigs[0].replace(1100, 10, 10, 'A');
  trial.contigs[1].replace(1100, 10, 10, 'A');
  trial.reads.push_back(trial.reads[0] + random.text(50, "CGT"));
  for (const bool exhaustive : {false, true}) {
    trial.options.exhaustive = exhaustive;
    const std::vector<SamRecord> records = trial.run();
    EXPECT_EQ(records[1].place(), "a:1001+ 100M50S");
    EXPECT_GE(records[0].quality, 50);
    EXPECT_EQ(records[1].quality, records[0].quality);
  }
}

TEST_F(Quality, OfOnePartOfAChimeraIsNotLoweredByTheOther) {
  const std::string repeat = random.text(90);
  for (int copy = 0; copy < 100; ++copy) trial.contigs[1] += random.text(30) + repeat;
  trial.reads = {repeat + a.substr(2000, 60)};
  EXPECT_EQ(trial.run()[0].quality, 0);
  ASSERT_EQ(trial.supplementary.size(), 1);
  EXPECT_EQ(trial.supplementary[0].contig, "a");
  EXPECT_EQ(trial.supplementary[0].quality, 60);
}

TEST_F(Quality, IsZeroForAGappedTieInATandemRepeat) {
  for (const int period : {5, 7, 16, 33, 45}) {
    const std::string unit = random.text(period);
    std::string array;
    while (array.size() < 400) array += unit;
    trial.contigs = {a + array + b};
    trial.reads = {array.substr(0, 150).erase(70, 1), array.substr(0, 150).insert(40, "NN"),
                   array.substr(0, 200).erase(90, 22)};
    for (const SamRecord& record : trial.run()) {
      EXPECT_GE(record.score(), 140) << unit;
      EXPECT_EQ(record.quality, 0) << unit;
    }
  }
}

TEST(Ties, AreBrokenByTheReadAndNotByItsPlaceInTheFile) {
  Random random(2);
  const std::string unit = random.text(1500);
  Trial trial{.contigs = {unit, unit, unit}};
  for (int i = 0; i < 60; ++i) trial.reads.push_back(unit.substr(10 * i, i % 10 == 0 ? 700 : 100));
  const std::vector<SamRecord> forward = trial.run();
  trial.backwards = true;
  const std::vector<SamRecord> backward = parse_sam(trial.sam());
  for (std::size_t i = 0; i < forward.size(); ++i)
    EXPECT_EQ(forward[i].place(), backward[forward.size() - 1 - i].place());
  EXPECT_GT(std::ranges::count(forward, "b", &SamRecord::contig), 5);
}

/// Contig b is an ALT copy of part of a, with a SNP every 200 bases and an insertion of its own.
class AltContigs : public ::testing::Test {
 protected:
  Random random{3};
  std::string a = random.text(6000);
  std::string novel = random.text(300);
  std::string b = with_mismatches(a.substr(1000, 3000), {100, 300, 500, 700, 900}) + novel;
  Trial trial{.contigs = {a, b}, .alt_contigs = "b\n"};
};

TEST_F(AltContigs, LeaveThePrimaryAssemblyItsQuality) {
  trial.reads = {a.substr(2500, 100), a.substr(2200, 1500)};
  for (const SamRecord& record : trial.run()) {
    EXPECT_EQ(record.contig, "a");
    EXPECT_EQ(record.quality, 60);
    EXPECT_THAT(record.tags.at("XA"), ::testing::StartsWith("b,+"));
  }
  EXPECT_TRUE(trial.supplementary.empty());
}

TEST_F(AltContigs, GetASupplementaryRecordWhereTheyFitBetter) {
  trial.contigs[1] = with_mismatches(b, {1510, 1520, 1530, 1540, 1550, 1560});
  trial.reads = {b.substr(50, 100), trial.contigs[1].substr(1500, 100)};
  const std::vector<SamRecord> records = trial.run();
  EXPECT_EQ(records[0].place(), "a:1051+ 100M");
  EXPECT_EQ(records[0].quality, 60);
  EXPECT_EQ(records[1].place(), "a:2501+ 100M");
  ASSERT_EQ(trial.supplementary.size(), 2);
  EXPECT_EQ(trial.supplementary[0].place(), "b:51+ 100M");
}

TEST_F(AltContigs, TakeTheReadsThatFitNowhereElse) {
  trial.reads = {novel.substr(100, 100)};
  EXPECT_EQ(trial.run()[0].place(), "b:3101+ 100M");
  EXPECT_EQ(trial.run()[0].quality, 60);
}

TEST_F(AltContigs, MayBeHundredsOfAllelesOfOneGene) {
  for (int allele = 0; allele < 600; ++allele) {
    trial.alt_contigs += Trial::contig_name(trial.contigs.size()) + '\n';
    trial.contigs.push_back(random.mutate(a.substr(5000, 600), 0.003, 0));
  }
  for (int i = 0; i < 20; ++i) trial.add_pair(a.substr(5000 + 10 * i, 350), 150);
  for (const SamRecord& record : trial.run()) {
    EXPECT_EQ(record.contig, "a");
    EXPECT_TRUE(record.proper());
    EXPECT_GE(record.quality, 50);
  }
}

}  // namespace
}  // namespace gpualign::testing
