// Design files that hold the graphs of Weft 0.1.0, against built-in designs that have changed
// since.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include <weft/core/text.hpp>
#include <weft_designs/language/outline.hpp>
#include <weft_designs/load.hpp>

#include "align/mapping/kernels.hpp"
#include "align/search/kernels.hpp"
#include "align/trial.hpp"
#include "support/refuses.hpp"

namespace gpualign::testing {
namespace {

using weft::designs::Space;

constexpr const char* kTunedByTheFirstRelease =
    WEFT_SOURCE_DIR "/tests/released/0.1.0/tuned_map_reads.design";

/// A line for each module and each link, with `outer_inner` for the module `outer.inner`.
std::set<std::string> graph_lines(const Space& space) {
  const weft::Design design = space.design();
  std::set<std::string> lines;
  for (const auto& module : design.modules) {
    lines.insert(weft::replaced(module.name + " = " + module.kernel, ".", "_"));
  }
  for (const weft::Link& link : design.links) {
    lines.insert(weft::replaced(link.from + ' ' + link.channel + " -> " + link.to, ".", "_"));
  }
  return lines;
}

class Migration : public ::testing::Test {
 protected:
  weft::testing::Scratch folder;
  weft::Registry kernels;
  weft::designs::Sources sources;
  std::string changed_text;
  const std::string tuned = weft::contents_of(kTunedByTheFirstRelease);

  Migration() {
    for (const bool exhaustive : {false, true}) add_aligner_kernels(kernels, exhaustive);
    search::add_kernels(kernels);
  }

  Space load(const std::string& text) const {
    return weft::designs::load(folder.write("old.design", text), kernels, sources);
  }

  Space built_in(const std::string& name) const {
    return weft::designs::load("built-in:" + name + ".design", kernels, sources);
  }

  /// Gives a built-in design one more module, before its output.
  void change_built_in(const std::string& name) {
    const std::string type = built_in(name).outline().outputs.front().type;
    kernels.add(name + "_pass", {.input_type = type, .channels = {{"out", type}}});
    sources = {};
    auto& file =
        *std::ranges::find(sources.built_in, name + ".design", &weft::designs::BuiltIn::name);
    changed_text = weft::replaced(std::string(file.text), "-> output",
                                  "-> added -> output module added = " + name + "_pass");
    file.text = changed_text;
  }
};

TEST_F(Migration, ATunedFileHasTheGraphAndTheRecordsOfTodaysBuiltInDesign) {
  EXPECT_EQ(graph_lines(load(tuned)), graph_lines(built_in("map_reads")));
  Trial trial = awkward_trial(14, 300);
  const std::string expected = trial.sam();
  trial.design_file = kTunedByTheFirstRelease;
  EXPECT_EQ(trial.sam(), expected);
}

TEST_F(Migration, KeepsTheFilesSettingsAndTakesItsModuleNamesInNewOnes) {
  change_built_in("map_reads");
  const Space space = load(weft::replaced(weft::replaced(tuned, "prefetch = 32", "prefetch = 7"),
                                          "capacity = 8192", "capacity = 99"));
  EXPECT_EQ(space.design(),
            built_in("map_reads")
                .design({"seed.prefetch=7 reseed.prefetch=7 long.fill.link.capacity=99 "
                         "long.fill.link=queue"}));
  EXPECT_EQ(space.design({"long_fill.binning=none"}), space.design({"long.fill.binning=none"}));
  EXPECT_NE(space.design({"long_fill.binning=none"}), space.design());
}

TEST_F(Migration, DoesNotDependOnNamesOrOnTheOrderOfLines) {
  change_built_in("top_hits");
  const Space space = load(R"(design mine {  # in another order
    d -> output  c -> d  input -> a -> b -> c
    module d = align_targets { variant = per_lane | per_vector }
    module c = keep_top  module a = each_target
    module b = score_targets { variant = per_lane, binning = none | exact, compaction = none }
    require b.binning == exact if d.variant == per_lane })");
  EXPECT_EQ(space.name(), "mine");
  EXPECT_EQ(graph_lines(space), graph_lines(built_in("top_hits")));
  EXPECT_TRUE(weft::testing::refuses(
      [&] { space.design({"score.binning=none trace.variant=per_lane"}); }, "nothing satisfies"));
  EXPECT_NO_THROW(space.design({"score.binning=none trace.variant=per_vector"}));
}

TEST_F(Migration, SeesAGraphThatIsMadeOfSeveralDesignsOrIsUsedAsAModule) {
  change_built_in("top_hits");
  const std::string halves = R"(
    design rest { module keep = keep_top  module trace = align_targets  input -> keep -> trace -> output }
    design old {
      module probe = each_target  module score = score_targets  module rest = rest
      input -> probe -> score -> rest -> output
    })";
  EXPECT_EQ(graph_lines(load(halves)), graph_lines(built_in("top_hits")));
  const Space outer = load(halves + R"(
    design outer { module m = old { rest.trace.variant = per_lane }  input -> m -> output })");
  EXPECT_THAT(graph_lines(outer), ::testing::Contains("m_added = top_hits_pass"));
  EXPECT_THAT(outer.settings_at(outer.default_point()),
              ::testing::HasSubstr("m.trace.variant=per_lane"));
}

TEST_F(Migration, KnowsTheOtherDesignsThatWereReleased) {
  change_built_in("search");
  EXPECT_EQ(graph_lines(load(R"(design search {
    module tile = tile_reference  module scan = score_window  module best = best_window
    module trace = align_window  module flank = flank_alignment  module rescan = score_window
    module rate = rate_best
    input -> tile  tile -> scan  scan -> best  best.best -> trace  trace -> flank
    best.scores -> flank  flank.flanks -> rescan  rescan -> rate  flank.placed -> rate
    rate -> output })")),
            graph_lines(built_in("search")));
  change_built_in("seed_filter");
  EXPECT_EQ(graph_lines(load(R"(design seed_filter {
    module match = seed_lookup  module enumerate = enumerate_hits
    module glance = short_extension  module extend = ungapped_check
    input -> match -> enumerate -> glance -> extend -> output })")),
            graph_lines(built_in("seed_filter")));
}

TEST_F(Migration, TakesAFileWhoseKernelsHaveGainedChannels) {
  const weft::Registry released = std::exchange(kernels, {});
  for (const std::string& name : released.names()) {
    weft::KernelEntry entry = released.at(name);
    if (name == "align_targets") entry.channels.push_back({"more", entry.channels.front().type});
    kernels.add(name, entry);
  }
  const std::string head = R"(design top_hits {
    module probe = each_target  module score = score_targets
    module keep = keep_top  module trace = align_targets  input -> probe -> score -> keep -> trace)";
  changed_text = head + " trace.out -> output  trace.more -> output }";
  sources.built_in = {{"top_hits.design", changed_text}};
  EXPECT_EQ(graph_lines(load(head + " -> output }")), graph_lines(built_in("top_hits")));
}

TEST_F(Migration, LeavesOtherGraphsAsTheyAreWritten) {
  change_built_in("seed_filter");
  const Space space = load(R"(design seed_filter {
    module match = seed_lookup  module enumerate = enumerate_hits  module extend = ungapped_check
    input -> match -> enumerate -> extend -> output })");
  EXPECT_EQ(space.design().modules.size(), 3);

  change_built_in("map_reads");
  const Space other = load(weft::replaced(tuned, "= sparse_seeds", "= dense_seeds"));
  EXPECT_EQ(other.design().modules.size(), 21);
  EXPECT_THAT(graph_lines(other), ::testing::Contains("sample = dense_seeds"));
}

}  // namespace
}  // namespace gpualign::testing
