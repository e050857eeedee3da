#include "align/cli/program.hpp"

namespace gpualign::testing {
namespace {

/// The reference has the contigs a, b and HLA-A*01:01.
class AltFile : public Program {
 protected:
  AltFile() {
    out(R"(sed -i '1s/.*/>a/; 200s/^/>b\n/; 400s/^/>HLA-A*01:01\n/' ref.fa; head -n 4 1.fq >r.fq)");
  }

  /// The contigs that the header marks as ALT, after any warning.
  std::string alts(const std::string& flags) const {
    return out("gpualign -q " + flags +
               R"( r.fq 2>&1 | sed -nE 's/^@SQ\tSN:(.*)\tLN.*\tAH:\*$/\1/p; /^gpualign/p')");
  }
};

TEST_F(AltFile, NamesTheAltContigsInItsFirstColumn) {
  folder.write("ref.fa.alt", "@SQ\tSN:a\tLN:9\r\n\r\nb\t0\ta\t1\t60\t9M\t*\t0\t0\t" +
                                 std::string(2'000'000, 'A') + "\nunknown\t4\nHLA-A*01:01");
  EXPECT_EQ(alts("--db ref.fa"), "b\nHLA-A*01:01\n");
  EXPECT_EQ(alts("-j --db ref.fa"), "");
}

TEST_F(AltFile, IsFoundBesideACompressedReferenceUnderEitherName) {
  out("gzip ref.fa; echo a >ref.fa.alt");
  EXPECT_EQ(alts("--db ref.fa.gz"), "a\n");
  out("echo b >ref.fa.gz.alt");
  EXPECT_EQ(alts("--db ref.fa.gz"), "b\n");
}

TEST_F(AltFile, IsKeptInTheIndexUntilOneBesideItSaysOtherwise) {
  out("echo b >ref.fa.alt; gpualign index ref.fa -o x.gix; rm ref.fa*");
  EXPECT_EQ(alts("--db x.gix"), "b\n");
  EXPECT_EQ(alts("--exhaustive --db x.gix"), "b\n");
  EXPECT_EQ(alts("-j --db x.gix"), "");
  out("echo a >x.gix.alt");
  EXPECT_EQ(alts("--db x.gix"), "a\n");
}

TEST_F(AltFile, ThatIsOfNoUseIsReported) {
  out("echo chr1_alt >ref.fa.alt");
  EXPECT_EQ(alts("--db ref.fa"),
            "gpualign: warning: ref.fa.alt: it names no contig of the reference\n");
  out("ln -sf gone ref.fa.alt");
  expect_refusal("gpualign --db ref.fa r.fq -o out.sam", "ref.fa.alt: cannot read");
}

TEST_F(AltFile, IsNeverReplacedByAnOutput) {
  out("echo b >ref.fa.alt");
  expect_refusal("gpualign --db ref.fa r.fq -o ref.fa.alt", "would overwrite");
  expect_refusal("gpualign index ref.fa -o ref.fa.alt", "would overwrite");
}

}  // namespace
}  // namespace gpualign::testing
