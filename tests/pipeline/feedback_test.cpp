#include <weft/pipeline/graph.hpp>

#include <gtest/gtest.h>

#include <weft/kernels/map_reduce/chain.hpp>
#include <weft/kernels/stock.hpp>
#include <weft/pipeline/aggregate.hpp>

#include "support/random.hpp"
#include "support/refuses.hpp"

namespace weft::testing {
namespace {

/// A node of a binary tree. The root's ordinal is 1, and the children of n are 2n and 2n + 1.
struct TreeNode {
  std::uint32_t parent;
  std::uint32_t ordinal;
  std::uint32_t levels_below;

  bool operator==(const TreeNode&) const = default;
};

using TreeNodes = std::vector<TreeNode>;

/// Emits each node on `seen`, and its children on `more`.
struct Branch : Stage<TreeNode, Channel<TreeNode, "more">, Channel<TreeNode, "seen">> {
  void fire(std::span<TreeNode> nodes) override {
    for (const TreeNode& node : nodes) {
      emit<"seen">(node);
      if (node.levels_below == 0) continue;
      for (const std::uint32_t side : {0, 1}) {
        emit<"more">(TreeNode{node.parent, 2 * node.ordinal + side, node.levels_below - 1});
      }
    }
  }
};

struct LeftOrRight : Stage<TreeNode, Channel<TreeNode, "left">, Channel<TreeNode, "right">> {
  void fire(std::span<TreeNode> nodes) override {
    for (const TreeNode& node : nodes) {
      node.ordinal % 2 == 0 ? emit<"left">(node) : emit<"right">(node);
    }
  }
};

using Gatherings = std::vector<std::pair<std::uint32_t, std::size_t>>;

/// Passes its elements on, and notes the parent and the size of each family.
struct Regroup : Aggregate<TreeNode, Channel<TreeNode>> {
  explicit Regroup(Gatherings& given) : gatherings(given) {}
  std::uint32_t expected_parents() const override { return 2; }
  void gather(std::uint32_t parent, std::span<TreeNode> nodes) override {
    gatherings.emplace_back(parent, nodes.size());
    for (const TreeNode& node : nodes) emit(node);
  }
  Gatherings& gatherings;
};

const Registry& tree_kernels() {
  static const Registry kernels = Registry()
                                      .add("branch", entry_for<Branch>())
                                      .add("side", entry_for<LeftOrRight>())
                                      .add("regroup", entry_for<Regroup, Gatherings>());
  return kernels;
}

Design self_loop(Feedback limits = {}) {
  Design design{.name = "d", .modules = {{"collect", "regroup"}, {"branch", "branch"}}};
  return design.chain({"input", "branch.seen", "collect", "output"})
      .feed_back("branch.more", "branch", limits);
}

/// Its modules are listed so that the one after the loop is ready before the loop's last ones.
Design loop_with_two_ways_back() {
  Design design = self_loop();
  design.links.pop_back();
  design.modules.insert(design.modules.end(), {{"side", "side"}, {"inner", "regroup"}});
  return design.chain({"branch.more", "side.left", "inner"})
      .feed_back("inner", "branch")
      .feed_back("side.right", "branch");
}

TreeNodes whole_trees(const TreeNodes& roots) {
  TreeNodes nodes;
  for (const TreeNode& root : roots) {
    for (std::uint32_t level = 0; level <= root.levels_below; ++level) {
      for (std::uint32_t ordinal = 1U << level; ordinal < 2U << level; ++ordinal) {
        nodes.push_back({root.parent, ordinal, root.levels_below - level});
      }
    }
  }
  return nodes;
}

TreeNodes run_trees(const Design& design, const TreeNodes& roots, Gatherings& gatherings) {
  Graph<TreeNode, TreeNode> graph(design, tree_kernels(), &gatherings);
  const std::span<TreeNode> nodes = graph.run(roots);
  return {nodes.begin(), nodes.end()};
}

TEST(Feedback, AnAggregateAfterALoopGetsWholeFamiliesUnderAnyLinks) {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    Design design = random.chance(0.5) ? self_loop() : loop_with_two_ways_back();
    for (Link& link : design.links) {
      link.capacity = random.pick(std::vector{1, 2, 3, 16, 1024});
      link.fused = random.chance(0.25);
      if (link.feedback) link.feedback->rounds = 6;
    }
    Gatherings gatherings;
    Graph<TreeNode, TreeNode> graph(design, tree_kernels(), &gatherings);
    for (int batch = 0; batch < 3; ++batch) {
      TreeNodes roots(random.between(0, 6));
      for (std::uint32_t i = 0; i < roots.size(); ++i) {
        roots[i] = {i, 1, static_cast<std::uint32_t>(random.between(0, 6))};
      }
      ASSERT_TRUE(std::ranges::equal(graph.run(roots), whole_trees(roots))) << trial;
    }
  }
}

TEST(Feedback, ARoundEndsBeforeTheNextOneStarts) {
  Design design{.name = "d", .modules = {{"branch", "branch"}}};
  design.chain({"input", "branch.seen", "output"}).feed_back("branch.more", "branch");
  Gatherings unused;
  const TreeNodes nodes =
      run_trees(design.set("branch.link.capacity=1"), {{0, 1, 5}, {1, 1, 5}}, unused);
  EXPECT_EQ(nodes.size(), 2 * 63);
  EXPECT_TRUE(std::ranges::is_sorted(nodes, std::greater{}, &TreeNode::levels_below));
}

TEST(Feedback, AnAggregateInsideALoopGathersEachRoundAndTheChildlessOnce) {
  Design design{.name = "d", .modules = {{"inner", "regroup"}, {"branch", "branch"}}};
  design.chain({"input", "inner", "branch.seen", "output"}).feed_back("branch.more", "inner");
  Gatherings gatherings;
  run_trees(design, {{1, 1, 2}}, gatherings);
  EXPECT_EQ(gatherings, (Gatherings{{0, 0}, {1, 1}, {1, 2}, {1, 4}}));
}

TEST(Feedback, ALoopMayReachItsLimitsButNotExceedThemWhateverTheCapacity) {
  const TreeNodes roots{{0, 1, 5}};
  for (const char* capacity : {"branch.link.capacity=1", "branch.link.capacity=1000"}) {
    Gatherings unused;
    const auto run_with = [&](Feedback limits) {
      return run_trees(self_loop(limits).set(capacity), roots, unused);
    };
    EXPECT_EQ(run_with({.rounds = 5, .items = 32}), whole_trees(roots));
    EXPECT_TRUE(refuses([&] { run_with({.rounds = 4}); },
                        "the loop through branch.more -> branch did not end within 4 rounds"));
    EXPECT_TRUE(refuses([&] { run_with({.items = 31}); }, "has more than 31 items"));
  }
}

TEST(Feedback, ACycleNeedsAFeedbackLinkAndAFeedbackLinkNeedsACycle) {
  const auto check = [](const Design& design) {
    return [=] { Graph<TreeNode, TreeNode>(design, tree_kernels()); };
  };
  Design design = self_loop();
  design.links.back().feedback.reset();
  EXPECT_TRUE(refuses(check(design), "write branch.more -> branch { link = feedback }"));
  design = self_loop();
  design.links[1].feedback.emplace();
  EXPECT_TRUE(refuses(check(design), "no ordinary links lead from collect to branch"));
}

using SortedKeys = std::span<const std::uint32_t>;

/// Emits all the keys, and sends them round again without the first.
struct DropFirst : Stage<SortedKeys, Channel<SortedKeys, "more">, Channel<SortedKeys, "seen">> {
  void fire(std::span<SortedKeys> items) override {
    for (const SortedKeys keys : items) {
      emit<"seen">(keys);
      if (keys.size() > 1) emit<"more">(keys.subspan(1));
    }
  }
};

TEST(Feedback, SpansFromAnEarlierRoundStayValid) {
  Registry kernels;
  add_stock_kernels(kernels);
  kernels.add("drop", entry_for<DropFirst>());
  Design design{.name = "d", .modules = {{"sort", "sort"}, {"drop", "drop"}}};
  design.chain({"input", "sort", "drop.seen", "output"}).feed_back("drop.more", "sort");
  const std::vector<std::uint32_t> keys{3, 1, 2};
  Graph<SortedKeys, SortedKeys> graph(design, kernels);
  std::vector<std::vector<std::uint32_t>> seen;
  for (const SortedKeys item : graph.run(std::vector<SortedKeys>{keys})) {
    seen.emplace_back(item.begin(), item.end());
  }
  EXPECT_EQ(seen, (decltype(seen){{1, 2, 3}, {2, 3}, {3}}));
}

TEST(Feedback, GathersParentsWhoseNumbersAreFarApart) {
  constexpr std::uint32_t kFar = 4'000'000'000;
  Gatherings gatherings;
  Graph<TreeNode, TreeNode> graph(self_loop(), tree_kernels(), &gatherings);
  const std::span<TreeNode> nodes = graph.run(TreeNodes{{kFar, 1, 1}, {1, 1, 0}});
  EXPECT_EQ(TreeNodes(nodes.begin(), nodes.end()),
            (TreeNodes{{1, 1, 0}, {kFar, 1, 1}, {kFar, 2, 0}, {kFar, 3, 0}}));
}

TEST(Feedback, AReductionInALoopLetsItEnd) {
  struct Halve : Stage<int, Channel<int, "more">, Channel<int, "done">> {
    void fire(std::span<int> numbers) override {
      for (const int n : numbers) n > 1 ? emit<"more">(n / 2) : emit<"done">(n);
    }
  };
  Registry kernels;
  kernels.add("halve", entry_for<Halve>()).add("sum", each<int>().reduce(0, std::plus{}).entry());
  Design design{.name = "d", .modules = {{"halve", "halve"}, {"sum", "sum"}}};
  design.chain({"input", "halve.done", "output"})
      .chain({"halve.more", "sum"})
      .feed_back("sum", "halve");
  Graph<int, int> graph(design, kernels);
  const std::span<int> ends = graph.run(std::vector{8, 6});
  EXPECT_EQ(std::vector(ends.begin(), ends.end()), std::vector{1});
}

}  // namespace
}  // namespace weft::testing
