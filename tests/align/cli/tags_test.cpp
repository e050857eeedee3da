// What becomes of the tags and flags that reads bring from BAM, or from the comments of FASTQ.
#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <set>

#include "align/cli/program.hpp"
#include "align/sam.hpp"
#include "support/random.hpp"

namespace gpualign::testing {
namespace {

class InputTags : public Program {
 protected:
  weft::testing::Random random{2};
  const std::string genome = random.text(9000);
  /// A read of two parts, of which the shorter is on the reverse strand.
  const std::string split = genome.substr(1000, 900) + other_strand(genome.substr(5000, 600));

  InputTags() {
    folder.write("g.fa", ">g\n" + genome + "\n>copy\n" + genome.substr(1000, 450) + "T" +
                             genome.substr(1450, 450) + "\n");
  }

  static std::string reversed(std::string text) {
    std::ranges::reverse(text);
    return text;
  }

  static std::string with_tabs(std::string text) {
    std::ranges::replace(text, ' ', '\t');
    return text;
  }

  /// A line of SAM. The tags are given between spaces.
  static std::string line(int flags, const std::string& bases, const std::string& tags,
                          const std::string& cigar = "*", const std::string& qualities = "*") {
    return fmt::format("r\t{}\t{}\t0\t{}\t*\t0\t0\t{}\t{}\t{}\n", flags,
                       cigar == "*" ? "*\t0" : "old\t1", cigar, bases, qualities, with_tabs(tags));
  }

  void write_bam(const std::string& lines) {
    folder.write("in.sam", "@SQ\tSN:old\tLN:9000\n" + lines);
    out("samtools view -b -o in.bam in.sam");
  }

  std::vector<SamRecord> map_bam(const std::string& flags = "") const {
    return parse_sam(out("map --db g.fa in.bam " + flags));
  }

  /// The tags of each record, between spaces, for reads that are too short to map.
  std::string tags_of_unmapped(const std::string& input) const {
    return out("map --db g.fa " + input + R"( | cut -f 12- | tr '\t' ' ')");
  }

  /// Tags that call every third C of `split`, and the calls as "position probability" on `genome`.
  std::pair<std::string, std::set<std::string>> methylation() const {
    std::string skips;
    std::string probabilities;
    std::set<std::string> calls;
    for (std::size_t i = 0, seen = 0; i < split.size(); ++i) {
      if (split[i] != 'C' || ++seen % 3 != 0) continue;
      skips += ",2";
      probabilities += fmt::format(",{}", i % 256);
      calls.insert(fmt::format("{} {}", i < 900 ? 1001 + i : 6500 - i, i % 256));
    }
    return {fmt::format("MM:Z:C+m?{}; ML:B:C{} MN:i:1500", skips, probabilities), calls};
  }

