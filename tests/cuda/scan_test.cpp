#include <weft/kernels/smith_waterman/gpu/scan.hpp>
#include <weft/kernels/smith_waterman/gpu/scan_pass.hpp>

#include "cuda/on_device.hpp"
#include "kernels/smith_waterman/cases.hpp"

namespace weft::sw::gpu {
namespace {

using testing::OnDevice;
using testing::Random;

constexpr std::array kBothScans{ScanKind::gapless, ScanKind::gapped};

struct ScanInput {
  Scoring scoring = Scoring::protein();
  std::vector<std::string> queries;
  std::vector<std::string> targets;

  Ragged<Symbol> encoded(const std::vector<std::string>& texts) const {
    Ragged<Symbol> sequences;
    for (const std::string& text : texts) sequences.push_back(scoring.encode(text));
    return sequences;
  }

  /// Compares the GPU's scores with the reference's. The targets' offsets do not start at 0.
  Counters check(cuda::Stream& stream, ScanKind kind, const ScanChoices& choices = {},
                 const Schedule& schedule = {}) const {
    std::vector<std::string> stored = targets;
    stored.insert(stored.begin(), scoring.letters());
    const Ragged<Symbol> rows = encoded(queries);
    const Ragged<Symbol> columns = encoded(stored);
    const auto symbols = stream.upload(columns.values());
    const auto offsets = stream.upload(columns.view().offsets());
    Counters counters;
    const std::vector<ScanScore> scores =
        stream.download(scan_with(choices, stream, scoring, kind, rows.view(),
                                  {symbols.view(), offsets.view().subspan(1)}, schedule, counters));
    EXPECT_EQ(scores.size(), queries.size() * targets.size());
    for (std::size_t i = 0; i < scores.size() && !::testing::Test::HasFailure(); ++i) {
      const Sequence query = rows[i / targets.size()];
      const Sequence target = columns[1 + i % targets.size()];
      EXPECT_EQ(+scores[i], +scan_reference(scoring, kind, query, target))
          << (kind == ScanKind::gapped ? "gapped" : "gapless") << " pair " << i << " of "
          << query.size() << " x " << target.size();
    }
    return counters;
  }

