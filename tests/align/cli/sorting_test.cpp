#include <fmt/core.h>

#include "align/cli/program.hpp"
#include "align/sam.hpp"
#include "support/random.hpp"

namespace gpualign::testing {
namespace {

class Sorting : public Program {
 protected:
  /// Pairs from few places of three contigs, so that many are duplicates. Some are clipped, split,
  /// on one strand, on two contigs or unmapped, and their names put them close on a flow cell.
  Sorting() {
    weft::testing::Random random(1);
    const std::vector<std::string> contigs{random.text(3000), random.text(40'000),
                                           random.text(900)};
    folder.write("g.fa",
                 fmt::format(">z\n{}\n>a\n{}\n>m\n{}\n", contigs[0], contigs[1], contigs[2]));
    const auto read_at = [&](const std::string& contig, int start, bool reverse) {
      std::string bases = contig.substr(start % (contig.size() - 100), 100);
      if (random.chance(0.2)) bases.replace(random.chance(0.5) ? 0 : 88, 12, random.text(12));
      if (random.chance(0.03)) bases.replace(55, 45, contigs[1].substr(20'000, 45));
      if (random.chance(0.1)) bases = random.text(100);
      return reverse ? other_strand(bases) : bases;
    };
    std::array<std::string, 2> files;
    for (int i = 0; i < 4000; ++i) {
      const std::string& contig = contigs[random.between(0, 2)];
      const int start = 20 * random.between(0, 20) * (contig.size() > 30'000 ? 90 : 1);
      std::array reads{
          read_at(contig, start, random.chance(0.15)),
          read_at(random.chance(0.05) ? contigs[0] : contig,
                  start + 20 * random.between(0, 1) * random.between(9, 11), random.chance(0.85))};
      if (random.chance(0.5)) std::swap(reads[0], reads[1]);
      const std::string name =
          fmt::format("m:1:f:1:{}:{}:{}", random.between(1, 2), random.between(1, 600), i / 8) +
          fmt::format(":U{}", i);
      for (const int mate : {0, 1})
        files[mate] += fmt::format("@{}\n{}\n+\n{}\n", name, reads[mate],
                                   std::string(98, 'I') + random.text(2, "#5I"));
    }
    folder.write("a.fq", files[0]);
    folder.write("b.fq", files[1]);
  }

  /// `marked FLAGS...` prints the name, flags and place of each record, as samtools marks them.
  std::string with_samtools(const std::string& script) const {
    return out(R"(columns() { samtools view "$@" | cut -f 1-9; }
        marked() { samtools fixmate -p -m - - | samtools sort | samtools markdup "$@" - -; }
        )" + script);
  }
};

TEST_F(Sorting, GivesSamtoolsOrderInEveryFormatAndWhenItSpills) {
  out("gpualign -q --db g.fa a.fq b.fq | samtools sort | samtools view >expected; mkdir scratch");
  for (const std::string flags : {"-t 1", "-t 3 --memory 1M --temp scratch --batch-size 300"}) {
    for (const std::string name : {"x.bam", "x.sam", "x.sam.gz"}) {
      out(fmt::format(
          "gpualign -q --db g.fa a.fq b.fq --sort {0} -o {1}; samtools view {1} | cmp - "
          "expected; samtools view -H {1} | grep -x '@HD.VN:1.6.SO:coordinate'",
          flags, name));
    }
  }
  EXPECT_EQ(out("ls -A scratch; ls x.*"), "x.bam\nx.bam.bai\nx.sam\nx.sam.gz\n");
}

TEST_F(Sorting, ItsIndexFindsWhatSamtoolsIndexFinds) {
  for (const std::string name : {"x.bam", "x.cram"}) {
    EXPECT_THAT(out("name=" + name + R"(
        look() { samtools idxstats $name; for at in z a:17000-19000 a:36000 m '*'; do samtools view -T g.fa $name "$at"; done; }
        echo stale >$name.csi; gpualign -q --db g.fa a.fq b.fq --sort -o $name; [[ ! -e $name.csi ]]
        look >ours; rm $name.*; samtools index $name; look | cmp - ours; wc -l <ours)"),
                ::testing::MatchesRegex("[1-9][0-9]{3}\n"));
  }
}

TEST_F(Sorting, MarksSamtoolsDuplicatesAlsoWhenItSpills) {
  for (const std::string reads : {"a.fq b.fq", "a.fq", "a.fq b.fq -M -a"}) {
    with_samtools("gpualign -q --db g.fa " + reads + " | marked | columns >expected");
    for (const std::string flags : {"", "--memory 1M --batch-size 100"}) {
      with_samtools(
          fmt::format("gpualign -q --db g.fa {} --sort --mark-duplicates {} -o x.bam;"
                      "diff <(columns x.bam) expected",
                      reads, flags));
    }
    EXPECT_GT(std::stoi(out("samtools view -c -f 1024 x.bam")), 2000);
  }
}

TEST_F(Sorting, MarksTheSampleOfLambdaLikeSamtools) {
  with_samtools(
      R"(cat 1.fq <(sed 's/^@/&again/;n;n;n' 1.fq) >3.fq; cat 2.fq <(sed 's/^@/&again/;n;n;n' 2.fq) >4.fq
      gpualign -q --db ref.fa 3.fq 4.fq | marked | columns >expected
      gpualign -q --db ref.fa 3.fq 4.fq --sort --mark-duplicates | columns | cmp - expected)");
}

TEST_F(Sorting, ItsMetricsCountWhatSamtoolsCounts) {
  const std::string theirs =
      with_samtools(R"(gpualign -q --db g.fa a.fq b.fq | marked -d 40 -f stats >/dev/null
      awk -F ': ' '{ n[$1] = $2 } END { print n["SINGLE"], n["PAIRED"] / 2, n["DUPLICATE SINGLE"],
        int(n["DUPLICATE PAIR"] / 2), int(n["DUPLICATE PAIR OPTICAL"] / 2) }' stats)");
  EXPECT_EQ(
      out(R"(gpualign -q --db g.fa a.fq b.fq --sort --mark-duplicates --optical-distance 40 --metrics m.txt -o x.bam
                   awk -F '\t' '/^Unknown/ { print $2, $3, $6, $7, $8 }' m.txt)"),
      theirs);
  EXPECT_THAT(folder.read("m.txt"),
              HasSubstr("## METRICS CLASS\tpicard.sam.DuplicationMetrics\nLIBRARY\t"));
  EXPECT_EQ(out("samtools view x.bam | grep -o 'dt:Z:..$' | sort -u"), "dt:Z:LB\ndt:Z:SQ\n");
}

TEST_F(Sorting, LanesGoIntoOneFileAndAreDuplicatesOnlyWithinALibrary) {
  EXPECT_EQ(with_samtools(R"(sed 's/^@m/@n/' a.fq >c.fq; sed 's/^@m/@n/' b.fq >d.fq
      x='@RG\tID:x\tLB:one' y='@RG\tID:y\tLB:two' z='@RG\tID:z\tLB:one'
      gpualign -q --db g.fa -R "$x" -R "$y" -R "$z" a.fq b.fq a.fq b.fq c.fq d.fq --sort --mark-duplicates --metrics m.txt -o x.bam
      gpualign -q --db g.fa -R "$y" a.fq b.fq | marked | columns | cmp - <(columns -r y x.bam)
      gpualign -q --db g.fa -R "$x" -R "$z" a.fq b.fq c.fq d.fq | marked | columns | cmp - <(columns -l one x.bam)
      grep -A 2 ^LIBRARY m.txt | cut -f 1)"),
            "LIBRARY\none\ntwo\n");
  expect_refusal(R"(gpualign --db g.fa -R '@RG\tID:x' a.fq b.fq a.fq -o out.sam)",
                 "3 files of reads and 1 read groups");
  expect_refusal(R"(gpualign --db g.fa -R '@RG\tID:x' -R '@RG\tID:y' a.fq absent -o out.sam)",
                 "absent");
}

TEST_F(Sorting, MergedShardsAreTheRecordsOfOneRun) {
  out("gpualign index g.fa -o g.gix");
  for (const std::string reads : {"a.fq b.fq", "a.fq"}) {
    out(fmt::format(R"(run() {{ gpualign -q --db g.gix -R '@RG\tID:r\tLB:l' {} "$@"; }}
        run --sort --mark-duplicates --metrics whole.txt -o whole.bam
        for i in 1 2 3; do run --shard $i/3 -o $i.bam; done
        gpualign merge -q --db g.gix --mark-duplicates --metrics x.txt --memory 1M --csi -o x.bam [123].bam
        samtools view x.bam | cmp - <(samtools view whole.bam)
        samtools view x.bam a:1-9000 | cmp - <(samtools view whole.bam a:1-9000); [[ -s x.bam.csi ]]
        samtools view -H x.bam | grep -v ^@PG | cmp - <(samtools view -H whole.bam | grep -v ^@PG)
        grep -v '^#' x.txt | cmp - <(grep -v '^#' whole.txt))",
                    reads));
  }
}

TEST_F(Sorting, MergeRefusesFilesThatItWouldMarkWrongly) {
  out(R"(gpualign -q --db g.fa a.fq b.fq -o x.bam; samtools sort -o sorted.bam x.bam; ln x.bam same.bam
      head -n 4 g.fa >other.fa; head -c -100 x.bam >cut.bam
      samtools view -b --add-flags DUP -o marked.bam x.bam)");
  const std::string merge = "gpualign merge -o out.sam --db ";
  expect_refusal(merge + "g.fa sorted.bam", "its records are not together");
  expect_refusal(merge + "g.fa marked.bam", "already marked");
  expect_refusal(merge + "g.fa x.bam same.bam", "same.bam: the file is given twice");
  expect_refusal(merge + "g.fa x.bam a.fq", "a.fq: not BAM");
  expect_refusal(merge + "g.fa x.bam cut.bam", "cut short");
  expect_refusal(merge + "other.fa x.bam", "its contigs are not those of --db");
}

TEST_F(Sorting, SamAndCramGiveTheReadsThatBamDoes) {
  out(R"sh(gpualign -q --db g.fa a.fq b.fq -R '@RG\tID:r' -o in.bam; cp g.fa own.fa
      samtools view -h -o in.sam in.bam; samtools view -C -T own.fa -o in.cram in.bam
      samtools import -r ID:r -1 a.fq -2 b.fq -o unaligned.cram; head -n 4 g.fa >other.fa
      records() { gpualign -q "$@" | grep -v ^@PG; }
      records --db g.fa in.bam >expected
      for name in in.sam in.cram unaligned.cram; do
        records --db g.fa $name | cmp - expected; cat $name | records --db g.fa - | cmp - expected
      done
      sed 's/$/\r/' in.sam | gzip | records --db g.fa - | cmp - expected
      samtools view in.bam | records --db g.fa - | cmp - <(grep -v ^@RG expected)
      records --db other.fa --cram-reference g.fa in.cram | cmp - <(records --db other.fa in.bam))sh");
}

TEST_F(Sorting, BadSamAndCramAreRefusedAndNoReferenceIsLookedFor) {
  out(R"(gpualign -q --db g.fa a.fq b.fq -o in.sam; cp g.fa own.fa
      samtools view -C -T own.fa -o in.cram in.sam; head -c -38 in.cram >cut.cram
      head -n 4 g.fa >fewer.fa; sed '2y/AC/CA/' g.fa >changed.fa
      mkdir cache; tail -n 1 g.fa | tr -d '\n' >contig; mv contig cache/`md5sum <contig | cut -c -32`)");
  // The missing contig is in the cache, and in the file that the header names.
  expect_refusal("REF_PATH=$PWD/cache gpualign --db fewer.fa in.cram -o out.sam",
                 "--cram-reference");
  expect_refusal("gpualign --db changed.fa in.cram -o out.sam", "--cram-reference");
  expect_refusal("gpualign --db g.fa cut.cram -o out.sam", "cut short");
  expect_refusal("cut -f -10 in.sam | gpualign --db g.fa - -o out.sam", "needs 11 columns");
  expect_refusal("sed '9s/III//' in.sam | gpualign --db g.fa - -o out.sam", "not valid SAM");
  for (const std::string lines : {"cat", "grep -v ^@"})
    expect_refusal(lines + R"( in.sam | tr '\n' '\r' | gpualign --db g.fa - -o out.sam)",
                   "carriage");
  expect_refusal("gpualign --db in.cram a.fq -o out.sam", "looks like CRAM");
}

TEST_F(Sorting, CramUsesTheReferenceUnlessItIsEmbedded) {
  EXPECT_EQ(with_samtools(R"(export REF_PATH=: REF_CACHE=:
      for name in x.bam x.cram; do gpualign -q --db g.fa a.fq b.fq --sort --eqx -o $name; done
      gpualign -q --db g.fa a.fq b.fq --sort --embed-reference -o whole.cram
      columns -T g.fa x.cram | cmp - <(columns whole.cram)
      samtools view -T g.fa x.cram | cut -f 1-4,10,11 | cmp - <(samtools view x.bam | cut -f 1-4,10,11)
      samtools view -H x.cram | grep -o 'M5:[0-9a-f]*' | cmp - <(samtools dict g.fa | grep -o 'M5:[0-9a-f]*')
      samtools view whole.cram | grep -c 'MC:Z:[0-9S]*=' || true
      samtools view -H x.cram | grep -c UR: || true; od -An -j 4 -N 2 -t u1 x.cram)"),
            "0\n0\n   3   0\n");
}

TEST_F(Sorting, ALevelChangesOnlyTheSize) {
  out(R"(for level in 0 1 9; do gpualign -q --db g.fa a.fq b.fq --sort --level $level -o $level.bam; done
         cmp <(samtools view 0.bam) <(samtools view 9.bam); [[ $(ls -S ?.bam | xargs) == '0.bam 1.bam 9.bam' ]])");
}

TEST_F(Sorting, AFullDiskLeavesNothing) {
  out("mkdir scratch");
  expect_refusal(
      "ulimit -f 100; gpualign --db g.fa a.fq b.fq --sort --memory 1M --temp scratch "
      "--format bam -o out.sam",
      "the records do not fit in --memory, and the temporary folder scratch cannot hold it");
  expect_refusal("ulimit -f 100; gpualign --db g.fa a.fq b.fq --sort --format bam -o out.sam",
                 "cannot write");
  EXPECT_EQ(out("ls -A scratch"), "");
  expect_refusal("gpualign --db g.fa a.fq --sort --format paf -o out.sam", "SAM, BAM or CRAM");
  expect_refusal("gpualign --db g.fa a.fq --mark-duplicates -o out.sam", "requires --sort");
}

}  // namespace
}  // namespace gpualign::testing