  std::set<std::string> calls_in_pileup(const std::string& flags) const {
    std::istringstream lines(out("gpualign -q --db g.fa " + flags + R"( | samtools sort -o x.bam
        samtools mpileup -M -Q 0 --ff UNMAP x.bam 2>/dev/null |
          sed -nE 's/^g\t([0-9]+)\t.*\[[-+]m([0-9]+)\].*/\1 \2/p')"));
    std::set<std::string> calls;
    for (std::string call; std::getline(lines, call);) calls.insert(call);
    return calls;
  }
};

TEST_F(InputTags, EveryMethylationCallOfASplitReadLandsOnItsBase) {
  const auto [tags, calls] = methylation();
  write_bam(line(4, split, tags));
  for (const std::string flags :
       {"in.bam", "in.bam -Y", "in.bam -M", "in.bam --format cram --sort --embed-reference",
        "-C <(samtools fastq -T MM,ML,MN in.bam 2>/dev/null)"})
    EXPECT_EQ(calls_in_pileup(flags), calls) << flags;

  write_bam(line(16, other_strand(split), tags, "1500M"));
  EXPECT_EQ(calls_in_pileup("in.bam"), calls);
}

TEST_F(InputTags, TagsThatCountAlongTheWholeReadAreOnlyOnRecordsThatHoldIt) {
  for (const std::string tag : {"MM:Z:C+m,1;", "Mm:Z:C+m,1;", "mv:B:c,5,1,0", "fi:B:C,7,8"}) {
    write_bam(line(4, split, tag + " RX:Z:AC"));
    const std::vector<SamRecord> records = map_bam("--secondary yes");
    ASSERT_EQ(records.size(), 3);
    for (const SamRecord& record : records) {
      const bool secondary = (record.flag & 0x100) != 0;
      EXPECT_EQ(record.bases.size(), secondary ? 1 : split.size());
      ASSERT_EQ(record.tags.contains(tag.substr(0, 2)), !secondary) << tag;
      EXPECT_TRUE(secondary || record.tags.at(tag.substr(0, 2)) == tag.substr(5)) << tag;
      EXPECT_EQ(record.tags.at("RX"), "AC");
    }
  }
}

TEST_F(InputTags, ModificationsThatFitTheReadAreKeptAsTheyAre) {
  std::string lines;
  std::string expected;
  for (const std::string tags :
       {"MM:Z:C+m,0,1; ML:B:C,1,2 MN:i:8", "MM:Z:C+mh?,2;A-a.,1; ML:B:C,1,2,3", "MM:Z:N+n,7;",
        "MM:Z:U+17802,0; ML:B:C,9", "MM:Z:C+m; ML:B:C", "MM:Z: ML:B:C", "Mm:Z:C+C,2; Ml:B:C,5"}) {
    lines += line(4, "ACCGTCAG", tags);
    expected += tags + '\n';
  }
  write_bam(lines + line(0, "ACCGTCAG", "MN:i:8 MM:Z:C+m,0;", "5H8M") +
            line(0, "ACCGTCAG", "RX:Z:A", "5H8M"));
  EXPECT_EQ(tags_of_unmapped("in.bam"), expected + "MN:i:8 MM:Z:C+m,0;\nRX:Z:A\n");
  EXPECT_EQ(run("gpualign -q --db g.fa in.bam").err, "");
}

TEST_F(InputTags, ModificationsThatDoNotFitTheReadAreDroppedWithAWarning) {
  std::string lines = line(0, "ACCGTCAG", "MM:Z:C+m,0; ML:B:C,1 RX:Z:A", "8M5H");
  std::string expected = "RX:Z:A\n";
  for (const std::string tags :
       {"MM:Z:C+m,0; ML:B:C,1 MN:i:9", "MM:Z:C+m,1,1;", "MM:Z:N+n,8;", "MM:Z:C+m,0; ML:B:C,1,2",
        "MM:Z:C+mh,0; ML:B:C,1", "MM:Z:C+m,0; ML:B:S,1", "MM:Z:C+m,0", "MM:Z:C+,0;", "MM:Z:C+m,-1;",
        "MM:Z:C+m,99999999999;", "MM:Z:X+m,0;", "MM:i:3", "Mm:Z:C+m,3; Ml:B:C,1"}) {
    lines += line(4, "ACCGTCAG", tags + " RX:Z:A");
    expected += "RX:Z:A\n";
  }
  write_bam(lines);
  EXPECT_EQ(tags_of_unmapped("in.bam"), expected);
  EXPECT_THAT(run("gpualign -q --batch-size 4 --db g.fa in.bam").err,
              HasSubstr("were written without them: 14\n"));
}

TEST_F(InputTags, TagsWithALetterForEachBaseAreReversedAndClippedWithTheRead) {
  // OQ and U2 repeat QUAL, and E2 repeats SEQ, so each must equal its field on every record.
  const std::string qualities = random.text(split.size(), "#5?FI");
  const auto record_of = [](int flags, const std::string& seq, const std::string& qual) {
    return line(flags, seq, fmt::format("OQ:Z:{0} U2:Z:{0} E2:Z:{1}", qual, seq), "1500M", qual);
  };
  write_bam(record_of(0, split, qualities) + record_of(0, other_strand(split), qualities) +
            record_of(16, other_strand(split), reversed(qualities)) +
            record_of(16, split, qualities) + record_of(16, random.text(1500), qualities));
  for (const std::string flags : {"", "-Y", "-M"}) {
    const std::vector<SamRecord> records = map_bam("--secondary yes " + flags);
    ASSERT_EQ(records.size(), 13);
    EXPECT_EQ(records[1].bases.size() == split.size(), flags == "-Y");
    for (SamRecord record : records) {
      const bool has_bases = record.bases != "*";
      EXPECT_EQ(record.tags["OQ"], has_bases ? record.qualities : "");
      EXPECT_EQ(record.tags["U2"], has_bases ? record.qualities : "");
      EXPECT_EQ(record.tags["E2"], has_bases ? record.bases : "");
    }
  }
}

TEST_F(InputTags, OnlyTheTagsOfAnEarlierAlignmentAreDropped) {
  const std::string stale =
      "NH:i:2 HI:i:1 AM:i:0 SM:i:9 UQ:i:3 BQ:Z:@@@@ OC:Z:4M TS:A:+ XS:A:+ X0:i:1 XT:A:R XM:i:1 "
      "XB:Z:c,+1,4M,0,4; YT:Z:UU YS:i:0 ZS:i:0 nM:i:0 jM:B:c,-1 ch:A:1 cs:Z::4 de:f:0.1 tp:A:P "
      "ts:A:+ ms:i:8 rl:i:0 mg:f:99 rm:i:1 bh:i:0 ct:Z:1F4M do:Z:r dt:Z:LB XG:Z:CT";
  const std::string own =
      "ts:i:10 ns:i:99 sm:f:-1.5 sd:f:2 ch:i:7 qs:f:12.5 st:Z:2024 rq:f:0.999 np:i:9 ec:f:9.5 "
      "zm:i:3 qe:i:4 cx:i:3 dt:Z:NNAN ds:B:C,1 tp:B:c,0,1 XT:i:3 XM:Z:ACGT XC:Z:AC XB:Z:AC "
      "YS:Z:ACGT SM:Z:s CB:Z:AC-1 HP:i:1 OQ:Z:II xa:A:! xh:H:1AE3 xi:i:4294967295 xj:i:-2147483648 "
      "xs:B:s,-32768 xt:B:S,65535 xu:B:I,4294967295 xv:B:i,-1 xz:Z:";
  write_bam(line(4, "ACGT", stale + " RX:Z:A") + line(4, "ACGT", own) +
            line(4, "ACGT", "XM:Z:.z.H RX:Z:A"));
  EXPECT_EQ(tags_of_unmapped("in.bam"), "RX:Z:A\n" + own + "\nRX:Z:A\n");
  folder.write("c.fa", with_tabs(">a " + stale + "\nACGT\n>b " + own + "\nACGT\n"));
  EXPECT_EQ(tags_of_unmapped("-C c.fa"), "\n" + own + "\n");
}

TEST_F(InputTags, MappingAnotherMappersOutputGivesTheRecordsOfItsReads) {
  out(R"(head -n 400 1.fq >a.fq; head -n 400 2.fq >b.fq; map --db ref.fa a.fq b.fq >plain
      minimap2 -ax sr --cs -t 1 ref.fa a.fq b.fq 2>/dev/null | samtools fixmate -m -c - - |
        samtools calmd -r -b - ref.fa >old.bam
      map --db ref.fa old.bam | cmp - plain)");
}

TEST_F(InputTags, FloatsKeepEveryBitInEachFormat) {
  std::vector<float> numbers{0.99987656F,   16777215.F, -0.F,         1e-45F,
                             3.4028235e38F, INFINITY,   7.038531e-26F};
  while (numbers.size() < 2000) {
    const auto number = std::bit_cast<float>(random.between(0, 0x7F7FFFFF));
    numbers.push_back(random.chance(0.5) ? number : -number);
  }
  std::string text = "rq:f:0.99987656 sn:B:f";
  std::string bytes;
  for (const float number : numbers) {
    text += fmt::format(",{:.9g}", number);
    bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
  }
  write_bam(line(4, genome.substr(3000, 100), text));
  for (const std::string name : {"x.sam", "x.bam", "x.cram"}) {
    const std::string bam = out(fmt::format(
        "gpualign -q --db g.fa in.bam -o {0}; samtools view -T g.fa -b {0} | zcat", name));
    EXPECT_NE(bam.find(bytes), std::string::npos) << name;
    EXPECT_NE(bam.find("rqf" + bytes.substr(0, sizeof(float))), std::string::npos) << name;
  }
  EXPECT_THAT(folder.read("x.sam"), HasSubstr("\trq:f:0.99987656\t"));
}

TEST_F(InputTags, TheQcFailFlagIsOnEveryRecordOfItsRead) {
  const std::string mate = other_strand(genome.substr(2000, 100));
  write_bam(line(0x604, split, "RX:Z:A") + line(0x204, "ACGT", "RX:Z:A") +
            line(77, split, "RX:Z:A") + line(0x200 | 141, mate, "RX:Z:A") +
            line(0x200 | 141, "ACGT", "RX:Z:A") + line(77, mate, "RX:Z:A"));
  std::vector<int> flags;
  for (const SamRecord& record : map_bam("--secondary yes")) {
    if ((record.flag & 0x900) == 0) flags.push_back(record.flag & 0x6C0);
    EXPECT_EQ(record.flag & 0x6C0, flags.back());
  }
  EXPECT_EQ(flags, (std::vector{0x200, 0x200, 0x40, 0x280, 0x40, 0x280}));

  folder.write("c.fa", ">a 1:Y:0:ACGT\tQC-fail\nACGT\n");
  EXPECT_EQ(out("map --db g.fa -C c.fa | cut -f 2,12-"), "4\n");
}

TEST_F(InputTags, DamagedTagsOfBamAreRefused) {
  write_bam(line(4, "ACGT", "xa:B:C,1,2 xz:Z:text"));
  for (const std::string damage : {"s/xaBC/xaBq/", "s/xaBC/xaBI/", "s/xzZ/xz?/", "s/text./texts/"})
    expect_refusal(
        "zcat in.bam | LC_ALL=C sed '" + damage + "' | gzip | gpualign --db g.fa - -o out.sam",
        "its tags are damaged");
}

}  // namespace
}  // namespace gpualign::testing