  /// Most targets resemble a stretch of a query, so that alignments cross strips and passes.
  void add_random(Random& random, int query_count, int longest_query, int target_count) {
    const std::string& letters = scoring.letters();
    const auto length = [&](int most) { return random.between(0, random.chance(0.2) ? 4 : most); };
    for (int i = 0; i < query_count; ++i)
      queries.push_back(random.text(length(longest_query), letters));
    for (int i = 0; i < target_count; ++i) {
      const std::string query = random.pick(queries);
      const std::string stretch = query.substr(random.between(0, int(query.size())), length(70));
      targets.push_back(random.text(length(8), letters) +
                        random.mutate(stretch, random.unit() * 0.6, random.unit() * 0.2, letters));
    }
  }
};

/// The largest alphabet, with scores that need not be symmetric.
Scoring random_matrix(Random& random) {
  const std::string letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ*+-.=";
  const int most = random.pick(std::array{6, 20, 127});
  std::string text = fmt::format("{}\n", fmt::join(letters, " "));
  for (const char query : letters) {
    text += query;
    for (const char target : letters)
      text += fmt::format(" {}", random.between(-most, query == target ? most : most / 3));
    text += '\n';
  }
  const int extend = random.pick(std::array{0, 1, 3, 127});
  return Scoring::from_matrix(text, {std::min(random.between(0, most), 127 - extend), extend});
}

TEST_F(OnDevice, ScansEqualTheReferenceInEveryShape) {
  int seed = 0;
  testing::on_every_architecture([&] {
    cuda::Stream stream;
    for (int round = 0; round < testing::rounds(48); ++round, ++seed) {
      SCOPED_TRACE(seed);
      Random random(seed);
      ScanInput input{seed % 5 == 1 ? random_matrix(random) : random_scoring(random)};
      const ScanKind kind = kBothScans[seed % 2];
      ScanShape shape{.rows = random.pick(kStripRows),
                      .lanes = 32U >> seed / 2 % 6,
                      .groups = unsigned(random.between(1, 3))};
      while (shape.rows > max_strip_rows(kind)) shape.rows = random.pick(kStripRows);
      while (shape.profile_bytes(input.scoring.symbols()) > stream.gpu().max_shared_bytes())
        shape.lanes /= 2;
      input.add_random(random, random.between(1, 5), int(shape.rows_in_panel()) * 3 / 2,
                       random.between(1, 4 + 80 / int(shape.lanes)));
      ScanChoices choices{shape};
      if (random.chance(0.2)) choices.max_cells = 100'000;
      const Schedule schedule{.block = random.pick(std::array{32, 64, 96})};
      input.check(stream, kind, choices, schedule);
    }
  });
}

TEST_F(OnDevice, ScansEqualTheReferenceInTheShapeThatTheyChoose) {
  cuda::Stream stream;
  for (int seed = 0; seed < testing::rounds(6); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    ScanInput input;
    input.add_random(random, 1 + 3 * seed, seed % 2 == 0 ? 60 : 300, 30);
    for (const ScanKind kind : kBothScans) input.check(stream, kind);
  }
}

TEST_F(OnDevice, AScanTakesEmptySequencesAndEmptyBatches) {
  cuda::Stream stream;
  const std::vector<std::vector<std::string>> batches{{}, {""}, {"", "WW", ""}};
  for (const std::vector<std::string>& queries : batches) {
    for (const std::vector<std::string>& targets : batches) {
      for (const ScanKind kind : kBothScans)
        ScanInput{.queries = queries, .targets = targets}.check(stream, kind);
    }
  }
}

TEST_F(OnDevice, AScanOfLongSequencesStopsAtTheHighestScore) {
  cuda::Stream stream;
  const std::string repeat(700, 'A');  // would score 88,900 against itself
  const ScanInput overflowing{Scoring::dna(127, 127, {0, 0}), {repeat}, {repeat, "AA", "C"}};
  Random random(1);
  const std::string protein = random.text(testing::rounds(35) * 1000, Scoring::protein().letters());
  const std::string end = protein.substr(protein.size() - 20);
  for (const ScanKind kind : kBothScans) {
    overflowing.check(stream, kind);
    ScanInput{.queries = {protein}, .targets = {end}}.check(stream, kind, {}, {.block = 32});
    ScanInput{.queries = {end}, .targets = {end, protein}}.check(stream, kind);
  }
}

TEST_F(OnDevice, NoGapOfAScanReachesTheNextTarget) {
  cuda::Stream stream;
  ScanInput input{Scoring::dna(5, 4, {0, 0}), {"AAAAAAAAAAAACCCCCCCC"}};
  for (std::size_t length = 1; length <= 12; ++length) {
    for (const char letter : {'A', 'A', 'C', 'C'}) input.targets.emplace_back(length, letter);
  }
  input.check(stream, ScanKind::gapped, {ScanShape{8, 16, 1}});
}

TEST_F(OnDevice, AScanCountsTheCellsThatItSweeps) {
  cuda::Stream stream;
  const ScanInput input{.queries = {std::string(500, 'W')},
                        .targets = std::vector(4, std::string(99, 'A'))};
  const Counters counters = input.check(stream, ScanKind::gapless, {ScanShape{32, 8, 1}});
  EXPECT_EQ(counters.items, 4);
  EXPECT_EQ(counters.useful_lane_steps, 4 * 500 * 99);
  EXPECT_EQ(counters.total_lane_steps, 4 * 512 * 100);
}

TEST(ScanShape, KeepsALargeGpuBusyDespiteOneLongTarget) {
  const Ragged<Symbol> queries(std::vector<std::size_t>(200, 370));
  ScanConditions conditions{.kind = ScanKind::gapped,
                            .symbols = 25,
                            .columns = 178'000'000,
                            .longest_target = 35'000,
                            .threads = 132 * kScanThreads,
                            .max_profile_bytes = 112 << 10};
  const ScanLayout layout(queries.view(), fastest_shape(queries.view(), conditions), 25);
  EXPECT_LT(layout.rows.size(), queries.values().size() * 110 / 100);
  conditions.columns /= 50;
  EXPECT_GE(fastest_shape(queries.view(), conditions).groups, 8);
}

}  // namespace
}  // namespace weft::sw::gpu
