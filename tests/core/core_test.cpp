#include <gtest/gtest.h>

#include <weft/core/design.hpp>
#include <weft/core/ragged.hpp>
#include <weft/core/registry.hpp>

#include "support/refuses.hpp"

namespace weft {
namespace {

using testing::refuses;

std::string_view text(std::span<const char> item) { return {item.data(), item.size()}; }

TEST(Ragged, KeepsItemsOfAnyLengthEndToEnd) {
  Ragged<char> words;
  for (const std::string_view word : {"", "warp", "", "and weft"}) words.push_back(word);
  words[1][0] = 'h';
  const RaggedView<const char> view = std::as_const(words).view();
  ASSERT_EQ(view.size(), 4);
  EXPECT_EQ(text(view[0]), "");
  EXPECT_EQ(text(view[1]), "harp");
  EXPECT_EQ(text(view[3]), "and weft");
  EXPECT_EQ(view[3].data(), view[1].data() + 4);
}

TEST(Ragged, KeepsItsMemoryWhenCleared) {
  Ragged<char> words;
  const char* memory = words.add(1000).data();
  words.clear();
  EXPECT_EQ(words.size(), 0);
  words.add(400);
  EXPECT_EQ(words.add(600).data(), memory + 400);
}

TEST(RaggedView, WithoutOffsetsIsEmpty) {
  EXPECT_EQ(RaggedView<int>().size(), 0);
  EXPECT_EQ(RaggedView<int>({}, {}).size(), 0);
}

TEST(RaggedView, RefusesOffsetsThatFallOrOverrun) {
  std::vector<int> values(5);
  const auto view = [&](const std::vector<std::size_t>& offsets) {
    return [&values, offsets] { RaggedView<int>(values, offsets); };
  };
  EXPECT_TRUE(refuses(view({0, 3, 2, 5}), "offset 2 is 2"));
  EXPECT_TRUE(refuses(view({0, 6}), "end at 6, but there are 5"));
}

TEST(Counters, OccupancyIsTheShareOfUsefulStepsOrZero) {
  Counters counters;
  EXPECT_EQ(counters.occupancy(), 0);
  counters += {1, 1, 8};
  counters += {2, 3, 8};
  EXPECT_EQ(counters.items, 3);
  EXPECT_EQ(counters.occupancy(), 0.25);
}

/// Declared downstream first.
Design fork_and_merge() {
  Design design{"demo", {{"last", "print"}, {"middle", "step"}, {"first", "fork"}}};
  return design.chain({"input", "first.left", "middle", "last", "output"})
      .chain({"first.right", "last"});
}

TEST(Design, AChainLinksEachStopToTheNext) {
  const std::vector<Link> expected{{"input", "out", "first"},
                                   {"first", "left", "middle"},
                                   {"middle", "out", "last"},
                                   {"last", "out", "output"},
                                   {"first", "right", "last"}};
  EXPECT_EQ(fork_and_merge().links, expected);
}

TEST(Design, ChoosingAnotherAlternateForgetsTheParametersOfTheOldOne) {
  Design design = fork_and_merge();
  design.set("last.binning.ratio=2").set("last.binning=geometric").set("last.binning=geometric");
  EXPECT_EQ(design.modules[0].settings,
            (Settings{{"binning", "geometric"}, {"binning.ratio", "2"}}));
  design.set("last.binning=exact");
  EXPECT_EQ(design.modules[0].settings, (Settings{{"binning", "exact"}}));
}

TEST(Design, LinkSettingsApplyToEveryLinkIntoTheModule) {
  Design design = fork_and_merge();
  design.set("last.link.capacity=7").set("middle.link=fused");
  for (const Link& link : design.links) {
    EXPECT_EQ(link.capacity, link.to == "last" ? 7 : Link{}.capacity);
    EXPECT_EQ(link.fused, link.to == "middle");
  }
}

TEST(Design, RefusesAMalformedSetting) {
  const auto set = [](const char* setting) { return [=] { fork_and_merge().set(setting); }; };
  for (const char* setting : {"", "last", "last=1", "last.binning", "last.binning="}) {
    EXPECT_TRUE(refuses(set(setting), "MODULE.PARAMETER=VALUE")) << setting;
  }
  EXPECT_TRUE(refuses(set("lost.binning=none"), "it has last, middle, first"));
  EXPECT_TRUE(refuses(set("last.link=glued"), "it can be queue, fused"));
  EXPECT_TRUE(refuses(set("last.link.capacity=0"), "from 1 to"));
}

Registry small_registry() {
  Registry registry;
  return registry.add("fork", {"int", {{"left", "int"}, {"right", "int"}}})
      .add("step", {"int", {{"out", "int"}}})
      .add("print", {"int", {{"out", "text"}}});
}

TEST(Registry, OrdersModulesUpstreamFirst) {
  const Design design = fork_and_merge();
  const std::vector expected{&design.modules[2], &design.modules[1], &design.modules[0]};
  EXPECT_EQ(small_registry().check(design, "int", "text"), expected);
}

TEST(Registry, RefusesASecondKernelOfOneName) {
  EXPECT_TRUE(refuses([] { small_registry().add("step", {}); }, "already a kernel named 'step'"));
}

TEST(Registry, NamesTheFaultInADesign) {
  const std::vector<std::pair<void (*)(Design&), std::string_view>> faults{
      {[](Design& d) { d.modules[1].kernel = "stop"; }, "there are fork, print, step"},
      {[](Design& d) { d.modules[1].name = "last"; }, "'last' is taken"},
      {[](Design& d) { d.modules[1].name = "input"; }, "'input' is taken"},
      {[](Design& d) { d.links[1].from = "lost"; }, "no module 'lost'"},
      {[](Design& d) { d.links[1].to = "lost"; }, "no module 'lost'"},
      {[](Design& d) { d.links[1].to = "input"; }, "no link can enter the input"},
      {[](Design& d) { d.links[1].capacity = 0; }, "holds no item"},
      {[](Design& d) { d.links[1].channel = "up"; }, "first has no channel 'up'"},
      {[](Design& d) { d.links[4].to = "output"; }, "output takes text, but first.right emits int"},
      {[](Design& d) { d.links.pop_back(); }, "first.right is dangling"},
      {[](Design& d) { d.chain({"first.left", "last"}); }, "first.left is already linked"},
      {[](Design& d) { d.links[1].to = "last"; }, "nothing is linked into middle"},
      {[](Design& d) { d.links[2].to = "first"; }, "cycle"}};
  const Registry registry = small_registry();
  for (const auto& fault : faults) {
    Design design = fork_and_merge();
    fault.first(design);
    EXPECT_TRUE(refuses([&] { registry.check(design, "int", "text"); }, fault.second));
  }
}

struct ColumnRules : ::testing::Test {
  using enum ColumnUse::Access;

