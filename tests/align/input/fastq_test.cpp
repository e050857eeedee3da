// Small files of each kind of valid and faulty FASTQ in the test suite of Cock et al. (2010).
#include <gtest/gtest.h>

#include <string>

#include "align/files/bgzf.hpp"
#include "align/input/samples.hpp"
#include "support/shell.hpp"

namespace gpualign::testing {
namespace {

class FastqVariants : public ::testing::Test {
 protected:
  Records reads_in(const std::string& text) const { return read_all(folder_.write("in", text)); }

  /// Expects exactly this message for a file that has one valid record and then `text`.
  void expect_fault(const std::string& text, const std::string& message) const {
    EXPECT_EQ(refusal([&] { reads_in("@good\nTTGA\n+good\nFFFF\n" + text); }),
              folder_.path("in") + ": " + message)
        << text;
  }

  weft::testing::Scratch folder_;
};

TEST_F(FastqVariants, LineEndsAndCompressionDoNotChangeTheReads) {
  const Records expected = {{"a", "ACGT", "I5#I"}, {"b", "GGC", ";;7"}};
  for (const std::string text : {"@a\nACGT\n+\nI5#I\n@b\nGGC\n+\n;;7\n",
                                 "@a\r\nACGT\r\n+\r\nI5#I\r\n@b\r\nGGC\r\n+\r\n;;7\r\n"}) {
    EXPECT_EQ(reads_in(text), expected);
    folder_.write("plain", text);
    EXPECT_EQ(reads_in(shell(folder_, "gzip <plain").out), expected);
    EXPECT_EQ(reads_in(bgzf_blocks(text) + bgzf_end_block()), expected);
  }
}

TEST_F(FastqVariants, ThePlusLineMayRepeatTheTitle) {
  EXPECT_EQ(reads_in("@a length=2\nAC\n+a length=2\nIJ\n@b length=1\nG\n+\nK\n"),
            (Records{{"a", "AC", "IJ"}, {"b", "G", "K"}}));
}

// The lowest quality is '!' in Sanger's encoding, ';' in Solexa's and '@' in that of Illumina 1.3.
TEST_F(FastqVariants, TheFullRangeOfEachQualityEncodingIsKeptUnchanged) {
  for (const char lowest : {'!', ';', '@'}) {
    std::string rising;
    for (char quality = lowest; quality <= '~'; ++quality) rising += quality;
    const std::string falling(rising.rbegin(), rising.rend());
    const std::string bases(rising.size(), 'C');
    const std::string body = '\n' + bases + "\n+\n";
    std::string text = "@up";
    text.append(body).append(rising).append("\n@down").append(body).append(falling).append("\n");
    EXPECT_EQ(reads_in(text), (Records{{"up", bases, rising}, {"down", bases, falling}}));
  }
}

TEST_F(FastqVariants, AmbiguousLowerCaseAndRnaBasesBecomeUpperCaseDna) {
  EXPECT_EQ(reads_in("@dna\naCgTbdhkmnrsvwy\n+\nABCDEFGHIJKLMNO\n"
                     "@rna\nAcGuUBDHKMNRSVWY\n+\nABCDEFGHIJKLMNOP\n"),
            (Records{{"dna", "ACGTBDHKMNRSVWY", "ABCDEFGHIJKLMNO"},
                     {"rna", "ACGTTBDHKMNRSVWY", "ABCDEFGHIJKLMNOP"}}));
}

TEST_F(FastqVariants, AQualityLineMayLookLikeATitleOrAPlusLine) {
  EXPECT_EQ(reads_in("@a\nAC\n+\n@b\n@b\nGT\n+\n+b\n@c\nACG\nTAC\nGG\n+\nIII\n@dd\n+c\n"),
            (Records{{"a", "AC", "@b"}, {"b", "GT", "+b"}, {"c", "ACGTACGG", "III@dd+c"}}));
}

TEST_F(FastqVariants, BasesAndQualitiesMayBeWrappedAtDifferentWidths) {
  std::string text = "@long\n";
  for (int line = 0; line < 5; ++line) text += std::string(80, 'G') + '\n';
  text += "+\n";
  for (int line = 0; line < 8; ++line) text += std::string(50, '9') + '\n';
  EXPECT_EQ(
      reads_in(text + "@b\nACGTA\n+\n12\n34\n5\n"),
      (Records{{"long", std::string(400, 'G'), std::string(400, '9')}, {"b", "ACGTA", "12345"}}));
}

TEST_F(FastqVariants, AReadMayHaveNoBases) {
  EXPECT_EQ(reads_in("@a\nAC\n+\nII\n@empty\n\n+\n\n@c\nT\n+\n#\n"),
            (Records{{"a", "AC", "II"}, {"empty", "", ""}, {"c", "T", "#"}}));
}

TEST_F(FastqVariants, MismatchedOrRepeatedLinesAreRefused) {
  expect_fault("@b\nACGT\n+c\nIIII\n", "record 2 ('b'): the '+' line names another record, 'c'");
  expect_fault("@b\nACGT\n+b\nIIII\n+b\nIIII\n", "record 3: it starts with '+b', not with '@'");
  expect_fault("@b\nACGT\n@b\nACGT\n+b\nIIII\n", "record 2 ('b'): the '+' line is missing");
}

TEST_F(FastqVariants, TooManyOrTooFewQualitiesAreRefused) {
  const std::string next = "@next\nAC\n+\nII\n";
  expect_fault("@b\nACGT\n+\nIIIII\n" + next, "record 2 ('b'): 4 bases but more qualities");
  expect_fault("@b\nACGT\n+\nIII\n" + next, "record 2 ('b'): 4 bases but only 3 qualities");
  expect_fault("@b\nACGT\n+\n\n" + next, "record 2 ('b'): 4 bases but only 0 qualities");
}

TEST_F(FastqVariants, ControlBytesAndBlanksAmongTheQualitiesAreRefused) {
  const auto expect_bad_quality = [&](char byte, const std::string& shown) {
    expect_fault(
        std::string("@b\nACGT\n+\nII") + byte + "I\n",
        "record 2 ('b'): '" + shown + "' at position 3 is not a quality: expected '!' to '~'");
  };
  expect_bad_quality('\0', R"(\x00)");
  expect_bad_quality('\t', R"(\x09)");
  expect_bad_quality('\v', R"(\x0b)");
  expect_bad_quality('\x1b', R"(\x1b)");
  expect_bad_quality('\x1f', R"(\x1f)");
  expect_bad_quality(' ', " ");
  expect_bad_quality('\x7f', R"(\x7f)");
}

TEST_F(FastqVariants, BlanksAmongTheBasesAreRefused) {
  const std::string cause = " at position 3 is not a base: blanks may only end a line";
  expect_fault("@b\nAC GT\n+\nII II\n", "record 2 ('b'): ' '" + cause);
  expect_fault("@b\nAC\tGT\n+\nII\tII\n", R"(record 2 ('b'): '\x09')" + cause);
}

TEST_F(FastqVariants, AFileThatEndsInsideARecordIsRefused) {
  expect_fault("@cu", "record 2 ('cu'): the file ends before the '+' line");
  for (const char* text : {"@cut\n", "@cut\nAC", "@cut\nACGT\n"})
    expect_fault(text, "record 2 ('cut'): the file ends before the '+' line");
  expect_fault("@cut\nACGT\n+cu", "record 2 ('cut'): the '+' line names another record, 'cu'");
  expect_fault("@cut\nACGT\n+cut\n", "record 2 ('cut'): the file ends after 0 of 4 qualities");
  expect_fault("@cut\nACGT\n+cut\nII", "record 2 ('cut'): the file ends after 2 of 4 qualities");
}

}  // namespace
}  // namespace gpualign::testing
