// Tests the design files that `tuner explore` writes, and that files from Weft 0.1.0 still load.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <weft/kernels/stock.hpp>
#include <weft_designs/load.hpp>

#include "align/cli/program.hpp"
#include "tuner/store/store.hpp"

namespace gpualign::testing {
namespace {

struct TunedFile : Program {
  TunedFile() {
    out("mkdir mine out; cp $SOURCE/tests/released/0.1.0/* out");
    folder.write("mine/inner.design",
                 "design inner { module e = escape_time { prefetch = 1 | 2 } "
                 "input -> e -> output.counts }");
    folder.write("mine/a.design", R"(import "inner.design"
        design a { module i = inner  input -> i.counts -> output.named }
        design last { module s = sort  input -> s -> output })");
  }

  static std::string explore(const std::string& arguments) {
    return "tuner explore --items 8 --budget 1 --finals-time 0.1 -q >log " + arguments + ";";
  }
};

TEST_F(TunedFile, HoldsOnlyAnImportOfTheBuiltInDesignAndSettings) {
  EXPECT_EQ(out(explore("map_reads.design") + "grep -vE '^(#|$|  [a-z_.]+ = [a-z_0-9.]+$)' "
                                              "map_reads.tuned.design"),
            "import \"built-in:map_reads.design\"\ndesign map_reads = map_reads {\n}\n");
  EXPECT_THAT(out("tuner list map_reads.tuned.design --set extend.binning=exact"),
              ::testing::MatchesRegex("[^\n]* extend.binning=exact [^\n]*\n"));
  out("map --db ref.fa 1.fq --design map_reads.tuned.design --set extend.binning=exact --stats s");
  EXPECT_THAT(folder.read("s"), HasSubstr("\"extend\""));
}

TEST_F(TunedFile, OfABuiltInDesignLoadsInAUsersProgram) {
  out(explore("sort.design --set sort.network=4"));
  weft::Registry kernels;
  weft::add_stock_kernels(kernels);
  const weft::Design design =
      weft::designs::load(folder.path("sort.tuned.design"), kernels).design();
  EXPECT_EQ(design.modules.at(0).settings.at("network"), "4");
}

TEST_F(TunedFile, FindsTheUsersDesignFromAnyFolderAndAfterBothHaveMoved) {
  EXPECT_EQ(
      out(explore("mine/a.design --name a --set i.e.prefetch=5 -o out/a.design") +
          "mkdir moved; mv mine out moved; file=$PWD/moved/out/a.design; cd /; tuner list $file"),
      "i.e.prefetch=5\n");
}

TEST_F(TunedFile, IsFoundThroughALinkToAnotherFolder) {
  EXPECT_EQ(out("ln -s out/real.design link.design;" +
                explore("mine/inner.design --set e.prefetch=5 -o link.design") +
                "tuner list link.design; tuner list out/real.design"),
            "e.prefetch=5\ne.prefetch=5\n");
}

TEST_F(TunedFile, HoldsADesignThatCameThroughAPipe) {
  EXPECT_EQ(
      out(explore("<(cat mine/inner.design) --set e.prefetch=5") + "tuner list inner.tuned.design"),
      "e.prefetch=5\n");
}

TEST_F(TunedFile, NeverReplacesAFileThatItImports) {
  expect_refusal(explore("mine/a.design -o mine/inner.design"), "would replace mine/inner.design");
  expect_refusal("mv mine 'a\"b';" + explore("'a\"b/a.design'"), "has a quote");
}

TEST_F(TunedFile, OfTheFirstReleaseCanBeRunAndTunedAgain) {
  EXPECT_THAT(out("tuner list out/tuned_sort.design"),
              ::testing::MatchesRegex("[^\n]*sort.radix_bits=0[^\n]*\n"));
  out(explore("out/tuned_map_reads.design -o again.design") + R"(
      pairs() { map --db ref.fa 1.fq 2.fq "$@"; }; pairs >plain
      pairs --design out/tuned_map_reads.design --set long_fill.binning=none | cmp - plain
      pairs --design again.design | cmp - plain)");
}

TEST_F(TunedFile, TheFirstReleasesStoreOpensWholeAndTakesNewTrials) {
  const auto studies = [&] {
    return weft::tuner::Store::open(folder.path("out/trials.db"))->studies();
  };
  const std::vector<weft::tuner::Study> released = studies();
  ASSERT_EQ(released.size(), 2);
  EXPECT_EQ(released[0].setup.design, "map_reads");
  EXPECT_EQ(released[0].traits.at("survival.check"), 1.109);
  EXPECT_EQ(released[0].trials.size(), 12);
  EXPECT_EQ(released[1].input, "uniform 1..64");
  ASSERT_EQ(released[1].trials.size(), 12);
  const weft::tuner::Trial& last = released[1].trials.back();
  EXPECT_EQ(last.settings.at("sort.method"), "radix");
  EXPECT_EQ(last.cost, 0.00020259391122791977);
  EXPECT_EQ(last.samples.size(), 60);
  EXPECT_EQ(last.counters.at(0).module, "sort");

  out("export WEFT_STORE=out/trials.db; map --db ref.fa 1.fq >sam; tuner report -o page;" +
      explore("map_reads.design"));
  ASSERT_EQ(studies().size(), 3);
  EXPECT_EQ(studies()[0].trials.size(), 12);
}

}  // namespace
}  // namespace gpualign::testing
