#include <gtest/gtest.h>

#include "align/trial.hpp"

namespace gpualign::testing {
namespace {

/// Each test runs twice: with the seeded search, and with `--exhaustive`.
class EitherSearch : public ::testing::TestWithParam<bool> {
 protected:
  Random random{1};
  std::string a = random.text(3000);
  std::string b = random.text(2000);

  std::vector<SamRecord> map(std::vector<std::string> reads) {
    return Trial{
        .contigs = {a, b}, .reads = std::move(reads), .options = {.exhaustive = GetParam()}}
        .run();
  }
};
INSTANTIATE_TEST_SUITE_P(Exhaustive, EitherSearch, ::testing::Bool());

TEST_P(EitherSearch, PlacesReadsOnBothStrandsAndAtTheEndsOfContigs) {
  const auto records = map({a.substr(0, 100), other_strand(a.substr(2900)),
                            other_strand(b.substr(0, 100)), b.substr(1900)});
  EXPECT_EQ(records[0].place(), "a:1+ 100M");
  EXPECT_EQ(records[1].place(), "a:2901- 100M");
  EXPECT_EQ(records[2].place(), "b:1- 100M");
  EXPECT_EQ(records[3].place(), "b:1901+ 100M");
  for (const SamRecord& record : records) EXPECT_EQ(record.quality, 60);
}

TEST_P(EitherSearch, LeavesEmptyShortAndForeignReadsUnmapped) {
  for (const SamRecord& record :
       map({"", "ACG", a.substr(0, 29), std::string(100, 'N'), random.text(100)})) {
    EXPECT_EQ(record.flag, 4);
    EXPECT_EQ(record.place(), "*:0+ *");
  }
}

TEST_P(EitherSearch, ClipsAReadThatBridgesTwoContigs) {
  const auto records = map({a.substr(2930) + b.substr(0, 30), a.substr(2970) + b.substr(0, 70),
                            b.substr(1930) + a.substr(0, 30), b.substr(1970) + a.substr(0, 70)});
  EXPECT_EQ(records[0].place(), "a:2931+ 70M30S");
  EXPECT_EQ(records[1].place(), "b:1+ 30S70M");
  EXPECT_EQ(records[2].place(), "b:1931+ 70M30S");
  EXPECT_EQ(records[3].place(), "a:1+ 30S70M");
}

TEST_P(EitherSearch, AlignsGapsToTheLeftOnBothStrands) {
  a.replace(1049, 8, "CTTTTTTG");
  const std::string deleted = a.substr(1000, 53) + a.substr(1055, 47);
  const std::string inserted = a.substr(1000, 53) + "TTT" + a.substr(1053, 44);
  const auto records = map({deleted, other_strand(deleted), inserted, other_strand(inserted)});
  EXPECT_EQ(records[0].place(), "a:1001+ 50M2D50M");
  EXPECT_EQ(records[1].place(), "a:1001- 50M2D50M");
  EXPECT_EQ(records[2].place(), "a:1001+ 50M3I47M");
  EXPECT_EQ(records[3].place(), "a:1001- 50M3I47M");
}

TEST_P(EitherSearch, CrossesALongDeletion) {
  EXPECT_EQ(map({a.substr(500, 75) + a.substr(615, 75)})[0].score(), 150 - 46);
}

TEST_P(EitherSearch, ChargesOneForAnAmbiguousBaseOnEitherSide) {
  const std::string read = a.substr(100, 100);
  a.replace(150, 3, "NRY");
  const auto records = map({read, b.substr(0, 50) + "NK" + b.substr(52, 48)});
  EXPECT_EQ(records[0].place(), "a:101+ 100M");
  EXPECT_EQ(records[0].tags.at("MD"), "50N0R0Y47");
  EXPECT_EQ(records[0].score(), 94);
  EXPECT_EQ(records[1].score(), 96);
}

TEST_P(EitherSearch, GivesTiesQualityZeroAndNearTiesLittle) {
  const std::string twin = a.substr(200, 100);
  const std::string near = a.substr(600, 100);
  b = twin + b + other_strand(with_mismatches(near, {50}));
  const auto records = map({twin, near});
  EXPECT_EQ(records[0].quality, 0);
  EXPECT_EQ(records[0].tags.at("XS"), "100");
  EXPECT_EQ(records[1].place(), "a:601+ 100M");
  EXPECT_EQ(records[1].tags.at("XS"), "95");
  EXPECT_GT(records[1].quality, 10);
  EXPECT_LT(records[1].quality, 30);
}

TEST_P(EitherSearch, SeesTheTiesOfATandemRepeat) {
  const std::string unit = random.text(23);
  std::string repeat;
  while (repeat.size() < 140) repeat += unit;
  a.insert(1000, repeat);
  const SamRecord record = map({repeat.substr(0, 100)})[0];
  EXPECT_EQ(record.score(), 100);
  EXPECT_EQ(record.quality, 0);
}

TEST(Mapping, ClipsAnEndOnlyIfThatGainsMoreThanThePenalty) {
  const std::string contig = Random(2).text(1000);
  const std::string read = contig.substr(100, 100);
  Trial trial{.contigs = {contig},
              .reads = {with_mismatches(read, {0, 99}), with_mismatches(read, {97, 98, 99})}};
  EXPECT_EQ(trial.run()[0].place(), "a:101+ 100M");
  EXPECT_EQ(trial.run()[1].place(), "a:101+ 97M3S");
  trial.options.clips = {};
  EXPECT_EQ(trial.run()[0].place(), "a:102+ 1S98M1S");
}

TEST(Mapping, EachEndOfAReadHasItsOwnClipPenaltyOnBothStrands) {
  const std::string contig = Random(2).text(1000);
  const std::string plain = with_mismatches(contig.substr(100, 100), {0, 99});
  const std::string gapped = std::string(plain).erase(50, 8);
  Trial trial{.contigs = {contig},
              .reads = {plain, other_strand(plain), gapped, other_strand(gapped)}};
  for (const bool clips_five_prime : {true, false}) {
    trial.options.clips = weft::sw::Bonuses{0, 9}.on_strand(!clips_five_prime);
    for (const SamRecord& record : trial.run()) {
      const bool is_left_clipped = clips_five_prime != record.reverse();
      EXPECT_EQ(record.cigar.starts_with("1S"), is_left_clipped) << record.place();
      EXPECT_EQ(record.cigar.ends_with("1S"), !is_left_clipped) << record.place();
    }
  }
}

TEST(Mapping, InsertionsAndDeletionsHaveTheirOwnCosts) {
  for (const weft::sw::Gaps gaps : {weft::sw::Gaps{{12, 2}, {3, 1}}, {{2, 1}, {9, 3}}}) {
    Trial trial = awkward_trial(6, 300, 30);
    trial.mates.clear();
    trial.options.gaps = gaps;
    trial.options.clips = {};
    const auto mapped = trial.run();  // which checks each score against its CIGAR
    trial.options.exhaustive = true;
    const auto best = trial.run();
    int missed = 0;
    for (std::size_t i = 0; i < best.size(); ++i) {
      EXPECT_LE(mapped[i].score(), best[i].score());
      const bool is_good = best[i].score() * 2 >= std::ssize(trial.reads[i]);
      missed += is_good && mapped[i].score() < best[i].score() ? 1 : 0;
    }
    EXPECT_LE(missed, 6);
  }
}

TEST(Mapping, FindsAGapNearTheEndOfARead) {
  std::string contig = Random(3).text(1000);
  contig.replace(193, 10, "GTACACGTAC");
  Trial trial{.contigs = {contig}, .reads = {contig.substr(100, 94) + contig.substr(195, 6)}};
  EXPECT_EQ(trial.run()[0].place(), "a:101+ 94M1D6M");
}

TEST(Mapping, SpreadsTheReadsOfARepeatOverItsCopies) {
  Random random(4);
  const std::string copy = random.text(100);
  Trial trial{.contigs = {copy, copy}, .reads = std::vector(200, copy)};
  EXPECT_NEAR(static_cast<double>(std::ranges::count(trial.run(), "a", &SamRecord::contig)), 100,
              30);
}

TEST(Mapping, ScoresAsWellAsTheExhaustiveSearchOnAllButAFewReads) {
  Trial trial = awkward_trial(5, 1500, 30);
  trial.mates.clear();
  trial.options.clips = {};
  const auto mapped = trial.run();
  trial.options.exhaustive = true;
  const auto best = trial.run();
  int good = 0;
  int missed = 0;
  for (std::size_t i = 0; i < best.size(); ++i) {
    EXPECT_LE(mapped[i].score(), best[i].score());
    if (best[i].score() * 2 < std::ssize(trial.reads[i]) || !best[i].mapped()) continue;
    ++good;
    EXPECT_TRUE(mapped[i].mapped() || best[i].score() <= 100) << trial.reads[i];
    missed += mapped[i].score() < best[i].score() ? 1 : 0;
  }
  EXPECT_GT(good, 750);
  EXPECT_LE(missed, good / 50);
}

}  // namespace
}  // namespace gpualign::testing
