#include "align/cli/program.hpp"

namespace gpualign::testing {
namespace {

class BamPairs : public Program {
 protected:
  /// A command that maps a BAM file of these records, each of which is a name, flags and bases.
  static std::string mapping(const std::string& records, const std::string& order = "unsorted") {
    return R"({ printf '@HD\tVN:1.6\tSO:)" + order +
           R"(\n'; printf '%s\t%d\t*\t0\t0\t*\t*\t0\t0\t%s\t*\n' )" + records +
           "; } | samtools view -b >x.bam; gpualign -q --db ref.fa x.bam";
  }
  const std::string fields_ = R"( | grep -v ^@ | cut -f 1,2,10 | tr '\t\n' '  ')";
};

TEST_F(BamPairs, EachRecordsFlagsSayWhetherItIsPairedAndWhichMateItIs) {
  const Finished finished =
      run(mapping("a 4 A a 4 C b 77 A b 141 C c 141 G c 77 T c 4 A d 68 A d 132 C") + fields_);
  EXPECT_EQ(finished.out, "a 4 A a 4 C b 77 A b 141 C c 77 T c 141 G c 4 A d 4 A d 4 C ");
  EXPECT_EQ(finished.err, "");
}

TEST_F(BamPairs, AMateThatIsAloneIsSingleWithAWarning) {
  const Finished finished = run(mapping("a 77 A a 77 C b 77 G b 141 T") + fields_);
  EXPECT_EQ(finished.out, "a 4 A a 4 C b 77 G b 141 T ");
  EXPECT_THAT(finished.err, HasSubstr("have no mate beside them, were taken as single: 2"));
}

TEST_F(BamPairs, MatesThatLieApartAreRefusedWhereverTheyStand) {
  expect_refusal(mapping("s 4 A a 77 A b 77 C a 141 G b 141 T") + " -o out.sam",
                 "record 4 ('a'): its mate is not next to it; use 'samtools collate'");
  expect_refusal(mapping("s 4 A a 77 A", "coordinate") + " -o out.sam",
                 "record 2 ('a'): the file is sorted by position");
  EXPECT_EQ(out(mapping("s 4 A t 4 C", "coordinate") + fields_), "s 4 A t 4 C ");
}

TEST_F(BamPairs, OnlyPWarnsOfAFileWithNoPair) {
  EXPECT_EQ(run(mapping("a 4 A a 4 C")).err, "");
  EXPECT_THAT(run(mapping("a 4 A a 4 C") + " -p").err, HasSubstr("x.bam: -p found no pair"));
  EXPECT_THAT(run("gpualign --db ref.fa -p 1.fq").err, HasSubstr("1.fq: -p found no pair"));
  EXPECT_EQ(run("(cat 1.fq; tail -n 4 2.fq) | gpualign -q --db ref.fa -p --shard 1/2 -").err, "");
}

TEST_F(BamPairs, BamNeedsItsEndBlock) {
  expect_refusal(mapping("a 77 A a 141 C") +
                     " >/dev/null; head -c -28 x.bam | gpualign --db ref.fa - -o out.sam",
                 "end block is missing");
}

}  // namespace
}  // namespace gpualign::testing
