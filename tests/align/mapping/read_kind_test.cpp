#include "align/mapping/read_kind.hpp"

#include "align/mapping/long_reads.hpp"

namespace gpualign::testing {
namespace {

class KindOfReads : public LongReads {
 protected:
  void add_reads(int count, int length, double substitutions, double gaps) {
    for (int i = 0; i < count; ++i)
      trial.reads.push_back(
          random.mutate(cut(random.between(0, 50'000), length), substitutions, gaps));
  }

  ReadKind kind() {
    trial.run();
    return trial.outcome.options.kind.value_or(ReadKind::assembly);
  }
};

TEST_F(KindOfReads, IsShortEvenForADivergedGenome) {
  add_reads(50, 300, 0.08, 0.004);
  EXPECT_EQ(kind(), ReadKind::short_reads);
  EXPECT_EQ(trial.outcome.options.longest_short_read, 500);
}

TEST_F(KindOfReads, IsShortForAnAmpliconWithTwoIndels) {
  trial.reads.assign(30, cut(1000, 50) + cut(1053, 50) + cut(1105, 50));
  EXPECT_EQ(kind(), ReadKind::short_reads);
}

TEST_F(KindOfReads, IsNanoporeDespiteAdaptersAndAStartOfOtherReads) {
  add_reads(40, 120, 0, 0);
  add_reads(200, 330, 0.04, 0.03);
  for (std::size_t i = 40; i < trial.reads.size(); ++i)
    trial.reads[i] = random.text(70) + trial.reads[i] + random.text(70);
  EXPECT_EQ(kind(), ReadKind::nanopore);
}

TEST_F(KindOfReads, IsHifiOrNanoporeByTheErrorsOfLongOnes) {
  add_reads(10, 3000, 0.002, 0.0005);
  EXPECT_EQ(kind(), ReadKind::hifi);
  trial.reads.clear();
  add_reads(10, 3000, 0.03, 0.01);
  EXPECT_EQ(kind(), ReadKind::nanopore);
  EXPECT_NEAR(trial.outcome.options.typical_errors, 6.5 * kPercent, kPercent);
}

TEST_F(KindOfReads, IsNanoporeForNoisyAmpliconsWhichThenAlignFromEndToEnd) {
  for (const int length : {250, 450}) {
    trial.reads.clear();
    add_reads(100, length, 0.04, 0.02);
    int clipped = 0;
    for (const SamRecord& record : trial.run())
      clipped += record.mapped() ? total(record, "S") : length;
    EXPECT_LT(clipped, 3 * length);
    EXPECT_EQ(trial.outcome.options.kind, ReadKind::nanopore);
  }
}

TEST_F(KindOfReads, IsToldByTheQualitiesIfTheFirstDoNotMap) {
  for (int i = 0; i < 600; ++i) trial.reads.push_back(random.text(400));
  trial.quality = '+';
  EXPECT_EQ(kind(), ReadKind::nanopore);
  trial.quality = 'F';
  EXPECT_EQ(kind(), ReadKind::short_reads);
}

TEST_F(KindOfReads, IsTheSameInEveryShardAndForEveryBatchSize) {
  for (int i = 0; i < 20; ++i) {
    add_reads(2, 400, 0.04, 0.03);
    add_reads(1, 400, 0, 0);
  }
  const std::vector<SamRecord> whole = trial.run();
  trial.shard = {2, 3};
  trial.batch_size = 3;
  const std::vector<SamRecord> exact = parse_sam(trial.sam());
  ASSERT_THAT(exact, SizeIs(20));
  for (std::size_t i = 0; i < exact.size(); ++i) {
    EXPECT_EQ(exact[i].score(), 800);
    EXPECT_EQ(exact[i].place(), whole[3 * i + 2].place());
  }
}

TEST_F(KindOfReads, FollowsAPreset) {
  add_reads(20, 400, 0.04, 0.02);
  trial.options.kind = ReadKind::short_reads;
  EXPECT_EQ(name_of(kind()), "short");
  EXPECT_EQ(trial.outcome.options.longest_short_read, 500);
}

}  // namespace
}  // namespace gpualign::testing
