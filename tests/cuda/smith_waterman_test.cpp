#include <weft/kernels/smith_waterman/gpu/align.hpp>
#include <weft/kernels/smith_waterman/smith_waterman.hpp>

#include "cuda/on_device.hpp"
#include "kernels/smith_waterman/cases.hpp"
#include "support/every_design.hpp"
#include "support/refuses.hpp"

namespace weft::sw {
namespace {

using testing::OnDevice;
using testing::Random;

Counters expect_equal(cuda::Stream& stream, std::span<const Pair> pairs, const Options& options,
                      const Schedule& schedule, const std::vector<Alignment>& expected) {
  std::vector<Alignment> actual(pairs.size());
  const Counters counters = gpu::align(stream, pairs, actual, options, schedule);
  for (std::size_t i = 0; i < pairs.size() && !::testing::Test::HasFailure(); ++i) {
    EXPECT_EQ(actual[i], expected[i])
        << "pair " << i << " of " << pairs[i].query.size() << " x " << pairs[i].target.size()
        << " under " << testing::describe(schedule);
  }
  return counters;
}

Schedule random_schedule(Random& random) {
  Schedule schedule = random.pick(testing::every_schedule());
  schedule.block = random.pick(std::vector{32, 64, 96, 256});
  if (random.chance(0.2)) schedule.variant = kPerVector;
  if (random.chance(0.2)) schedule.variant_from = {{900, std::string(kPerVector)}};
  if (random.chance(0.3)) schedule.parameters = {{"trace_kilobytes", 0}};
  return schedule;
}

void try_random_batches(Mode mode) {
  cuda::Stream stream;
  for (int seed = 0; seed < testing::rounds(100) && !::testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed * 4 + static_cast<int>(mode));
    const Options options = random_options(random, mode);
    Cases cases(options.scoring);
    const bool long_ones = seed % 4 == 1;
    cases.add_random(random, long_ones ? 6 : 40, long_ones ? 700 : 70, random.chance(0.3));
    if (options.band && mode == Mode::local) {
      for (Pair& pair : cases.pairs())
        pair.diagonal = random.between(-1, 1) * random.between(0, 40);
    }
    expect_equal(stream, cases.pairs(), options, random_schedule(random),
                 by_reference(cases.pairs(), options));
  }
}

TEST_F(OnDevice, LocalAlignmentsEqualTheReference) { try_random_batches(Mode::local); }
TEST_F(OnDevice, GlobalAlignmentsEqualTheReference) { try_random_batches(Mode::global); }
TEST_F(OnDevice, SemiGlobalAlignmentsEqualTheReference) { try_random_batches(Mode::semi_global); }
TEST_F(OnDevice, ExtensionsEqualTheReference) { try_random_batches(Mode::extension); }

TEST_F(OnDevice, PackedScoresEqualTheReferenceInEveryShapeOfKernel) {
  testing::on_every_architecture([] {
    cuda::Stream stream;
    for (int seed = 0; seed < testing::rounds(12); ++seed) {
      SCOPED_TRACE(seed);
      Random random(seed);
      const Options options{.scoring = seed < 2 ? (seed == 0 ? Scoring::protein() : Scoring::dna())
                                                : random_scoring(random)};
      Cases cases(options.scoring);
      cases.add_random(random, 40, 100, seed % 3 == 2);
      const std::string letters = options.scoring.letters();
      for (int rows = 24; rows < 3000; rows += 1 + rows / 5) {
        const std::string query = random.text(rows, letters);
        const auto from = static_cast<std::size_t>(random.between(0, rows));
        cases.add(query, random.mutate(query.substr(from, 60), 0.1, 0.05, letters));
      }
      const std::string across_passes = random.text(1400, letters);
      cases.add(across_passes, across_passes.substr(1200, 70) + across_passes.substr(1290));
      expect_equal(stream, cases.pairs(), options, seed < 2 ? Schedule{} : random_schedule(random),
                   by_reference(cases.pairs(), options));
    }
  });
}

TEST_F(OnDevice, ScoresBeyond16BitsAreRunAgain) {
  testing::on_every_architecture([] {
    cuda::Stream stream;
    Random random(1);
    const Options options{.scoring = Scoring::dna(100, 20, {20, 5})};
    Cases cases(options.scoring);
    std::vector<Alignment> expected;
    for (const int length : {10, 290, 291, 310, 330, 700}) {
      const std::string text = random.text(length);
      cases.add(text, text + "NNNNNNNN");
      expected.push_back({.score = 100 * length});
    }
    expect_equal(stream, cases.pairs(), options, {}, expected);
  });
}

TEST_F(OnDevice, ALongPairTakesABlockAndIsTracedFromCheckpoints) {
  cuda::Stream stream;
  Random random(2);
  for (const auto band : {std::optional<std::uint32_t>(), std::optional<std::uint32_t>(100)}) {
    const Options options{.output = Output::cigar, .band = band};
    Cases cases(options.scoring);
    const std::string query = random.text(2300);
    cases.add(query, random.mutate(band ? query : query.substr(800, 1300), 0.05, 0.02));
    const Schedule schedule{.parameters = {{"trace_kilobytes", 64}}};
    expect_equal(stream, cases.pairs(), options, schedule, align(cases.pairs(), options));
  }
}

TEST_F(OnDevice, MorePairsThanFitInMemoryStreamThrough) {
  constexpr std::size_t kMemory = 100'000;
  cuda::Stream stream(std::make_shared<cuda::Gpu>(0, kMemory));
  Random random(3);
  const Options options;
  Cases cases(options.scoring);
  for (std::size_t bytes = 0; bytes < 2 * kMemory; bytes += 200) {
    cases.add(random.text(20), random.text(180));
  }
  const Counters counters =
      expect_equal(stream, cases.pairs(), options, {}, align(cases.pairs(), options));
  EXPECT_EQ(counters.useful_lane_steps, cases.pairs().size() * 20 * 180);
}

TEST_F(OnDevice, ALimitOnCellsDividesTheLaunchesAndChangesNoScore) {
  cuda::Stream stream;
  Random random(4);
  const std::vector<Symbol> symbols = Scoring::dna().encode(random.text(400));
  const cuda::Array<Symbol> sent = stream.upload(std::span(symbols));
  const auto pairs_in = [](Sequence text) {
    std::vector<Pair> pairs(12);
    for (std::size_t i = 0; i < pairs.size(); ++i)
      pairs[i] = {text.subspan(i, i < 6 ? 20 : 40), text.subspan(3 * i, 300)};
    return pairs;
  };
  const std::vector pairs = pairs_in(sent.view());
  const cuda::Array<Pair> on_gpu = stream.upload(std::span(pairs));
  for (const Output output : {Output::score, Output::ends}) {
    const Options options{.output = output};
    const auto launches_under = [&](std::uint64_t max_cells) {
      std::vector<Alignment> actual;
      const auto found = gpu::find(stream, on_gpu.view(), options, {}, max_cells);
      for (const gpu::DeviceAlignment& alignment : stream.download(found.alignments))
        actual.push_back(alignment.with_cigar_from({}));
      EXPECT_EQ(actual, by_reference(pairs_in(symbols), options));
      return stream.take_traffic().launches;
    };
    const std::uint64_t undivided = launches_under(std::uint64_t{1} << 40);
    EXPECT_GE(launches_under(20 * 300), undivided + 10);
  }
}

TEST_F(OnDevice, FaultyPairsAreRefusedAsOnTheCpu) {
  cuda::Stream stream;
  const std::vector<Symbol> foreign{9};
  const std::vector<Pair> pairs{{foreign, foreign}};
  std::vector<Alignment> alignments(1);
  EXPECT_TRUE(
      testing::refuses([&] { gpu::align(stream, pairs, alignments, {}); }, "not in the alphabet"));
}

}  // namespace
}  // namespace weft::sw
