#include <gtest/gtest.h>

#include "align/trial.hpp"

namespace gpualign::testing {
namespace {

/// A library of inserts from 350 to 450, to which each test adds one pair.
class Pairs : public ::testing::Test {
 protected:
  Random random{1};
  std::string a = random.text(20'000);
  std::string b = random.text(5000);
  Trial trial;

  std::pair<SamRecord, SamRecord> map(const std::string& read, const std::string& mate) {
    trial.contigs = {a, b};
    for (int i = 0; i < 200; ++i)
      trial.add_pair(a.substr(random.between(10'000, 19'000), random.between(350, 450)), 100);
    trial.reads.push_back(read);
    trial.mates.push_back(mate);
    const auto records = trial.run();
    return {records.end()[-2], records.back()};
  }

  std::string reversed(std::size_t begin) const { return other_strand(a.substr(begin, 100)); }
};

TEST_F(Pairs, AreProperWhenTheyFaceEachOtherAtTheLibrarysDistance) {
  const auto [read, mate] = map(reversed(1300), a.substr(1000, 100));
  EXPECT_EQ(read.flag, 83);
  EXPECT_EQ(mate.flag, 163);
  EXPECT_EQ(read.length, -400);
  const InsertMode& mode = trial.outcome.library.modes().front();
  EXPECT_NEAR(static_cast<double>(mode.mean), 400, 10);
  EXPECT_NEAR(static_cast<double>(mode.deviation), 29, 5);
  EXPECT_EQ(trial.outcome.tally.proper, 402);
}

TEST_F(Pairs, AreImproperWhenTooFarApart) {
  const auto [read, mate] = map(a.substr(1000, 100), reversed(1800));
  EXPECT_EQ(read.flag, 97);
  EXPECT_EQ(read.length, 900);
  EXPECT_EQ(mate.quality, 60);
}

TEST_F(Pairs, AreImproperWhenTheyFaceAway) {
  EXPECT_EQ(map(a.substr(1300, 100), reversed(1000)).first.flag, 97);
}

TEST_F(Pairs, HaveNoLengthAcrossContigs) {
  const auto [read, mate] = map(a.substr(19'900), other_strand(b.substr(0, 100)));
  EXPECT_EQ(read.flag, 97);
  EXPECT_EQ(read.mate_contig, "b");
  EXPECT_EQ(read.length, 0);
}

TEST_F(Pairs, MayBeShorterThanTheirReads) {
  a.replace(960, 40, 40, 'A').replace(1060, 40, 40, 'T');
  const std::string insert = a.substr(1000, 60);
  const std::string adapter = random.text(40, "CG");
  const auto [read, mate] = map(insert + adapter, other_strand(insert) + adapter);
  EXPECT_EQ(read.place(), "a:1001+ 60M40S");
  EXPECT_EQ(mate.place(), "a:1001- 40S60M");
  EXPECT_EQ(read.length, 60);
  EXPECT_TRUE(read.proper());
}

TEST_F(Pairs, KeepAnUnmappedMateBesideTheMappedOne) {
  const auto [read, mate] = map("", reversed(1000));
  EXPECT_EQ(read.flag, 101);
  EXPECT_EQ(mate.flag, 153);
  EXPECT_EQ(read.place(), "a:1001+ *");
}

TEST_F(Pairs, RescueAMateThatHasNoSeed) {
  std::string damaged = reversed(1300);
  for (std::size_t i = 2; i < damaged.size(); i += 5) damaged[i] = 'N';
  EXPECT_FALSE((Trial{.contigs = {a, b}, .reads = {damaged}}.run()[0].mapped()));
  const auto [read, mate] = map(a.substr(1000, 100), damaged);
  EXPECT_EQ(mate.place(), "a:1301- 100M");
  EXPECT_TRUE(mate.proper());
}

TEST_F(Pairs, KeepAMateThatIsTooShortToMapAlone) {
  EXPECT_EQ(map(a.substr(1000, 100), reversed(1300).substr(0, 20)).second.place(), "a:1381- 20M");
}

TEST_F(Pairs, PlaceAMateAmongAThousandCopiesByItsPartner) {
  for (int copy = 0; copy < 1000; ++copy) b += a.substr(1280, 140) + random.text(20);
  const auto [read, mate] = map(a.substr(1000, 100), reversed(1300));
  EXPECT_EQ(mate.place(), "a:1301- 100M");
  EXPECT_GE(mate.quality, 30);
}

TEST_F(Pairs, DoubtAMateThatFitsSeveralPeriodsOfATandemRepeat) {
  const std::string period = random.text(20);
  for (std::size_t at = 1240; at < 1460; at += period.size()) a.replace(at, period.size(), period);
  for (int copy = 0; copy < 1000; ++copy) b += a.substr(1240, 220) + random.text(20);
  const auto [read, mate] = map(a.substr(1000, 100), reversed(1300));
  EXPECT_EQ(read.quality, 60);
  EXPECT_TRUE(mate.proper());
  EXPECT_LT(mate.quality, 10);
}

TEST(ManyLikeContigs, GiveProperPairsOfQualityZero) {
  Random random(2);
  const std::string model = random.text(400);
  Trial trial;
  for (int i = 0; i < 3000; ++i)
    trial.contigs.push_back(i % 2 == 0 ? model : random.mutate(model, 0.003, 0));
  for (int i = 0; i < 30; ++i) trial.add_pair(model.substr(random.between(0, 100), 300), 100);
  for (const SamRecord& record : trial.run()) {
    EXPECT_EQ(record.cigar, "100M");
    EXPECT_EQ(record.quality, 0);
    EXPECT_TRUE(record.proper());
  }
}

}  // namespace
}  // namespace gpualign::testing