  Design design = fork_and_merge();

  void check(std::vector<ColumnUse> first, std::vector<ColumnUse> middle,
             std::vector<ColumnUse> last) const {
    Registry registry;
    const auto add = [&](const std::string& kernel, std::vector<ColumnUse>& columns) {
      KernelEntry entry = small_registry().at(kernel);
      entry.columns = std::move(columns);
      registry.add(kernel, std::move(entry));
    };
    add("fork", first);
    add("step", middle);
    add("print", last);
    registry.check(design, "int", "text");
  }

  static ColumnUse lists(ColumnUse::Access access) { return {"lists", "int", true, access}; }
};

TEST_F(ColumnRules, AReadNeedsAWriterUpstream) {
  EXPECT_NO_THROW(check({}, {lists(writes)}, {lists(reads)}));
  EXPECT_NO_THROW(check({lists(reads_if_written)}, {}, {lists(writes)}));
  const std::string_view message =
      "middle reads the arena 'lists', but no module upstream of it writes that";
  EXPECT_TRUE(refuses([&] { check({}, {lists(reads)}, {lists(writes)}); }, message));
  EXPECT_TRUE(refuses([&] { check({lists(reads_if_written)}, {lists(reads)}, {}); }, message));
  EXPECT_TRUE(
      refuses([&] { check({{"sums", "int", true, writes}}, {lists(reads)}, {}); }, message));
  EXPECT_TRUE(refuses([&] { check({}, {lists(writes), lists(reads)}, {}); }, message));
}

TEST_F(ColumnRules, AWriterMayBeUpstreamThroughAFeedbackLink) {
  design.links.erase(design.links.begin() + 2);
  design.feed_back("middle", "first");
  EXPECT_NO_THROW(check({lists(reads)}, {lists(writes)}, {lists(reads)}));
  EXPECT_TRUE(refuses([&] { check({lists(reads)}, {}, {lists(writes)}); }, "first reads"));
}

TEST_F(ColumnRules, AllUsesOfANameAgreeOnItsType) {
  EXPECT_TRUE(
      refuses([&] { check({{"lists", "char", true, writes}}, {}, {lists(reads)}); },
              "first uses 'lists' as an arena of char, but last uses it as an arena of int"));
  EXPECT_TRUE(refuses([&] { check({{"lists", "int", false, writes}}, {lists(writes)}, {}); },
                      "as a column of int, but middle uses it as an arena of int"));
}

}  // namespace
}  // namespace weft
