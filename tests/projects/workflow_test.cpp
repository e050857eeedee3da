#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/shell.hpp"

namespace weft::testing {
namespace {

TEST(Workflow, LosesNothingWhenAJobIsKilled) {
  const Scratch folder;
  folder.write("samples.yaml", R"(reference: my data/ref.fa.gz
samples:
  pairs: [my data/reads_1.fq.gz, my data/reads_2.fq.gz]
  7: [[my data/reads_1.fq.gz], [my data/reads_1.fq.gz]]
shards: 2
threads: 1
gpualign: ./frail
)");
  folder.write("frail", R"(#!/bin/bash
if [[ $* == *2/2*reads_2* ]] && mkdir killed; then gpualign "$@"; truncate -s 500 "${@: -1}"; kill -KILL $$; fi
exec gpualign "$@"
)");
  const Finished finished =
      shell(folder, R"(set -e; chmod +x frail; cp -r "$SOURCE/data/lambda" 'my data'
      HOME=$PWD snakemake -s "$SOURCE/workflow/Snakefile" --configfile samples.yaml --cores 2; [[ -d killed ]]
      gpualign --sort --mark-duplicates -R '@RG\tID:pairs' --db 'my data'/{ref.fa,reads_1.fq,reads_2.fq}.gz >whole
      samtools view results/pairs.bam | cmp - <(grep -v ^@ whole); [[ -s results/7.duplicates.txt ]]
      [[ $(samtools view -c -F 0xD04 -r 7.2 results/7.bam) -lt $(samtools view -c -f DUP results/7.bam) ]]
      samtools view -c results/7.bam NC_001416.1:1-9000; grep 'is sorted:' results/7.stats)");
  EXPECT_EQ(finished.status, 0) << finished.err;
  EXPECT_THAT(finished.out, ::testing::ContainsRegex("^[1-9][0-9]+\nSN\tis sorted:\t1"));
}

}  // namespace
}  // namespace weft::testing
