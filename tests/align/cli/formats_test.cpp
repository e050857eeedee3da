// The formats and flags of a pipeline, checked with samtools and bcftools.
#include <weft/core/text.hpp>

#include "align/cli/program.hpp"
#include "align/sam.hpp"

namespace gpualign::testing {
namespace {

class Formats : public Program {
 protected:
  /// `twice.fa` has lambda's first 1,400 bases twice: once with a substitution, on the other
  /// strand. `r.fa` has a read across that place, with 20 bases of its own at the end.
  Formats() {
    out(R"(bases=$(sed 1d ref.fa | tr -d '\n' | cut -c 1-1400); swap=$(tr ACGT CATG <<<${bases:550:1})
        other=$(tr ACGT TGCA <<<${bases:0:550}$swap${bases:551} | rev)
        printf '>a\n%s\n>b\n%s\n' $bases $other >twice.fa
        printf '>r\n%s%s\n' ${bases:500:100} $(tr ACGT CATG <<<${bases:600:20}) >r.fa)");
  }

  std::vector<SamRecord> records(const std::string& flags) const {
    return parse_sam(out("map " + flags));
  }

  /// Expects two scripts to print the same `count` SAM records in the same order. Only the order of
  /// the tags within a record may differ.
  void expect_same_records(const std::string& script, const std::string& other_script,
                           std::size_t count) const {
    const auto fields_of = [](std::string_view line) {
      constexpr std::ptrdiff_t kMandatoryFields = 11;
      std::vector<std::string_view> fields = weft::parts_of(line, '\t');
      std::sort(fields.begin() + std::min(kMandatoryFields, std::ssize(fields)), fields.end());
      return fields;
    };
    const std::string text = out(script);
    const std::string other_text = out(other_script);
    ASSERT_EQ(std::ranges::count(text, '\n'), count);
    ASSERT_EQ(std::ranges::count(other_text, '\n'), count);
    const std::vector<std::string_view> lines = weft::parts_of(text, '\n');
    const std::vector<std::string_view> other_lines = weft::parts_of(other_text, '\n');
    for (std::size_t i = 0; i < count; ++i)
      ASSERT_EQ(fields_of(lines.at(i)), fields_of(other_lines.at(i))) << "record " << i + 1;
  }
};

TEST_F(Formats, BamAndCramHoldTheRecordsOfSam) {
  out("head -n 200 1.fq >a.fq; head -n 200 2.fq >b.fq");
  for (const std::string threads : {"1", "2"}) {
    SCOPED_TRACE("-t " + threads);
    out("threads=" + threads + R"(
        for name in x.sam x.bam x.CRAM; do
          gpualign -q -t $threads --batch-size 7 -R '@RG\tID:g' --db ref.fa a.fq b.fq -o $name; samtools quickcheck $name
        done
        [[ $(head -c 4 x.CRAM) == CRAM ]]
        samtools view x.bam | cmp - <(grep -v ^@ x.sam))");
    expect_same_records("REF_PATH=: REF_CACHE=: samtools view -T ref.fa x.CRAM", "grep -v ^@ x.sam",
                        100);
  }
  out("gpualign -q --db ref.fa --format bam /dev/null | samtools view -H | grep -q ^@SQ");
}

TEST_F(Formats, BamHasTheBytesThatSamtoolsMakesOfSam) {
  folder.write("odd.fq",
               "@empty\n\n+\n\n@one\nA\n+\n*\n"
               "@tags a1:i:255\ta2:i:256\ta3:i:-128\ta4:i:-129\ta5:i:65536\ta6:i:-32769\ta7:i:+0\t"
               "f1:f:-1e3\tc1:A:x\th1:H:1AE0\tz1:Z:\tz2:Z:a b\tb1:B:c,-1,+3\tb2:B:S,65535\t"
               "b3:B:f,0,1.5\tb4:B:i,0,0,0,-5\nACGTRYKMBDHVSWN\n+\n!#%IIIIIIIIII~~\n");
  expect_samtools_bam("--db ref.fa -C odd.fq");
  out(R"(sed '2~4s/./N/9; 2~8s/.\{8\}/RYKMBDHV/3; 400q' 1.fq >a.fq; sed '2~12s/A/C/g; 400q' 2.fq >b.fq)");
  expect_samtools_bam(R"(--db ref.fa --eqx -R '@RG\tID:g' a.fq b.fq)");
  expect_samtools_bam("--db twice.fa r.fa");
  expect_samtools_bam("--db twice.fa r.fa -a");
}

TEST_F(Formats, AFailedBinaryOutputNeverLooksComplete) {
  for (const std::string format : {"bam", "cram"}) {
    const std::string map = "gpualign -q --db ref.fa --format " + format;
    expect_refusal(map + " 1.fq >/dev/full", "No space left");
    expect_refusal("ulimit -f 8; " + map + " 1.fq -o out.sam", "File too large");
    out("for i in 1 2 3 4 5; do cat 1.fq; done >many.fq");
    EXPECT_EQ(run(map + " many.fq | true").status, 141);
    EXPECT_NE(run("echo @cut >>many.fq;" + map + " many.fq >cut; samtools quickcheck cut").status,
              0);
  }
}

TEST_F(Formats, OtherPlacementsGoToATagOrToRecords) {
  const std::vector<SamRecord> usual = records("--db twice.fa r.fa");
  ASSERT_EQ(usual.size(), 1);
  EXPECT_EQ(usual[0].place(), "a:501+ 100M20S");
  EXPECT_EQ(usual[0].tags.at("XA"), "b,-801,20S100M,1;");

  const std::vector<SamRecord> all = records("--db twice.fa r.fa -a --eqx");
  ASSERT_EQ(all.size(), 2);
  EXPECT_FALSE(all[0].tags.contains("XA"));
  EXPECT_EQ(all[1].place(), "b:801- 20H49=1X50=");
  EXPECT_EQ(std::tuple(all[1].flag, all[1].quality, all[1].bases, all[1].tags.at("NM")),
            std::tuple(272, 0, "*", "1"));
  EXPECT_EQ(records("--db twice.fa r.fa --secondary yes -Y").at(1).cigar, "20S100M");
}

TEST_F(Formats, PafCountsAlongTheReadAsItWasSequenced) {
  EXPECT_EQ(out("map --db twice.fa r.fa --secondary yes -o x.paf; cut -f 1-11,13- x.paf"),
            "r\t120\t0\t100\t+\ta\t1400\t500\t600\t100\t100\tNM:i:0\tAS:i:100\ttp:A:P\tcg:Z:"
            "100M\tnn:i:0\tde:f:0\n"
            "r\t120\t0\t100\t-\tb\t1400\t800\t900\t99\t100\tNM:i:1\tAS:i:95\ttp:A:S\tcg:Z:100M\tnn:"
            "i:0\tde:f:0.0100\n");
}

TEST_F(Formats, MateTagsAndSpeltMatchesAreAsSamtoolsHasThem) {
  out(R"(gpualign -q --eqx --db ref.fa 1.fq 2.fq >x.sam; grep -q '=1X' x.sam
      samtools calmd x.sam ref.fa 2>complaints >/dev/null; [[ ! -s complaints ]])");
  expect_same_records(
      "samtools view x.sam",
      "samtools view -h -x MC -x MQ x.sam | samtools fixmate -O sam - - | samtools view",
      std::stoul(out("cat 1.fq 2.fq | wc -l")) / 4);
}

TEST_F(Formats, InterleavedReadsArePairsOrSinglesByTheirNames) {
  out(R"(paste <(paste - - - - <1.fq) <(paste - - - - <2.fq) | tr '\t' '\n' >both.fq
      map --db ref.fa 1.fq 2.fq >plain; gpualign mem --quiet -p -M -K 100000000 -O 6,6 ref.fa - <both.fq | grep -v ^@ | cmp - plain)");
  const std::vector<SamRecord> mixed =
      records("--db ref.fa -p --batch-size 2 <(sed -n '1,4p; 9,28p' both.fq)");
  ASSERT_EQ(mixed.size(), 6);
  for (const std::size_t i : {0, 5})
    EXPECT_EQ(std::tuple(mixed[i].flag & ~16, mixed[i].mate_contig), std::tuple(0, "*"));
  for (const std::size_t i : {1, 2, 3, 4}) EXPECT_TRUE(mixed[i].proper());
  expect_refusal("sed '1,4d; 14s/^./!/' both.fq | gpualign --db ref.fa -p -", "record 3 ");
  expect_refusal("gpualign --db ref.fa -p 1.fq 2.fq", "-p takes one file");
}

TEST_F(Formats, BamInputKeepsItsTagsAndReadGroups) {
  out(R"(gpualign -q --db ref.fa -R '@RG\tID:g\tSM:s' 1.fq 2.fq >plain.sam
      samtools import -r ID:g -r SM:s -1 1.fq -2 2.fq -o raw.bam; samtools view -b -o aligned.bam plain.sam
      for name in raw.bam aligned.bam; do gpualign -q --db ref.fa - <$name | grep -v ^@PG | cmp - <(grep -v ^@PG plain.sam); done
      samtools sort -o sorted.bam aligned.bam; zcat raw.bam | head -c 5000 | gzip >short.bam || true)");
  folder.write("tags.sam",
               "r\t4\t*\t0\t0\t*\t*\t0\t0\tACGT\t*\tRX:Z:A C\tML:B:C,1,2\tNM:i:3\tRG:Z:old\n");
  EXPECT_EQ(out("samtools view -b tags.sam | map --db ref.fa -R '@RG\\tID:new' - | cut -f 2,10-"),
            "4\tACGT\t*\tRG:Z:new\tRX:Z:A C\tML:B:C,1,2\n");
  expect_refusal("gpualign --db ref.fa sorted.bam", "samtools collate");
  expect_refusal("gpualign --db ref.fa short.bam", "cut short");
  expect_refusal("gpualign --db raw.bam 1.fq", "looks like BAM");
}

TEST_F(Formats, OnlyCommentsThatAreTagsAreCopied) {
  folder.write("c.fa",
               ">a 1:N:0:ACGT\nACGT\n>b "
               "BC:Z:AC\tx1:i:-3\tx2:i:z\tBC:Z:TT\tx3:B:c,300\tx4:f:1e3\tx5:A:ab\nACGT\n");
  EXPECT_EQ(out("map --db ref.fa -C c.fa | cut -f 1,12-"), "a\nb\tBC:Z:AC\tx1:i:-3\tx4:f:1e3\n");
  EXPECT_EQ(out("map --db ref.fa c.fa | cut -f 1,12-"), "a\nb\n");
}

TEST_F(Formats, HeaderLinesAreCheckedAndAdded) {
  EXPECT_EQ(
      out(R"(samtools dict twice.fa >d; gpualign -q --db twice.fa -H d -H '@CO\tno more' r.fa | grep ^@ | cut -f 1,2,4 | cut -c 1-12)"),
      "@HD\tVN:1.0\n@SQ\tSN:a\tM5:\n@SQ\tSN:b\tM5:\n@CO\tno more\n@PG\tID:gpual\n");
  expect_refusal("gpualign --db ref.fa -H d r.fa", "2 @SQ lines, but 1 contigs");
  expect_refusal("gpualign --db ref.fa -H '@RG no tabs' r.fa", "not a line of a SAM header");
  expect_refusal(R"(gpualign --db ref.fa -H '@RG\tID:a' -R '@RG\tID:a' r.fa)", "twice");
}

TEST_F(Formats, AGivenInsertSizeDecidesWhatIsProper) {
  for (const SamRecord& record : records("--db ref.fa -I 350,20,400 1.fq 2.fq"))
    ASSERT_EQ(record.proper(), std::abs(record.length) <= 400) << record.name;
  expect_refusal("gpualign --db ref.fa -I 350,20,300 1.fq", "between MIN and MAX");
  expect_refusal("gpualign --db ref.fa -O 6,5 --top 3 1.fq", "only one cost");
  expect_refusal("gpualign --db ref.fa -x splice 1.fq", "spliced alignment is not supported");
  EXPECT_EQ(run("gpualign -v 1 --db ref.fa /dev/null").err, "");
}

TEST_F(Formats, APipelineCallsThePlantedVariants) {
  EXPECT_EQ(out(R"(bases=$(sed 1d ref.fa | tr -d '\n' | cut -c 1-4000); echo -e ">a\n$bases" >a.fa
      echo -e ">a\n${bases:0:999}$(tr ACGT CATG <<<${bases:999:1})${bases:1000:1000}${bases:2005:995}GATTACA${bases:3000}" >sample.fa
      wgsim -S 1 -N 400 -e 0.005 -r 0 -d 400 -s 40 -1 150 -2 150 sample.fa a.fq b.fq >/dev/null 2>&1; sed -i '4~4s/./I/g' a.fq b.fq
      gpualign mem --quiet -R '@RG\tID:g\tSM:s' a.fa a.fq b.fq | samtools fixmate -m - - | samtools sort | samtools markdup - x.bam
      bcftools mpileup -f a.fa x.bam 2>/dev/null | bcftools call -mv 2>/dev/null | bcftools norm -f a.fa 2>/dev/null |
        awk '!/^#/ && $6 >= 30 { print int(($2 + 20) / 100), length($5) - length($4) }')"),
            "10 0\n20 -5\n30 7\n");
}

}  // namespace
}  // namespace gpualign::testing
