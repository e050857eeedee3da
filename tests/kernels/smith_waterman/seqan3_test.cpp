// seqan3 as an independent oracle. It is slow to compile and refuses clang, so only this file
// includes it, with one alphabet for bases and residues alike, and asks it only for scores. Ends
// follow from scores too: an alignment ends first where a prefix first reaches the best score.
#include <gtest/gtest.h>

#include <seqan3/alignment/pairwise/align_pairwise.hpp>
#include <seqan3/alignment/scoring/aminoacid_scoring_scheme.hpp>

#include <weft/kernels/smith_waterman/smith_waterman.hpp>

#include "kernels/smith_waterman/cases.hpp"
#include "support/every_design.hpp"

namespace weft::sw {
namespace {

namespace config = seqan3::align_cfg;
using testing::Random;
using Scheme = seqan3::aminoacid_scoring_scheme<>;

seqan3::aa27 residue(char letter) { return seqan3::aa27{}.assign_char(letter); }

struct Oracle {
  Options options;
  Scheme scheme;
  std::string_view letters;

  int score(Sequence query, Sequence target) const {
    if (options.mode == Mode::local) return score_by(config::method_local{}, query, target);
    const bool free_target = options.mode == Mode::semi_global;
    return score_by(config::method_global{config::free_end_gaps_sequence1_leading{free_target},
                                          config::free_end_gaps_sequence2_leading{false},
                                          config::free_end_gaps_sequence1_trailing{free_target},
                                          config::free_end_gaps_sequence2_trailing{false}},
                    query, target);
  }

  int score_by(const auto& method, Sequence query, Sequence target) const {
    const GapCosts gaps = options.scoring.gaps();
    const auto configuration = method | config::scoring_scheme{scheme} | config::output_score{} |
                               config::gap_cost_affine{config::open_score{-gaps.open},
                                                       config::extension_score{-gaps.extend}};
    std::vector pairs{std::pair{residues(target), residues(query)}};
    return (*seqan3::align_pairwise(pairs, configuration).begin()).score();
  }

  std::vector<seqan3::aa27> residues(Sequence sequence) const {
    std::vector<seqan3::aa27> result;
    for (const Symbol symbol : sequence)
      result.push_back(residue(options.scoring.letters()[symbol]));
    return result;
  }

  /// The score must be the best, and no alignment of that score may end earlier.
  void check(const Pair& pair, const Alignment& found) const {
    ASSERT_EQ(found.score, score(pair.query, pair.target));
    if (options.mode == Mode::global) return;
    const Sequence query = pair.query.first(found.query_end);
    const Sequence target = pair.target.first(found.target_end);
    ASSERT_EQ(score(query, target), found.score);
    if (target.empty()) return;
    ASSERT_LT(score(pair.query, target.first(target.size() - 1)), found.score);
    if (options.mode != Mode::local) return;
    ASSERT_LT(score(query.first(query.size() - 1), target), found.score);
  }
};

Oracle random_oracle(Random& random, Mode mode) {
  const GapCosts gaps{random.pick(std::array{0, 1, 6, 11}), random.pick(std::array{1, 1, 2, 5})};
  if (random.chance(0.5)) {
    // The two copies of BLOSUM62 differ in their ambiguous letters.
    return {{.scoring = Scoring::protein("BLOSUM62", gaps), .mode = mode, .output = Output::ends},
            Scheme(seqan3::aminoacid_similarity_matrix::blosum62),
            "ARNDCQEGHILKMFPSTWYV"};
  }
  const int match = random.between(1, 5);
  const int mismatch = random.between(1, 9);
  Scheme scheme(seqan3::match_score{match}, seqan3::mismatch_score{-mismatch});
  for (const char base : std::string_view("ACGTN")) {
    scheme.score(residue(base), residue('N')) = scheme.score(residue('N'), residue(base)) = -1;
  }
  return {{.scoring = Scoring::dna(match, mismatch, gaps), .mode = mode, .output = Output::ends},
          scheme,
          "ACGTACGTACGTN"};
}

void check_against_seqan3(Mode mode) {
  for (int seed = 0; seed < 40 && !::testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Oracle oracle = random_oracle(random, mode);
    Cases cases(oracle.options.scoring);
    for (int i = 0; i < 70; ++i) {
      const auto text = [&](int most) {
        return random.text(random.between(1, most), oracle.letters);
      };
      const std::string query = text(i % 10 == 0 ? 300 : 60);
      std::string target = text(30);
      if (random.chance(0.8)) target += random.mutate(query, 0.1, 0.04, oracle.letters);
      cases.add(query, target + text(10));
    }
    const std::vector<Alignment> checked = align(cases.pairs(), oracle.options);
    for (std::size_t i = 0; i < checked.size(); ++i) oracle.check(cases.pairs()[i], checked[i]);

    Options scores_only = oracle.options;
    scores_only.output = Output::score;
    testing::on_every_target([&] {
      for (const char* variant : {"per_lane", "per_vector"}) {
        EXPECT_EQ(align(cases.pairs(), oracle.options, {.variant = variant}), checked) << variant;
        EXPECT_TRUE(std::ranges::equal(align(cases.pairs(), scores_only, {.variant = variant}),
                                       checked, {}, &Alignment::score, &Alignment::score))
            << variant;
      }
    });
  }
}

TEST(Seqan3, AgreesOnLocalScoresAndEnds) { check_against_seqan3(Mode::local); }
TEST(Seqan3, AgreesOnGlobalScores) { check_against_seqan3(Mode::global); }
TEST(Seqan3, AgreesOnSemiGlobalScoresAndEnds) { check_against_seqan3(Mode::semi_global); }

}  // namespace
}  // namespace weft::sw
