#include "align/cli/program.hpp"
#include "align/sam.hpp"
#include "support/random.hpp"

namespace gpualign::testing {
namespace {

/// `r.fq` has a read whose halves come from two contigs, on opposite strands. `m.fq` has its mate.
class SplitReads : public Program {
 protected:
  weft::testing::Random random{1};
  std::string a = random.text(2000);
  std::string b = random.text(2000);

  SplitReads() {
    a.replace(172, 16, "AAAAAAAAAAAAAAAA");  // so that neither half runs on by chance
    b.replace(562, 16, "AAAAAAAAAAAAAAAA");
    folder.write("ab.fa", ">a\n" + a + "\n>b\n" + b + "\n");
    folder.write("r.fq", "@r\n" + a.substr(100, 80) + other_strand(b.substr(500, 70)) + "\n+\n" +
                             std::string(80, 'I') + std::string(69, '5') + "#\n");
    folder.write("m.fq", ">r\n" + other_strand(a.substr(400, 100)) + "\n");
  }
};

TEST_F(SplitReads, HaveASupplementaryRecordAndNameEachOther) {
  const std::vector<SamRecord> records = parse_sam(out("map --db ab.fa r.fq m.fq"));
  ASSERT_EQ(records.size(), 3);
  EXPECT_EQ(std::tuple(records[0].place(), records[0].flag, records[0].tags.at("SA")),
            std::tuple("a:101+ 80M70S", 99, "b,501,-,70M80S,60,0;"));
  EXPECT_EQ(std::tuple(records[1].place(), records[1].flag, records[1].tags.at("SA")),
            std::tuple("b:501- 70M80H", 2048 + 16 + 99, "a,101,+,80M70S,60,0;"));
  EXPECT_EQ(records[1].bases, b.substr(500, 70));
  EXPECT_EQ(records[1].qualities, '#' + std::string(69, '5'));
  EXPECT_EQ(std::tuple(records[1].mate_contig, records[1].mate_position), std::tuple("a", 401));
}

TEST_F(SplitReads, FollowBwasFlags) {
  const SamRecord part = parse_sam(out("map --db ab.fa r.fq -M -Y")).at(1);
  EXPECT_EQ(std::tuple(part.flag, part.cigar, part.bases.size()), std::tuple(272, "70M80S", 150));
  EXPECT_EQ(out("map --db ab.fa r.fq --format paf | cut -f 3-6,15"),
            "0\t80\t+\ta\ttp:A:P\n80\t150\t-\tb\ttp:A:P\n");
}

TEST_F(SplitReads, PresetsAndGivenScoresDecideTheScale) {
  folder.write("long.fa", ">r\n" + b.substr(700, 500) + b.substr(1250, 500) + "\n");
  const auto score = [&](const std::string& flags) {
    return parse_sam(out("map --db ab.fa " + flags)).at(0).score();
  };
  EXPECT_EQ(score("long.fa"), 2000 - 74);
  EXPECT_EQ(score("long.fa -x map-hifi"), 1000 - 76);
  EXPECT_EQ(score("long.fa -x map-ont -O 4,30"), 2000 - 80);
  EXPECT_EQ(score("long.fa -A 1 -O 6,6 -E 1"), 1000 - 56);
  EXPECT_LT(score("long.fa -x sr"), 1000);
  EXPECT_EQ(score("m.fq -x map-ont"), 200);
  expect_refusal("gpualign --db ab.fa long.fa -O 4,24,9 -o out.sam", "at most two costs");
  expect_refusal("gpualign --db ab.fa long.fa -x splice -o out.sam", "spliced alignment is not");
}

TEST_F(SplitReads, AChromosomeIsAQueryUnderThePresetsForAssemblies) {
  const std::string genome = random.text(4'400'000);
  folder.write("g.fa", ">g\n" + genome + "\n");
  std::string query = genome.substr(0, 4'300'000);
  query[1000] = query[1000] == 'A' ? 'C' : 'A';
  folder.write("q.fa", ">q\n" + query + other_strand(b) + "\n");
  expect_refusal("gpualign --db g.fa q.fa -o out.sam", "add -x asm5");
  const std::vector<SamRecord> records = parse_sam(out("map --db g.fa q.fa -x asm5"));
  ASSERT_EQ(records.size(), 1);
  EXPECT_EQ(std::tuple(records[0].position, records[0].quality), std::tuple(1, 60));
  EXPECT_NEAR(records[0].score(), 4'300'000 - 20, 8);
  EXPECT_EQ(out("samtools import -o q.bam q.fa; map --db g.fa q.bam -x asm5 | cut -f 3,4"),
            "g\t1\n");

  folder.write("long.fa", ">r\n" + b.erase(1000, 100) + "\n");
  EXPECT_EQ(
      out("for x in 5 10 20; do map --db ab.fa long.fa -x asm$x | grep -o 'AS:i:[0-9]*'; done"),
      "AS:i:1719\nAS:i:1759\nAS:i:1774\n");
}

TEST_F(SplitReads, TheSummaryNamesTheKindOfReads) {
  folder.write("hifi.fa", ">r\n" + a + "\n");
  folder.write("noisy.fa", ">r\n" + random.mutate(a, 0.04, 0.02) + "\n");
  const auto summary = [&](const std::string& reads) {
    return run("gpualign -o x.sam " + reads).err;
  };
  EXPECT_THAT(summary("--db ref.fa 1.fq"), HasSubstr("kind of reads: short\n"));
  EXPECT_THAT(summary("--db ab.fa hifi.fa"), HasSubstr("kind of reads: HiFi, with 0.0% errors\n"));
  EXPECT_THAT(summary("--db ab.fa noisy.fa --stats s.json"), HasSubstr("kind of reads: nanopore"));
  EXPECT_THAT(folder.read("s.json"), HasSubstr(R"("read_kind": "nanopore")"));
}

TEST_F(SplitReads, AMegabaseWithMoreOperationsThanBamCountsSurvives) {
  const std::string genome = random.text(1'000'000);
  folder.write("g.fa", ">g\n" + genome + "\n");
  folder.write("long.fa", ">r\n" + random.mutate(genome, 0.03, 0.04) + "\n");
  expect_samtools_bam("--db g.fa long.fa");
  EXPECT_EQ(out(R"((($(cut -f 6 x.sam | tr -cd MID | wc -c) > 65535))
                samtools calmd x.bam g.fa 2>&1 >/dev/null; cut -f 2,3,5 x.sam)"),
            "0\tg\t60\n");
}

}  // namespace
}  // namespace gpualign::testing
