#include "align/input/contig_reader.hpp"

#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "align/input/samples.hpp"
#include "support/scratch.hpp"

namespace gpualign::testing {
namespace {

Records contigs_of(ContigReader& reader) {
  Records contigs;
  for (ContigText contig; reader.next(contig);) contigs.push_back({contig.name, contig.bases, ""});
  return contigs;
}

TEST(ContigReader, ContigsSurviveAnyDressAndBufferSize) {
  const weft::testing::Scratch scratch;
  for (unsigned seed = 0; seed < 300; ++seed) {
    Sampler sampler(seed);
    Records contigs;
    for (std::size_t number = sampler.between(1, 10); number > 0; --number) {
      contigs.push_back(sampler.record(number, 1, false));
    }
    ContigReader reader(scratch.write("ref", sampler.file(contigs, false)), sampler.between(1, 99));
    ASSERT_EQ(contigs_of(reader), contigs) << "seed " << seed;
    ASSERT_TRUE(reader.warnings().empty());
  }
}

TEST(ContigReader, TheRulesForReadsDoNotApply) {
  const weft::testing::Scratch scratch;
  const Record contig{'@' + std::string(300, 'n') + "/1", std::string(kMaxReadLength + 1, 'G'), ""};
  ContigReader reader(scratch.write("ref", ">" + contig.name + "\n" + contig.bases));
  EXPECT_TRUE(contigs_of(reader) == Records{contig});
}

TEST(ContigReader, AContigWithoutBasesIsSkippedWithAWarning) {
  const weft::testing::Scratch scratch;
  ContigReader reader(scratch.write("ref", ">a\n>b\nAC\n>c\n\n"));
  EXPECT_EQ(contigs_of(reader), (Records{{"b", "AC", ""}}));
  ASSERT_EQ(reader.warnings().size(), 2U);
  EXPECT_TRUE(says(reader.warnings()[0], "/ref: record 1 ('a'): skipped"));
  EXPECT_TRUE(says(reader.warnings()[1], "/ref: record 3 ('c'): skipped"));
}

TEST(ContigReader, ARefusalNamesTheFileTheRecordAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"", "the reference has no bases"},
      {">a\n>b\n", "the reference has no bases"},
      {"@a\nA\n+\nI\n", "a reference must be FASTA, but this looks like FASTQ; are the arguments"},
      {">a x\nA\n>b\nA\n>a y\nC\n", "record 3 ('a'): record 1 has the same name"},
      {">a\nA\n>\nA\n", "record 2: the name is empty"},
      {">*\nA\n", "record 1 ('*'): SAM cannot hold a name that starts with '*'"},
      {">=a\nA\n", "record 1 ('=a'): SAM cannot hold a name that starts with '='"},
      {">a\1\nA\n", "record 1 ('a\\x01'): SAM cannot hold a name with the byte '\\x01'"},
      {">a\nMKELPQ\n", "record 1 ('a'): 'E' at position 3 is not a base: it looks like protein"},
      {">a\nAC\nXXXX\n",
       "record 1 ('a'): 'X' at position 3 is not a base: write masked bases as N"},
      {">a\nAC>b\nGT\n",
       "record 1 ('a'): '>' at position 3 is not a base: it looks like the title"},
  };
  const weft::testing::Scratch scratch;
  for (const auto& [text, cause] : cases) {
    const std::string path = scratch.write("ref", text);
    const std::string message = refusal([&] {
      ContigReader reader(path);
      contigs_of(reader);
    });
    EXPECT_TRUE(says(message, "/ref: " + cause));
  }
}

}  // namespace
}  // namespace gpualign::testing
