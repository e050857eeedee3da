#include "align/tuning/design_choice.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "align/cli/program.hpp"
#include "tuner/store/store.hpp"

namespace gpualign::testing {
namespace {

using OnlineTuning = Program;

TEST_F(OnlineTuning, FollowsWhatIsFasterAndStartsThereOnceItHasLearnt) {
  const DesignSpace design_space =
      load_design_space(folder.write("a.design",
                                     "import \"map_reads.design\"\n"
                                     "design a { module m = map_reads  input -> m -> output }"),
                        {}, false);
  const TuningRequest request{folder.path("s.db"), true};
  const auto make_choice = [&] {
    return DesignChoice(
        request, design_space, {.length_mean = 150}, [] { return false; },
        [](const std::string& warning) { ADD_FAILURE() << warning; });
  };
  const auto is_fast = [](const weft::Design& design) {
    return design == weft::Design(design).set("m.rescue.variant=per_vector");
  };
  DesignChoice choice = make_choice();
  weft::DesignSelector selector(choice.first(), choice.rivals());
  EXPECT_FALSE(is_fast(selector.design(0)));
  for (int batch = 0; batch < 1000; ++batch)
    selector.record(is_fast(selector.design(selector.next())) ? 0.8 : 1, 1000);
  EXPECT_TRUE(is_fast(selector.design(selector.leader())));
  choice.learn(selector, {"reads.fq"}, {});

  const DesignChoice informed = make_choice();
  EXPECT_EQ(informed.history(weft::DesignSelector(informed.first(), {})).source, "store");
  EXPECT_TRUE(is_fast(informed.first()));
}

TEST_F(OnlineTuning, RivalsChangeNoRecordAndOnlyLearnWrites) {
  const Finished finished =
      run(R"(set -e; while [[ $(wc -l <1.fq) -lt 480000 ]]; do cat 1.fq 1.fq >x; mv x 1.fq; done
      map() { gpualign -q -t 1 --db ref.fa <(head -n 480000 1.fq) "$@" | grep -v ^@PG | cksum; }
      map --fixed; [[ ! -e trials.db ]]; map --learn --stats s.json)");
  ASSERT_EQ(finished.status, 0) << finished.err;
  EXPECT_EQ(finished.out.substr(0, finished.out.size() / 2),
            finished.out.substr(finished.out.size() / 2));
  EXPECT_THAT(folder.read("s.json"), HasSubstr("\"rivals\": 1"));
  EXPECT_EQ(
      weft::tuner::Store::open_or_create(folder.path("trials.db")).studies().at(0).trials.size(),
      2);
}

TEST_F(OnlineTuning, ADamagedStoreGivesOnlyAWarning) {
  const Finished finished =
      run("echo rubbish >trials.db; gpualign -q --learn --db ref.fa 1.fq >out.sam");
  EXPECT_EQ(finished.status, 0);
  EXPECT_THAT(finished.err, ::testing::AllOf(HasSubstr("warning"), HasSubstr("trials.db")));
  EXPECT_EQ(folder.read("trials.db"), "rubbish\n");
}

}  // namespace
}  // namespace gpualign::testing
