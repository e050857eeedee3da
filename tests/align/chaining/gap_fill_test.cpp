#include "align/chaining/gap_fill.hpp"

#include <gtest/gtest.h>

#include <weft/core/ragged.hpp>
#include <weft/cpu/execute.hpp>

#include "align/chaining/two_piece_matrix.hpp"
#include "support/every_design.hpp"
#include "support/random.hpp"
#include "support/refuses.hpp"

namespace gpualign::testing {
namespace {

struct GapBatch {
  weft::Ragged<weft::sw::Symbol> sequences;

  void add(const std::string& query, const std::string& target) {
    for (const std::string& text : {query, target})
      sequences.push_back(weft::sw::Scoring::dna().encode(text));
  }

  /// The CIGAR of each pair under `schedule`, or from the scalar reference if that is nullopt.
  std::vector<std::string> cigars(const TwoPieceScores& scores,
                                  const std::optional<weft::Schedule>& schedule = {}) const {
    std::vector<weft::sw::Pair> pairs(sequences.size() / 2);
    for (std::size_t i = 0; i < pairs.size(); ++i)
      pairs[i] = {sequences[2 * i], sequences[2 * i + 1]};
    std::vector<weft::sw::Alignment> alignments(pairs.size());
    GapFill::Workspace workspace;
    const GapFill kernel{scores, pairs, alignments, workspace};
    schedule ? void(weft::execute(kernel, *schedule)) : kernel.run_reference();
    std::vector<std::string> texts(pairs.size());
    for (std::size_t i = 0; i < pairs.size(); ++i) texts[i] = to_string(alignments[i].cigar);
    return texts;
  }

  std::vector<std::string> cigars_from_the_oracle(const TwoPieceScores& scores) const {
    std::vector<std::string> texts;
    for (std::size_t i = 0; i < sequences.size(); i += 2) {
      const weft::sw::Pair pair{sequences[i], sequences[i + 1]};
      texts.push_back(to_string(TwoPieceMatrix(pair, scores).trace()));
    }
    return texts;
  }
};

TEST(GapFill, KeepsALongGapWholeWhereOnePriceWouldScatterIt) {
  weft::testing::Random random(1);
  const std::string left = random.text(40, "AC");
  const std::string right = random.text(40, "AC");
  const std::string filler(50, 'T');
  GapBatch batch;
  batch.add(left + "GGG" + right, left + filler + "GGG" + filler + right);
  batch.add("", "ACG");
  batch.add("CAAAG", "CAAG");
  EXPECT_EQ(batch.cigars({}), (std::vector<std::string>{"40M100D43M", "3D", "1M1I3M"}));
  EXPECT_EQ(batch.cigars({.long_gaps = {{4, 2}}})[0], "40M50D3M50D40M");
}

TEST(GapFill, EqualsTheReferenceUnderAnyScoresAndDesign) {
  weft::testing::Random random(2);
  for (int round = 0; round < 24; ++round) {
    GapBatch batch;
    for (int pair = 0; pair < 90; ++pair) {
      const char* const letters = random.pick(std::array{"ACGT", "AC", "ACGTN"});
      const std::string a = random.text(random.between(0, pair % 30 == 0 ? 300 : 70), letters);
      std::string b = random.mutate(a, random.pick(std::array{0.02, 0.2, 1.0}), 0.05, letters);
      if (random.chance(0.3)) b.insert(b.size() / 2, random.text(random.between(1, 60), letters));
      random.chance(0.5) ? batch.add(a, b) : batch.add(b, a);
    }
    const int most = round % 3 == 0 ? 60 : 6;
    const auto price = [&] {
      return weft::sw::GapCosts{random.between(0, most), random.between(1, most)};
    };
    const auto gaps = [&] {
      return round % 2 == 0 ? weft::sw::Gaps(price()) : weft::sw::Gaps{price(), price()};
    };
    TwoPieceScores scores{random.between(1, 7), random.between(1, most), gaps(), gaps()};
    if (round < 2)
      scores = round == 0 ? TwoPieceScores{7, 60, {{60, 60}}, {{60, 60}}} : TwoPieceScores{};

    const std::vector<std::string> expected = batch.cigars_from_the_oracle(scores);
    ASSERT_EQ(batch.cigars(scores), expected) << "round " << round;
    weft::testing::on_every_target([&] {
      for (const char* variant : {"per_lane", "per_vector"}) {
        for (const weft::Binning& binning : weft::alternates<weft::Binning>()) {
          const weft::Schedule schedule{
              .variant = variant, .binning = binning, .compaction = weft::compaction::None{}};
          ASSERT_EQ(batch.cigars(scores, schedule), expected)
              << "round " << round << ' ' << variant;
        }
      }
    });
  }
}

TEST(GapFill, RefusesScoresThatPassAByte) {
  EXPECT_TRUE(weft::testing::refuses([] { TwoPieceScores{8, 4, {{60, 60}}, {{60, 60}}}.check(); },
                                     "too large"));
}

}  // namespace
}  // namespace gpualign::testing
