#include <weft/kernels/smith_waterman/smith_waterman.hpp>

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <weft/cpu/execute.hpp>

#include "kernels/smith_waterman/cases.hpp"
#include "support/every_design.hpp"
#include "support/refuses.hpp"

namespace weft::sw {
namespace {

using testing::Random;
using testing::refuses;

/// "score query-range target-range CIGAR", on which both variants and all targets must agree.
std::string aligned(const std::string& query, const std::string& target, Options options = {},
                    int diagonal = 0) {
  options.output = Output::cigar;
  Cases cases(options.scoring);
  cases.add(query, target).diagonal = diagonal;
  const Alignment found = align(cases.pairs(), options).front();
  testing::on_every_target([&] {
    for (const char* variant : {"per_lane", "per_vector"}) {
      EXPECT_EQ(align(cases.pairs(), options, {.variant = variant}).front(), found) << variant;
    }
  });
  return fmt::format("{} {}-{} {}-{} {}", found.score, found.query_begin, found.query_end,
                     found.target_begin, found.target_end, to_string(found.cigar));
}

// Twenty bases each, with nothing in common.
const std::string kLeft = "GATTACAGCTGCATCGGTAC";
const std::string kRight = "TCGCCTAAGTTGACCATGGA";

TEST(SmithWaterman, EachModeFreesItsOwnEnds) {
  const std::string query = kLeft + "AA";
  const std::string target = "CCC" + kLeft + "GGG";
  EXPECT_EQ(aligned(query, target), "20 0-20 3-23 20M");
  EXPECT_EQ(aligned(query, target, {.mode = Mode::semi_global}), "12 0-22 3-23 20M2I");
  EXPECT_EQ(aligned(query, target, {.mode = Mode::global}), "-4 0-22 0-26 3D20M1D2M");
  EXPECT_EQ(aligned(query, target, {.mode = Mode::extension}), "11 0-20 0-23 3D20M");
}

TEST(SmithWaterman, EmptySequencesAlignAsNothingOrAsOneGap) {
  EXPECT_EQ(aligned("", "ACGT"), "0 0-0 0-0 ");
  EXPECT_EQ(aligned("AAAA", "CCCC"), "0 0-0 0-0 ");
  EXPECT_EQ(aligned("", "", {.mode = Mode::global}), "0 0-0 0-0 ");
  EXPECT_EQ(aligned("", "ACGT", {.mode = Mode::global}), "-10 0-0 0-4 4D");
  EXPECT_EQ(aligned("ACGT", "", {.mode = Mode::semi_global}), "-10 0-4 0-0 4I");
}

TEST(SmithWaterman, GapsInRepeatsLieAsFarLeftAsTheyCan) {
  EXPECT_EQ(aligned(kLeft + "AAA" + kRight, kLeft + "AAAA" + kRight), "36 0-43 0-44 20M1D23M");
  EXPECT_EQ(aligned(kLeft + "AGAGAG" + kRight, kLeft + "AGAG" + kRight), "36 0-46 0-44 20M2I24M");
}

TEST(SmithWaterman, OfEqualAlignmentsTheFirstInTheTargetWins) {
  EXPECT_EQ(aligned(kLeft, kLeft + kLeft), "20 0-20 0-20 20M");
  EXPECT_EQ(aligned(kLeft + kRight, kRight + kLeft), "20 20-40 0-20 20M");
}

TEST(SmithWaterman, AnAmbiguousBaseCostsOneEvenAgainstAnother) {
  EXPECT_EQ(aligned(kLeft + "NNA" + kRight, kLeft + "ANN" + kRight), "37 0-43 0-43 43M");
}

TEST(SmithWaterman, AnEndBonusCarriesTheAlignmentOverALateMismatch) {
  EXPECT_EQ(aligned(kLeft + "AT", kLeft + "CT"), "20 0-20 0-20 20M");
  EXPECT_EQ(aligned(kLeft + "AT", kLeft + "CT", {.end_bonus = 5}), "27 0-22 0-22 22M");
  EXPECT_EQ(aligned("TA" + kLeft, "TC" + kLeft, {.end_bonus = 5}), "27 0-22 0-22 22M");
  EXPECT_EQ(aligned(kLeft + "AA", kLeft + "CC", {.end_bonus = 5}), "25 0-20 0-20 20M");
}

TEST(SmithWaterman, ExtensionStopsOnceItFallsMoreThanTheDropOff) {
  // The dip is five ambiguous bases deep.
  const std::string bases = kLeft + "NNNNN" + kRight;
  EXPECT_EQ(aligned(bases, bases, {.mode = Mode::extension, .drop_off = 4}), "20 0-20 0-20 20M");
  EXPECT_EQ(aligned(bases, bases, {.mode = Mode::extension, .drop_off = 5}), "35 0-45 0-45 45M");
}

TEST(SmithWaterman, ABandAdmitsOnlyGapsThatStayWithinIt) {
  const std::string target = kLeft + "GGG" + kRight;
  EXPECT_EQ(aligned(kLeft + kRight, target, {.band = 3}), "31 0-40 0-43 20M3D20M");
  EXPECT_EQ(aligned(kLeft + kRight, target, {.band = 2}), "20 0-20 0-20 20M");
  EXPECT_EQ(aligned(kLeft + kRight, target, {.band = 2}, 1), "31 0-40 0-43 20M3D20M");
  EXPECT_EQ(aligned(kLeft + kRight, target, {.band = 0}, 3), "20 20-40 23-43 20M");
}

TEST(SmithWaterman, AGapStaysWholeWhenOpeningCostsLessThanExtending) {
  const Options options{.scoring = Scoring::dna(2, 9, {1, 3})};
  EXPECT_EQ(aligned(kLeft + kRight, kLeft + "GGG" + kRight, options), "70 0-40 0-43 20M3D20M");
}

TEST(SmithWaterman, AGapMayFollowTheFirstResidue) {
  const Options options{.scoring = Scoring::protein("BLOSUM62", {3, 1})};
  EXPECT_EQ(aligned("WCCC", "WAACCC", options), "33 0-4 0-6 1M2D3M");
}

TEST(SmithWaterman, ThousandsOfTryptophansScorePastASigned16BitLane) {
  const std::string protein(3100, 'W');
  EXPECT_EQ(aligned(protein, protein, {.scoring = Scoring::protein()}),
            "34100 0-3100 0-3100 3100M");
}

TEST(SmithWaterman, ACigarMayHaveMoreThan65535Runs) {
  std::string query;
  std::string target;
  for (int i = 0; i < 17'000; ++i) {
    query += "ACGCC";
    target += "ATCCC";
  }
  const Options options{.scoring = Scoring::dna(5, 20, {1, 1}),
                        .mode = Mode::extension,
                        .output = Output::cigar,
                        .band = 4};
  Cases cases(options.scoring);
  const Pair pair = cases.add(query, target);
  const Alignment found = align(cases.pairs(), options).front();
  EXPECT_GT(found.cigar.size(), 65'535);
  EXPECT_EQ(found.score, 17'000 * (4 * 5 - 2 * 2));
  EXPECT_EQ(replay(pair, found, options.scoring), found.score);
}

TEST(SmithWaterman, TracingTwoSequencesOf100KilobasesTakesUnderAGigabyte) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "the sanitizer's own memory would count";
#endif
  // These scores need lanes of 32 bits, whose checkpoints are the largest.
  const Options options{.scoring = Scoring::dna(10, 40, {60, 10}), .output = Output::cigar};
  Random random(1);
  const std::string bases = random.text(100'000);
  Cases cases(options.scoring);
  const Pair pair = cases.add(bases, random.mutate(bases, 0.02, 0.002));
  const Alignment found = align(cases.pairs(), options).front();
  EXPECT_GT(found.query_end - found.query_begin, 99'900);
  EXPECT_EQ(replay(pair, found, options.scoring), found.score);
  rusage usage{};
  ASSERT_EQ(getrusage(RUSAGE_SELF, &usage), 0);
  EXPECT_LT(usage.ru_maxrss * 1024, 1'000'000'000);
}

TEST(SmithWaterman, AReusedWorkspaceAndAlignmentsKeepNothingOfTheBatchBefore) {
  Random random(2);
  Workspace workspace;
  std::vector<Alignment> alignments(50);
  for (int batch = 0; batch < 30; ++batch) {
    const Options options{
        .scoring = random.chance(0.5) ? Scoring::dna() : Scoring::protein(),
        .mode = random.pick(std::vector{Mode::local, Mode::global}),
        .output = random.pick(std::vector{Output::score, Output::ends, Output::cigar})};
    Cases cases(options.scoring);
    cases.add_random(random, 50, random.between(10, 300));
    execute(SmithWaterman(options, cases.pairs(), alignments, workspace),
            {.variant = random.chance(0.5) ? "per_lane" : "per_vector"});
    ASSERT_EQ(alignments, align(cases.pairs(), options)) << batch;
  }
}

TEST(SmithWaterman, RefusesOptionsThatContradictTheMode) {
  const auto with = [](const Options& options) { return [=] { align({}, options); }; };
  EXPECT_TRUE(refuses(with({.mode = Mode::global, .band = 3}), "take a band"));
  EXPECT_TRUE(refuses(with({.mode = Mode::semi_global, .end_bonus = 5}), "an end bonus"));
  EXPECT_TRUE(refuses(with({.drop_off = 5}), "only extension"));
  EXPECT_TRUE(refuses(with({.end_bonus = -1}), "must be from 0"));
  EXPECT_TRUE(refuses(with({.mode = Mode::extension, .drop_off = 1 << 30}), "must be from 0"));
}

TEST(SmithWaterman, RefusesAFaultyPairByItsNumber) {
  const std::vector<Symbol> bases(5'000'000);
  const std::vector<Symbol> foreign{0, 5};
  const auto second_is = [](const Pair& pair, const Options& options) {
    return [=] { align(std::array{Pair{}, pair}, options); };
  };
  EXPECT_TRUE(refuses(second_is({{}, foreign}, {}), "pair 1 holds a symbol"));
  EXPECT_TRUE(refuses(second_is({{}, {}, 3}, {.mode = Mode::extension}), "pair 1 has a diagonal"));
  EXPECT_TRUE(
      refuses(second_is({bases, bases}, {.scoring = Scoring::dna(127)}), "pair 1 is too long"));
}

TEST(SmithWaterman, RefusesTooLittleRoomForAlignments) {
  Workspace workspace;
  EXPECT_TRUE(refuses([&] { SmithWaterman({}, std::array{Pair{}}, {}, workspace); }, "room for 0"));
}

TEST(Scoring, ReadsEitherCaseAndTakesUnknownLettersAsAmbiguous) {
  EXPECT_EQ(Scoring::dna().encode("ACgtUuNry"), (std::vector<Symbol>{0, 1, 2, 3, 3, 3, 4, 4, 4}));
  EXPECT_EQ(Scoring::protein().encode("wUo*"), Scoring::protein().encode("WXX*"));
  EXPECT_TRUE(refuses([] { Scoring::dna().encode("AC-GT"); }, "0x2d"));
}

TEST(Scoring, TheShippedMatricesAreSymmetricAndOnTheScalesOfNcbi) {
  const std::vector<std::pair<std::string_view, int>> tryptophan{
      {"BLOSUM45", 15}, {"BLOSUM50", 15}, {"BLOSUM62", 11}, {"BLOSUM80", 11},
      {"BLOSUM90", 11}, {"PAM30", 13},    {"PAM70", 13},    {"PAM250", 17}};
  for (const auto& [name, score] : tryptophan) {
    const Scoring scoring = Scoring::protein(name);
    const Symbol w = scoring.encode("W").front();
    EXPECT_EQ(scoring(w, w), score) << name;
    for (Symbol a = 0; a < scoring.symbols(); ++a) {
      for (Symbol b = 0; b < a; ++b) ASSERT_EQ(scoring(a, b), scoring(b, a)) << name;
    }
  }
}

TEST(Scoring, TheRowsOfAMatrixAreTheQuerysLetters) {
  const Options options{.scoring = Scoring::from_matrix(
                            "\xEF\xBB\xBF# lopsided\r\n a b\r\na 1 7\r\nB -3 2\r\n# end\r\n", {})};
  EXPECT_EQ(aligned("AA", "BB", options), "14 0-2 0-2 2M");
  EXPECT_EQ(aligned("BB", "AA", options), "0 0-0 0-0 ");
}

TEST(Scoring, RefusesAMalformedMatrix) {
  const auto matrix = [](const char* text) { return [=] { Scoring::from_matrix(text, {}); }; };
  EXPECT_TRUE(refuses(matrix("# nothing\n"), "not 0"));
  EXPECT_TRUE(refuses(matrix("A B\nB 1 0\nA 0 1"), "row 1 of the matrix must start with A"));
  EXPECT_TRUE(refuses(matrix("A B\nA 1\nB 0 1"), "row A of the matrix lacks"));
  EXPECT_TRUE(refuses(matrix("A B\nA 1 0\nB 0 128"), "128 is not between"));
  EXPECT_TRUE(refuses(matrix("A B\nA 1 0\nB 0 1.5"), "goes on after its last row"));
  EXPECT_TRUE(refuses(matrix("A A\nA 1 0\nA 0 1"), "A twice"));
  EXPECT_TRUE(refuses([] { Scoring::protein("BLOSUM63"); }, "there are BLOSUM45"));
}

TEST(Scoring, RefusesScoresOfTheWrongSignOrOverAByte) {
  EXPECT_TRUE(refuses([] { Scoring::edit_distance("ACX").encode("AB"); }, "not in the alphabet"));
  EXPECT_TRUE(refuses([] { Scoring::dna().with_gaps({{6, 1}, {127, 1}}); }, "more than 127"));
  EXPECT_TRUE(refuses([] { Scoring::dna(-1); }, "must not be negative"));
  EXPECT_TRUE(refuses([] { Scoring::dna(1, -4); }, "must not be negative"));
  EXPECT_TRUE(refuses([] { Scoring::dna(128); }, "not between"));
  EXPECT_TRUE(refuses([] { Scoring::dna(1, 4, {-1, 1}); }, "must not be negative"));
  EXPECT_TRUE(refuses([] { Scoring::dna(1, 4, {100, 28}); }, "more than 127"));
}

}  // namespace
}  // namespace weft::sw
