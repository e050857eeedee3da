// Tests `tuner explore`, and the commands that use its results, from the command line.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "align/cli/program.hpp"

namespace gpualign::testing {
namespace {

using Explore = Program;

/// Keeps a busy machine from lengthening the trials.
const std::string kQuick = " --sample-time 0.001 --finals-time 0.1";

TEST_F(Explore, TunesTheAlignerOnAUsersFilesAndChangesNoRecord) {
  EXPECT_THAT(
      out("tuner explore map_reads.design --db ref.fa 1.fq 2.fq --items 64 --budget 4 -q" + kQuick),
      ::testing::AllOf(HasSubstr("on 1.fq 2.fq ref.fa: 4 points tried"),
                       HasSubstr("What to try next")));
  out(R"(pairs() { map --db ref.fa 1.fq 2.fq "$@"; }; pairs --fixed >plain
      pairs --design map_reads.tuned.design | cmp - plain
      cp trials.db before; pairs --stats s.json | cmp - plain; cmp trials.db before)");
  EXPECT_THAT(folder.read("s.json"), HasSubstr("\"source\": \"store\""));
  EXPECT_THAT(out("tuner predict map_reads.design --db ref.fa 1.fq 2.fq --items 64"),
              HasSubstr("1.00  1.fq 2.fq ref.fa:"));
  const std::string page = out("tuner report -o -");
  for (const char* title : {"Verdicts", "The finals", "Best time against", "Predicted against",
                            "effect", "Occupancy by", "wins where", "memory and energy"})
    EXPECT_THAT(page, HasSubstr(title));
}

TEST_F(Explore, WithoutADesignTunesEachShippedOneThatRunsAlone) {
  EXPECT_EQ(out("tuner explore --items 2 --budget 1 -q >log; ls trials.db.designs | cut -d. -f1"),
            "dna_fast\nfft\ngemm\nmap_reads\nprotein_exact\nprotein_fast\nprotein_"
            "high\nreduce\nscan\nsearch\nseed_filter\nsort\ntop_hits\n");
}

TEST_F(Explore, TunesAnExhaustiveSearch) {
  EXPECT_THAT(out("head -n 20 ref.fa >r.fa; tuner explore search.design --db r.fa 1.fq --items 2 "
                  "--budget 2 -q" +
                  kQuick),
              HasSubstr("2 points tried; the budget"));
}

TEST_F(Explore, TunesAPlugInWhoseNewBuildStartsAfresh) {
  const std::string explore =
      "tuner explore cloud.design --items 64 --budget 2 -q -o out/best.design" + kQuick + ";";
  EXPECT_THAT(
      out("mkdir build out; cp $SOURCE/examples/cloud/cloud.design .; cp " WEFT_BINARY_DIR
          "/examples/cloud/cloud.so build;" +
          explore + explore + "tuner check out/best.design"),
      ::testing::AllOf(HasSubstr("2 of them from the store"), HasSubstr("2 modules, 1 point")));
  EXPECT_THAT(out("echo >>build/cloud.so;" + explore), Not(HasSubstr("from the store")));
}

TEST_F(Explore, KeepsToWhatIsPinnedAndForbidden) {
  EXPECT_EQ(
      out(R"(tuner explore reduce.design --name scan --items 64 --search exhaustive -q --threads 1,2 --sample-time 0.001 --finals-time 0.1 \
        --set 'scan.binning=none scan.link.capacity=64' --forbid 'scan.balancing=merge_path scan.balancing=static' >log
      tuner export -o - --format csv | grep ,search, | grep -oE '[a-z_]+,none,cpu,queue,64,.*' | cut -d, -f1,7 | sort)"),
      "equal_cost,1\nequal_cost,2\nstealing,1\nstealing,2\n");
}

TEST_F(Explore, SharesAStoreAndResumesAfterAKill) {
  EXPECT_THAT(
      out(R"(for seed in 1 2; do tuner explore gemm.design --items 8 --budget 1000 -q --sample-time 0.001 --seed $seed & done
      until [[ $(tuner export -o - --format csv 2>/dev/null | wc -l) -gt 6 ]]; do
        [[ $(jobs -r | wc -l) == 2 ]]; sleep 0.05
      done
      kill -9 $(jobs -p); wait
      tuner explore gemm.design --items 8 --budget 3 -q --sample-time 0.001 --finals-time 0.1)"),
      ::testing::ContainsRegex("[0-9]+ of them from the store"));
  EXPECT_EQ(out("ls trials.db.tables | grep -c '^gemm-.*csv$'"), "1\n");
}

TEST_F(Explore, SizesAGeneratedInputOnceAndMeasuresCpuTime) {
  const std::string explore = "tuner explore a.design --objective cpu_time --budget 2 -q" + kQuick;
  EXPECT_THAT(out("echo 'design a { module e = escape_time { grain = 1 | 2 } input -> e -> output "
                  "}' >a.design;" +
                  explore + " >log;" + explore),
              HasSubstr("2 of them from the store"));
  EXPECT_EQ(out("tuner export -o - --format csv | tail -n +2 | cut -d, -f1,6 | uniq"),
            "1,cpu_time\n");
  EXPECT_THAT(out("tuner predict a.design --objective cpu_time"),
              HasSubstr("Measured on this input"));
  EXPECT_THAT(out("tuner predict a.design"), HasSubstr("No trial on this input has confirmed"));
}

TEST_F(Explore, PredictsFromTheModelWhenNothingIsKnown) {
  EXPECT_THAT(
      out("sed 's/design fft/design mine/' $SOURCE/designs/fft.design >a.design; seq 1 40 >lengths;"
          "tuner predict a.design lengths; ! [[ -e trials.db ]]"),
      HasSubstr("The machine model forecasts"));
  for (const char* design : {"sort", "fft", "gemm", "reduce", "map_reads", "search"}) {
    EXPECT_THAT(out(std::string("tuner predict --input.length_mean 100 ") + design + ".design"),
                HasSubstr("From the shipped table"));
  }
}

TEST_F(Explore, RefusesBadRequests) {
  expect_refusal("tuner explore sort.design --budget 0", "--budget");
  expect_refusal("tuner explore sort.design --simd MMX", "no SIMD target 'MMX'");
  expect_refusal("tuner explore sort.design --workload gaint", "there is no workload 'gaint'");
  expect_refusal("tuner explore sort.design --forbid sort.link=queue",
                 "no point without sort.link=queue");
  expect_refusal("tuner explore sort.design --db ref.fa 1.fq", "--db is for an aligner");
  expect_refusal("tuner explore map_reads.design 1.fq", "takes --db");
  expect_refusal("tuner explore map_reads.design --db ref.fa 1.fq -o ./1.fq", "would replace 1.fq");
  expect_refusal("tuner explore sort.design --store 1.fq", "not a database");
  expect_refusal("tuner explore --set sort.binning=none", "need a DESIGN");
  expect_refusal("tuner report -o a.html --store absent.db", "there is no store");
  expect_refusal("touch CMakeLists.txt; tuner export sort.design -o .", "another project");
}

}  // namespace
}  // namespace gpualign::testing
