// The DNA kernels that a TileStage runs on a GPU, against the scalar references.
#include <weft/kernels/smith_waterman/in_stage.hpp>

#include "align/chaining/gap_fill_scalar.hpp"
#include "cuda/dna_probe.hpp"
#include "cuda/on_device.hpp"
#include "kernels/smith_waterman/cases.hpp"

namespace weft::sw {
namespace {

using testing::DnaKernel;
using testing::OnDevice;
using testing::Random;

Alignment by_dna_reference(DnaKernel kernel, const Pair& pair, const DnaOptions& options) {
  if (kernel.task != DnaTask::two_piece)
    return align_reference(pair, options_of(kernel.task, kernel.band, options));
  const gpualign::TwoPieceScores scores{options.match, options.mismatch, options.gaps,
                                        options.long_gaps_of(pair)};
  namespace gap_fill = gpualign::gap_fill;
  std::vector<gap_fill::Outgoing> row(pair.target.size());
  std::vector<std::int8_t> decisions(gap_fill::shape_of(pair).cost());
  gap_fill::fill(pair, scores, row, decisions);
  Alignment alignment{.query_end = static_cast<std::uint32_t>(pair.query.size()),
                      .target_end = static_cast<std::uint32_t>(pair.target.size())};
  gap_fill::trace_back(pair, gap_fill::ByRows{decisions, row.size()},
                       [&](CigarRun run) { alignment.cigar.insert(alignment.cigar.begin(), run); });
  return alignment;
}

void expect_as_the_reference(DnaKernel kernel, std::span<const Pair> pairs,
                             const DnaOptions& options, unsigned threads = 32,
                             bool binned = false) {
  const std::vector actual = testing::align_in_a_block(kernel, pairs, options, threads, binned);
  ASSERT_EQ(actual.size(), pairs.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    ASSERT_EQ(actual[i], by_dna_reference(kernel, pairs[i], options))
        << "pair " << i << " of " << pairs[i].query.size() << " x " << pairs[i].target.size();
  }
}

/// The largest values need 32 bits, and those just below them test the limits of 16.
DnaOptions random_dna_options(Random& random) {
  const auto costs = [&] {
    return GapCosts{random.pick(std::array{0, 1, 4, 6, 24, 47}),
                    random.pick(std::array{0, 1, 1, 1, 2, 60})};
  };
  const auto bonus = [&] { return random.pick(std::array{0, 1, 5, 5, 5, 40, 1000}); };
  const bool is_symmetric = random.chance(0.65);
  const auto gaps = [&] { return is_symmetric ? Gaps(costs()) : Gaps{costs(), costs()}; };
  const int start_bonus = bonus();
  return {.match = random.pick(std::array{1, 1, 1, 2, 2, 5, 40, 127}),
          .mismatch = random.pick(std::array{0, 1, 4, 4, 4, 23, 60}),
          .gaps = gaps(),
          .long_gaps = gaps(),
          .unequal_from = 6,
          .unequal_surcharge = random.between(0, 20),
          .bonuses = {start_bonus, is_symmetric ? start_bonus : bonus()},
          .drop_off = random.pick(std::array{0, 1, 4, 10, 40, 200, 21'000, 40'000})};
}

void try_random_dna(DnaKernel kernel) {
  Random random(static_cast<int>(kernel.task));
  testing::on_every_architecture([&] {
    for (int round = 0; round < testing::rounds(16) && !::testing::Test::HasFailure(); ++round) {
      SCOPED_TRACE(round);
      const DnaOptions options = random_dna_options(random);
      Cases cases(Scoring::dna());
      cases.add_random(random, 16, round % 4 == 1 ? 200 : 50);
      // These two have a gap that ends near an edge of the band.
      const std::string text = random.text(60);
      const std::string gap = random.text(std::max(kernel.band + random.between(-1, 1), 0));
      cases.add(text, text.substr(0, 20) + gap + text.substr(20));
      cases.add(text.substr(0, 20) + gap + text.substr(20), text);
      for (Pair& pair : cases.pairs()) {
        if (kernel.task == DnaTask::banded)
          pair.diagonal = random.between(-1, 1) * random.between(0, 40);
      }
      expect_as_the_reference(kernel, cases.pairs(), options, random.pick(std::array{32, 64, 96}),
                              random.chance(0.5));
    }
  });
}

TEST_F(OnDevice, LocalDnaAlignmentsEqualTheReference) { try_random_dna({DnaTask::local}); }
TEST_F(OnDevice, BandedDnaAlignmentsEqualTheReference) { try_random_dna({DnaTask::banded, 32}); }
TEST_F(OnDevice, DnaExtensionsEqualTheReference) { try_random_dna({DnaTask::extension, 96}); }
TEST_F(OnDevice, NarrowDnaExtensionsEqualTheReference) { try_random_dna({DnaTask::extension, 3}); }
TEST_F(OnDevice, TwoPieceAlignmentsEqualTheReference) { try_random_dna({DnaTask::two_piece}); }

TEST_F(OnDevice, ALongQueryIsTracedAcrossPassesEvenWithinAGap) {
  Random random(5);
  Cases cases(Scoring::dna());
  const std::string query = random.text(720);
  // Each insertion spans the last row of a pass: 640 or 512 in 16 bits, and half of that in 32.
  cases.add(query, query.substr(576, 50) + query.substr(651));
  cases.add(query, random.mutate(query.substr(440, 60) + query.substr(525, 60), 0.05, 0.02));
  cases.add(query.substr(0, 639), query.substr(596, 50));
  for (const DnaTask task : {DnaTask::local, DnaTask::two_piece}) {
    for (const int match : {2, 126})
      expect_as_the_reference({task}, cases.pairs(),
                              {.match = match, .long_gaps = {{24, 0}}, .bonuses = {5, 5}});
  }
}

TEST_F(OnDevice, DnaScoresOnBothSidesOf16BitsAreExact) {
  Random random(6);
  Cases cases(Scoring::dna());
  for (const int length : {10, 249, 250, 251, 252, 300}) {
    const std::string text = random.text(length);
    cases.add(text, text);
  }
  // A point of a local score is stored as 2, and an extension has as much room below 0 as above.
  const DnaOptions options{.match = 60, .mismatch = 3, .bonuses = {5, 5}, .drop_off = 9};
  for (const DnaKernel kernel : {DnaKernel{DnaTask::banded, 32}, {DnaTask::extension, 3}})
    expect_as_the_reference(kernel, cases.pairs(), options);
}

}  // namespace
}  // namespace weft::sw
