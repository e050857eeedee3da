// Command lines of bwa and minimap2, with only the program's name changed.
#include <fmt/core.h>

#include "align/cli/program.hpp"
#include "align/sam.hpp"
#include "support/random.hpp"

namespace gpualign::testing {
namespace {

class DropIn : public Program {
 protected:
  weft::testing::Random random{1};
  const std::string genome = random.text(20'000);

  DropIn() { folder.write("g.fa", ">g\n" + genome + '\n'); }

  void write_read(const std::string& file, const std::string& bases) const {
    folder.write(file, ">r\n" + bases + '\n');
  }
};

TEST_F(DropIn, MemFindsAnIndexBesideItsFastaOrByItsPrefix) {
  out("map --db ref.fa 1.fq 2.fq >expected; gpualign index -a bwtsw ref.fa; gpualign index -p "
      "prefix ref.fa");
  EXPECT_THAT(out("gpualign mem ref.fa 1.fq 2.fq 2>&1 >x.sam; grep -v ^@ x.sam | cmp - expected"),
              HasSubstr("using the index ref.fa.gix"));
  out("rm ref.fa; map() { gpualign mem -v 1 \"$@\" | grep -v ^@; }; map prefix 1.fq 2.fq | cmp - "
      "expected\n"
      "paste -d '\\n' <(paste - - - - <1.fq) <(paste - - - - <2.fq) | tr '\\t' '\\n' >both.fq\n"
      "map -K 100000000 -k 19 -w 100 -q -p prefix /dev/stdin - <both.fq | cmp - expected");
}

TEST_F(DropIn, MemDoesNotUseAnIndexOfAnotherFasta) {
  write_read("r.fa", genome.substr(0, 100));
  out("gpualign index g.fa; touch -r g.fa time; sed -i '2s/^./N/' g.fa; touch -r time g.fa");
  const Finished finished = run("gpualign mem g.fa r.fa | grep -v ^@");
  EXPECT_THAT(finished.err, HasSubstr("g.fa.gix: it was not made from g.fa as that is now"));
  EXPECT_THAT(finished.out, HasSubstr("MD:Z:0N99"));
  EXPECT_THAT(run("echo text >g.fa.gix; gpualign mem g.fa r.fa").err,
              HasSubstr("it is not an index"));
}

TEST_F(DropIn, TheFivePrimePartOfAHiCReadIsPrimaryAndMatesAreNotPaired) {
  write_read("a.fa", other_strand(genome.substr(9000, 100) + genome.substr(1000, 50)));
  write_read("b.fa", genome.substr(700, 150));
  const auto fields = [&](const std::string& flags) {
    return out("gpualign mem -v 1 -I 350 " + flags +
               " g.fa a.fa b.fa | grep -v ^@ | cut -f 2,4,8 | xargs");
  };
  EXPECT_EQ(fields("-SP"), "81 9001 701 2129 1001 701 161 701 9001\n");
  EXPECT_EQ(fields("-5SP"), "81 1001 701 2129 9001 701 161 701 1001\n");
}

TEST_F(DropIn, MateRescueCanBeTurnedOff) {
  std::string seedless = genome.substr(1250, 100);
  for (std::size_t i = 5; i < 100; i += 5) seedless[i] = other_strand(seedless.substr(i, 1))[0];
  write_read("a.fa", genome.substr(1000, 100));
  write_read("b.fa", other_strand(seedless));
  const std::string command =
      "gpualign mem -v 1 -B 1 -I 350 g.fa a.fa b.fa {} | grep -v ^@ | cut -f 2 | xargs";
  EXPECT_EQ(out(fmt::format(fmt::runtime(command), "")), "99 147\n");
  EXPECT_EQ(out(fmt::format(fmt::runtime(command), "-S")), "73 133\n");
  EXPECT_EQ(out(fmt::format(fmt::runtime(command), "-P")), "97 145\n");
}

TEST_F(DropIn, TheCostOfAnImproperPairDecidesAMatesCopy) {
  std::string near = genome.substr(9000, 100);
  for (const int i : {30, 70}) near[i] = other_strand(near.substr(i, 1))[0];
  folder.write("g.fa", ">g\n" + genome.substr(0, 1250) + near + genome.substr(1350) + '\n');
  write_read("a.fa", genome.substr(1000, 100));
  write_read("b.fa", other_strand(genome.substr(9000, 100)));
  for (const auto& [flags, position] : {std::pair("", "1251\n"), {"-U 3", "9001\n"}})
    EXPECT_EQ(out(fmt::format("gpualign mem -v 1 -I 350 {} g.fa a.fa b.fa | tail -n 1 | cut -f 4",
                              flags)),
              position);
}

TEST_F(DropIn, LimitsOnOtherAlignmentsAreThoseOfEachProgram) {
  const std::string unit = genome.substr(0, 100);
  std::string text = ">g\n";
  for (int copy = 0; copy < 8; ++copy) text += unit + random.text(500);
  folder.write("g.fa", text + '\n');
  write_read("r.fa", unit);
  EXPECT_EQ(out("gpualign mem -v 1 g.fa r.fa | tr -cd ';' | wc -c"), "0\n");
  EXPECT_EQ(out("gpualign mem -v 1 -h 7,200 g.fa r.fa | tr -cd ';' | wc -c"), "7\n");
  EXPECT_EQ(out("gpualign minimap2 -v 1 g.fa r.fa | grep -c tp:A:S"), "5\n");
  EXPECT_EQ(out("gpualign minimap2 -v 1 -N 2 -p 0.9 g.fa r.fa | grep -c tp:A:S"), "2\n");
  EXPECT_EQ(out("gpualign minimap2 -v 1 -x sr g.fa r.fa | wc -l"), "1\n");
}

TEST_F(DropIn, AMatchScoreScalesTheOtherCostsUnderMem) {
  out("map --db ref.fa 1.fq 2.fq -A 2 -B 7 -O 12 -E 2 -L 10 -T 60 >expected\n"
      "gpualign mem -v 1 -A 2 -B 7 ref.fa 1.fq 2.fq | grep -v ^@ | cmp - expected");
  expect_refusal("gpualign mem -ax sr ref.fa 1.fq -o out.sam", "use 'gpualign minimap2'");
}

TEST_F(DropIn, APairOfCostsIsForDeletionsAndInsertionsUnderMem) {
  const auto with_gaps = [&](std::size_t length) {
    return genome.substr(1000, length).insert(length * 2 / 3, "GATTA").erase(length / 3, 2);
  };
  const auto score = [&](const std::string& flags) {
    return out("gpualign mem -v 1 " + flags + " g.fa r.fa | grep -o 'AS:i:[0-9]*'");
  };
  write_read("r.fa", with_gaps(150));
  EXPECT_EQ(score("-O 3,7 -E 2,1"), fmt::format("AS:i:{}\n", 148 - (3 + 2 * 2) - (7 + 5 * 1)));
  write_read("r.fa", with_gaps(3000));
  EXPECT_EQ(score("-x ont2d -A 2 -B 6 -O 3,7 -E 2,1"),
            fmt::format("AS:i:{}\n", 2 * 2998 - (3 + 2 * 2) - (7 + 5 * 1)));
}

TEST_F(DropIn, MemWritesAContigsCommentInXrFromTheFastaOrItsIndex) {
  folder.write("g.fa", fmt::format(">g  first\tone \r\n{}\r\n>h\r\n{}\r\n", genome.substr(0, 5000),
                                   genome.substr(5000)));
  folder.write("r.fa", fmt::format(">a\n{}\n>b\n{}\n>c\n{}\n", genome.substr(0, 100),
                                   genome.substr(9000, 100), random.text(100)));
  const auto tags = [&](const std::string& arguments) {
    return out("gpualign mem -v 1 " + arguments + " r.fa | samtools view | sed -n 's/.*XR:Z://p'");
  };
  EXPECT_EQ(tags("g.fa"), "");
  EXPECT_EQ(tags("-V g.fa"), "first one\n");
  out("gpualign index -p prefix g.fa; gpualign index g.fa; sed -i s/first/new/ g.fa");
  EXPECT_EQ(tags("-V --format bam prefix"), "first one\n");
  EXPECT_EQ(tags("-V g.fa"), "new one\n");
}

TEST_F(DropIn, TheTagCsIsMinimap2s) {
  std::string changed = genome.substr(2000, 3000);
  for (const int i : {400, 401, 1500}) changed[i] = other_strand(changed.substr(i, 1))[0];
  changed.erase(1000, 3).insert(2000, "GATTACA");
  folder.write("r.fa", ">forward\n" + changed + "\n>reverse\n" + other_strand(changed) + '\n');
  for (const std::string flags : {"--cs", "-c --cs=long", "-a --cs"}) {
    const auto tags_of = [&](const std::string& program) {
      return out(
          fmt::format("{} -v 1 -x map-hifi {} g.fa r.fa | grep -v ^@ | grep -o 'c[sg]:Z:[^\t]*'",
                      program, flags));
    };
    EXPECT_EQ(tags_of("gpualign minimap2"), tags_of("minimap2")) << flags;
  }
}

TEST_F(DropIn, Minimap2PairsShortReadsAndSavesAnIndex) {
  out(R"(map() { gpualign minimap2 -v 1 "$@" | sed /^@/d; }; map -x sr -d ref.mmi ref.fa
      paste -d '\n' <(paste - - - - <1.fq) <(paste - - - - <2.fq) | tr '\t' '\n' >both.fq
      gpualign -q --db ref.fa -x sr -A 2 -B 8 -O 12 -E 2 -L 10 -T 60 1.fq 2.fq | grep -v ^@ >expected
      map -ax sr --MD -y -L -K 5g -I 8G ref.mmi both.fq | cmp - expected
      map -ax sr -d again.mmi ref.fa 1.fq 2.fq | cmp - expected; cmp ref.mmi again.mmi
      map ref.mmi 1.fq 2.fq | cmp - <(map ref.mmi 1.fq; map ref.mmi 2.fq))");
  expect_refusal("gpualign minimap2 -ax splice ref.fa 1.fq -o out.sam", "spliced alignment");
  expect_refusal("gpualign minimap2 -X ref.fa 1.fq -o out.sam", "-X");
}

}  // namespace
}  // namespace gpualign::testing
