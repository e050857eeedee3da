#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "support/shell.hpp"

namespace weft::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

class Tuner : public ::testing::Test {
 protected:
  Scratch folder;

  Tuner() {
    folder.write("a.design", R"(design first { module e = escape_time  input -> e -> output }
      design a {
        module e = escape_time { compaction = refill | none | repack(below = 0.25..0.75 step 0.25) }
        input -> e -> output
        require e.compaction == none if input.count < 8
      })");
  }

  Finished run(const std::string& script) const { return shell(folder, script); }

  void expect_failure(const std::string& script, const std::string& words) const {
    const Finished finished = run(script);
    EXPECT_EQ(finished.status, 1) << script;
    EXPECT_THAT(finished.err, HasSubstr(words)) << script;
  }
};

TEST_F(Tuner, ChecksEachDesignOfAFile) {
  EXPECT_EQ(run("tuner check a.design").out,
            "ok: first: 1 module, 1 point\nok: a: 1 module, 5 points\n");
  EXPECT_EQ(run("echo 'import \"a.design\"' >b.design; tuner check b.design").status, 0);
  EXPECT_EQ(run("for f in $SOURCE/designs/*.design; do tuner check $f; done | grep -c ^ok").out,
            "15\n");
}

TEST_F(Tuner, ShowsAFeedbackLinkWithItsLimits) {
  folder.write("loop.design", R"(design loop {
    module settle = settle
    module sample = dense_seeds
    module seed = seed_lookup
    module locate = enumerate_hits
    module check = ungapped_check
    input -> sample -> seed -> locate -> check -> settle
    settle.unsettled -> sample { link = feedback(rounds = 2) }
    settle.gapped -> output.gapped
    settle.settled -> output
  })");
  EXPECT_THAT(run("tuner show loop.design | grep '^settle.unsettled'").out,
              HasSubstr("feedback(rounds = 2, items = 16777216)"));
  EXPECT_EQ(run("tuner show loop.design --dot | dot -Tplain | grep -c '^edge.*dashed black'").out,
            "1\n");
}

TEST_F(Tuner, StartsAnErrorWithItsFileLineAndColumn) {
  const Finished finished = run("sed -i s/refill/refil/ a.design; tuner check a.design");
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.err, StartsWith("a.design:3:47: "));
  EXPECT_THAT(finished.err, HasSubstr("^ did you mean 'refill'?"));
}

TEST_F(Tuner, ListsPointsAsSettings) {
  EXPECT_EQ(run("tuner list a.design | sed -n '1p; $p'").out,
            "e.compaction=refill\ne.compaction=repack e.compaction.below=0.75\n");
  EXPECT_EQ(run("tuner list a.design --sample 9 | sort").out,
            run("tuner list a.design | sort").out);
  EXPECT_EQ(run("tuner list a.design --set e.compaction=repack | wc -l").out, "3\n");
  EXPECT_EQ(run("tuner list a.design --input.count 3").out, "e.compaction=none\n");
  EXPECT_NE(run("tuner list map_reads.design --sample 3 --seed 1").out,
            run("tuner list map_reads.design --sample 3 --seed 2").out);
}

TEST_F(Tuner, ShowsTheGraphAsTextAndAsGraphviz) {
  EXPECT_THAT(run("tuner show a.design --name first").out,
              StartsWith("first: 1 module, 1 point\n"));
  EXPECT_THAT(run("tuner show map_reads.design").out,
              ::testing::ContainsRegex("settle.gapped -> extend +gpualign::Window"));
  const Finished drawn =
      run("tuner show search.design --dot | dot -Tplain | grep -c '^edge.*solid'");
  EXPECT_EQ(drawn.out + drawn.err, "10\n");
}

TEST_F(Tuner, VerifiesTheSeedFilterFromQueuedToFused) {
  for (const std::string link : {"queue", "fused"}) {
    const Finished finished =
        run("tuner verify seed_filter.design --items 2000 --sample 6 --set=\"$(echo "
            "{enumerate,glance,extend}.link=" +
            link + ")\"");
    EXPECT_EQ(finished.status, 0) << finished.err;
    EXPECT_EQ(std::ranges::count(finished.out, '\n'), 6);
    EXPECT_THAT(finished.out, HasSubstr("glance.link=" + link));
  }
}

TEST_F(Tuner, LoadsThePlugInThatADesignImports) {
  run("cp $SOURCE/examples/cloud/cloud.design .");
  expect_failure("tuner check cloud.design", "there is no plug-in 'build/cloud.so'");
  expect_failure("mkdir build; echo >build/cloud.so; tuner check cloud.design",
                 "cloud.design:1:9: ");
  EXPECT_EQ(
      run("cp " WEFT_BINARY_DIR
          "/examples/cloud/cloud.so build; tuner verify cloud.design --items 500 | grep -c ^ok")
          .out,
      "20\n");
}

TEST_F(Tuner, RefusesBadRequests) {
  expect_failure("tuner", "subcommand");
  expect_failure("tuner list absent.design", "absent.design");
  expect_failure("tuner list a.design --sample -1", "--sample");
  expect_failure("tuner list a.design --name frist", "did you mean 'first'?");
  expect_failure("tuner list a.design >/dev/full", "cannot write");
  expect_failure("tuner new 'a b'", "cannot name a project");
  expect_failure("mkdir mine; echo keep >mine/main.cpp; tuner new mine", "already there");
  EXPECT_EQ(folder.read("mine/main.cpp"), "keep\n");
}

}  // namespace
}  // namespace weft::testing
