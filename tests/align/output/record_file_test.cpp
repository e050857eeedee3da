#include "align/output/record_file.hpp"

#include <gtest/gtest.h>

#include <string>

#include <weft/core/error.hpp>

#include "support/scratch.hpp"

namespace gpualign {
namespace {

TEST(RecordFiles, RefuseACigarOnlyIfBamHasNoPlaceholderForIt) {
  const auto encode = [](int gaps, const std::string& last_gap) {
    std::string cigar;
    for (int i = 0; i < gaps; ++i) cigar += "1M1D";
    const weft::testing::Scratch folder;
    OutputFile output(folder.path("x.bam"), {});
    RecordFile::Encoded encoded;
    RecordFile(output, Format::bam, "@SQ\tSN:a\tLN:900000000\n")
        .encode("r\t256\ta\t1\t0\t" + cigar + "1M" + last_gap + "1M\t*\t0\t0\t*\t*\n", encoded);
  };
  EXPECT_NO_THROW(encode(40'000, "200000000D"));
  EXPECT_NO_THROW(encode(10, "268435455D1D"));
  EXPECT_THROW(encode(40'000, "268435455D1D"), weft::Error);
}

}  // namespace
}  // namespace gpualign
