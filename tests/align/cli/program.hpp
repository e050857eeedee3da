#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <string>

#include "support/shell.hpp"

namespace gpualign::testing {

using ::testing::HasSubstr;
using ::testing::Not;
using weft::testing::Finished;

/// A folder with the sample of data/ in it.
class Program : public ::testing::Test {
 protected:
  weft::testing::Scratch folder;

  Program() {
    run("cd $SOURCE/data/lambda; zcat ref.fa.gz >$OLDPWD/ref.fa;"
        "zcat reads_1.fq.gz >$OLDPWD/1.fq; zcat reads_2.fq.gz >$OLDPWD/2.fq");
  }

  Finished run(const std::string& script) const { return shell(folder, script); }

  /// What a script prints, which must succeed. `map` gives gpualign's records without a header.
  std::string out(const std::string& script) const {
    const Finished finished = run("set -e; map() { gpualign -q \"$@\" | sed /^@/d; }\n" + script);
    EXPECT_EQ(finished.status, 0) << script << finished.out << finished.err;
    return finished.out;
  }

  /// Expects gpualign's BAM to decompress to the bytes that samtools makes of its SAM. It leaves
  /// the two in x.bam and x.sam.
  void expect_samtools_bam(const std::string& flags) const {
    out("map " + flags + " >x.sam; gpualign -q " + flags + R"( -o x.bam
        cat <(samtools view --no-PG -H x.bam) x.sam | samtools view --no-PG -u | zcat | cmp - <(zcat x.bam))");
  }

  void expect_refusal(const std::string& script, const std::string& cause) const {
    const Finished finished = run(script);
    EXPECT_EQ(finished.status, 1) << script;
    EXPECT_THAT(finished.err, HasSubstr(cause)) << script;
    EXPECT_EQ(std::ranges::count(finished.err, '\n'), 1) << finished.err;
    EXPECT_EQ(run("ls -A | grep out.sam").out, "") << script;
  }
};

}  // namespace gpualign::testing
