#include "align/cli/program.hpp"

namespace gpualign::testing {
namespace {

using Shards = Program;

// The reference is there twice, so each read's place is the result of a tie.
TEST_F(Shards, TogetherGiveTheRecordsOfOneRun) {
  out(R"(sed 's/^>.*/>copy/' ref.fa | cat ref.fa - >twice.fa
      for m in 1 2; do for i in {1..20}; do cat $m.fq; done | sed -n 1,12000p >many$m.fq; head -n 8 $m.fq >few$m.fq; done
      paste <(paste - - - - <many1.fq) <(paste - - - - <many2.fq) | tr '\t' '\n' | sed 5,8d >mixed.fq
      sed -n 1,200p ref.fa | sed 's/^>.*/>part/' | cat ref.fa - >partly.fa
      check() {
        map "$@" | sort >whole; [[ -s whole ]]
        for i in 1 2 3; do map "$@" --shard $i/3 --batch-size $((100 * i)); done | sort | cmp - whole
      }
      check --db twice.fa many1.fq; check --db partly.fa many1.fq many2.fq; check --db partly.fa -p mixed.fq
      check --db twice.fa --exhaustive few1.fq few2.fq; check --db twice.fa --top 2 few1.fq
      [[ $(map --db ref.fa many1.fq many2.fq --shard 2/3 | wc -l) == 2000 ]])");
}

TEST_F(Shards, AreCountedFromOne) {
  for (const std::string shard : {"0/2", "3/2", "1/0", "2", "a/b"})
    expect_refusal("gpualign --db ref.fa 1.fq -o out.sam --shard " + shard, "--shard");
}

}  // namespace
}  // namespace gpualign::testing
