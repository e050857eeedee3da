#include <gtest/gtest.h>

#include <array>
#include <deque>
#include <numeric>
#include <set>

#include <weft/strategies/schedule.hpp>

#include "support/random.hpp"

namespace weft {
namespace {

using Items = std::vector<ItemIndex>;
using testing::Random;

/// Sizes of every magnitude, with many repeats.
std::vector<Shape> random_shapes() {
  Random random(1);
  const auto size = [&] { return std::uint32_t(random.between(1, 7)) << random.between(0, 29); };
  std::vector<Shape> shapes(3000);
  for (Shape& shape : shapes) shape = {size(), random.chance(0.7) ? 3 : size()};
  return shapes;
}

std::vector<Items> split(const binning::Bins& bins) {
  std::vector<Items> result;
  std::size_t begin = 0;
  for (const std::size_t end : bins.ends) {
    result.emplace_back(bins.order.data() + begin, bins.order.data() + end);
    begin = end;
  }
  return result;
}

TEST(Binning, NoneLeavesTheItemsAsTheyCame) {
  const std::vector<Shape> shapes{{1, 1}, {9, 9}, {4, 4}};
  EXPECT_EQ(split(bins_of(binning::None{}, shapes)), (std::vector<Items>{{0, 1, 2}}));
}

TEST(Binning, SortedIsOneStableBinFromWidestAndLongestDown) {
  const std::vector<Shape> shapes = random_shapes();
  Items expected(shapes.size());
  std::iota(expected.begin(), expected.end(), 0);
  std::ranges::sort(expected, [&](ItemIndex a, ItemIndex b) {
    return std::tie(shapes[b].width, shapes[b].length, a) <
           std::tie(shapes[a].width, shapes[a].length, b);
  });
  EXPECT_EQ(split(bins_of(binning::Sorted{}, shapes)), std::vector<Items>{expected});
}

TEST(Binning, ExactMakesOneBinForEachShape) {
  const std::vector<Shape> shapes{{2, 3}, {3, 2}, {2, 3}, {0, 0}, {4, 2}, {3, 2}};
  EXPECT_EQ(split(bins_of(binning::Exact{}, shapes)),
            (std::vector<Items>{{0, 2}, {4}, {1, 5}, {3}}));
}

TEST(Binning, GeometricBoundsThePaddingAndKeepsTheOrderWithinABin) {
  const std::vector<Shape> shapes = random_shapes();
  std::size_t bins_before = shapes.size();
  for (const double ratio : {1.01, 1.5, 2.0, 16.0}) {
    const std::vector<Items> bins = split(bins_of(binning::Geometric{ratio}, shapes));
    EXPECT_LT(bins.size(), std::exchange(bins_before, bins.size()));
    for (const Items& bin : bins) {
      ASSERT_TRUE(std::ranges::is_sorted(bin));
      for (const auto side : {&Shape::length, &Shape::width}) {
        std::set<double> sizes;
        for (const ItemIndex item : bin) sizes.insert(shapes[item].*side);
        ASSERT_LE(*sizes.rbegin(), *sizes.begin() * ratio);
      }
    }
  }
}

TEST(Binning, WindowedLetsAFullVectorLeaveAtOnceAndSortsTheRest) {
  const std::vector<Shape> shapes{{2}, {3}, {5}, {3}, {2}, {2}, {7}, {3}};
  EXPECT_EQ(binning::Windowed{}.order(shapes, 10, 8, 2), (Items{11, 13, 10, 14, 16, 12, 17, 15}));
}

TEST(Binning, WindowedKeepsEachItemOnceAndHoldsNoMoreThanItsWindow) {
  constexpr std::size_t kStepBytes = 16;
  for (const int longest : {5, 60, 2000}) {
    Random random(longest);
    std::vector<Shape> shapes(3000);
    for (Shape& shape : shapes) shape.length = random.between(0, longest);
    const Items items = binning::one_bin(shapes.size()).order;
    const binning::Windowed strategy{.kilobytes = 100};
    const Items order = strategy.order(shapes, 0, kStepBytes, 8);
    ASSERT_EQ(std::set(order.begin(), order.end()), std::set(items.begin(), items.end()));
    ASSERT_EQ(order.size(), items.size());
    std::size_t held = 0;
    for (ItemIndex entered = 0; const ItemIndex item : order) {
      for (; entered <= item; ++entered) held += (shapes[entered].length + 1) * kStepBytes;
      ASSERT_LE(held, strategy.kilobytes * 1024 + (longest + 1) * kStepBytes);
      held -= (shapes[item].length + 1) * kStepBytes;
    }
  }
}

using balancing::Cuts;

Cuts cut(const Balancing& balancing, const std::vector<std::uint64_t>& costs, std::size_t workers,
         std::uint64_t grain = 1) {
  std::vector<std::uint64_t> before(costs.size() + 1);
  std::partial_sum(costs.begin(), costs.end(), before.begin() + 1);
  return std::visit(
      [&](const auto& strategy) { return cuts_of(strategy, {before, workers, grain}); }, balancing);
}

TEST(Balancing, StaticGivesEachWorkerAsManyItems) {
  EXPECT_EQ(cut(balancing::Static{}, {90, 1, 1, 1, 1, 1, 1}, 3), (Cuts{{0}, {2}, {4}, {7}}));
}

TEST(Balancing, EqualCostSharesDifferFromTheMeanByLessThanOneItem) {
  Random random(2);
  std::vector<std::uint64_t> costs(1000);
  for (std::size_t i = 0; i < costs.size(); ++i) costs[i] = random.between(0, i < 100 ? 500 : 5);
  const Cuts cuts = cut(balancing::EqualCost{}, costs, 7);
  ASSERT_EQ(cuts.size(), 8);
  const double mean = std::accumulate(costs.begin(), costs.end(), 0.0) / 7;
  for (std::size_t share = 0; share < 7; ++share) {
    const std::uint64_t* first = costs.data();
    EXPECT_NEAR(
        std::accumulate(first + cuts[share].position, first + cuts[share + 1].position, 0.0), mean,
        500);
    EXPECT_EQ(cuts[share].cost_within, 0);
  }
}

TEST(Balancing, StealingMakesSpareSharesUnlessNobodyCouldSteal) {
  const std::vector<std::uint64_t> costs(12, 5);
  EXPECT_EQ(cut(balancing::Stealing{3}, costs, 2), (Cuts{{0}, {2}, {4}, {6}, {8}, {10}, {12}}));
  EXPECT_EQ(cut(balancing::Stealing{3}, costs, 1), (Cuts{{0}, {12}}));
}

TEST(Balancing, MergePathCutsInsideAHugeItem) {
  EXPECT_EQ(cut(balancing::MergePath{}, {9, 279, 9}, 3), (Cuts{{0}, {1, 90}, {1, 190}, {3}}));
}

TEST(Balancing, MergePathCountsItemsOfNoCost) {
  std::vector<std::uint64_t> costs(101);
  costs.front() = 9;
  EXPECT_EQ(cut(balancing::MergePath{}, costs, 2), (Cuts{{0}, {46}, {101}}));
}

TEST(Balancing, NoAlternateMakesMoreSharesThanThereAreGrains) {
  const std::vector<std::uint64_t> costs(100, 1);
  for (const Balancing& balancing : alternates<Balancing>()) {
    EXPECT_EQ(cut(balancing, costs, 8, 34), (Cuts{{0}, {50}, {100}})) << name_of(balancing);
    EXPECT_EQ(cut(balancing, costs, 8, 101), (Cuts{{0}, {100}})) << name_of(balancing);
    EXPECT_EQ(cut(balancing, {}, 8), (Cuts{{0}, {0}})) << name_of(balancing);
  }
}

TEST(Balancing, CostsNearTheLimitOf64BitsDoNotOverflow) {
  const std::vector<std::uint64_t> costs(4, std::uint64_t{1} << 61);
  for (const Balancing& balancing : {Balancing(balancing::EqualCost{}), {balancing::MergePath{}}}) {
    EXPECT_EQ(cut(balancing, costs, 4), (Cuts{{0}, {1}, {2}, {3}, {4}})) << name_of(balancing);
  }
}

/// Four lanes that draw each step: an item's letter in its lane, or a dot where none runs.
class Recorder {
 public:
  static constexpr std::size_t kLanes = 4;

  explicit Recorder(const std::vector<int>& lengths) {
    char letter = 'a';
    for (const int length : lengths) waiting_.push_back({letter++, length});
  }

  bool waiting() const { return !waiting_.empty(); }

  LaneMask fill(LaneMask free) {
    LaneMask filled = 0;
    for_each_lane(free, [&](std::size_t lane) {
      if (!waiting()) return;
      lanes_[lane] = waiting_.front();
      waiting_.pop_front();
      filled |= LaneMask{1} << lane;
    });
    return filled;
  }

  LaneMask step(LaneMask live) {
    std::string row(kLanes, '.');
    LaneMask finished = 0;
    for_each_lane(live, [&](std::size_t lane) {
      row[lane] = lanes_[lane].letter;
      if (--lanes_[lane].steps_left == 0) finished |= LaneMask{1} << lane;
    });
    picture += picture.empty() ? row : ' ' + row;
    return finished;
  }

  std::string picture;

 protected:
  struct Item {
    char letter;
    int steps_left;
  };

  std::deque<Item> waiting_;
  std::array<Item, kLanes> lanes_{};
};

struct MovableRecorder : Recorder {
  using Recorder::Recorder;

  void park(LaneMask lanes) {
    for_each_lane(lanes, [&](std::size_t lane) { waiting_.push_back(lanes_[lane]); });
  }
};

template <class Set>
std::string picture_of(const auto& compaction) {
  Set set({1, 5, 1, 2, 2, 1, 1, 1});
  compaction(set);
  return set.picture;
}

TEST(Compaction, NoneLetsFinishedLanesIdle) {
  EXPECT_EQ(picture_of<Recorder>(compaction::None{}), "abcd .b.d .b.. .b.. .b.. efgh e...");
}

TEST(Compaction, RefillReplacesFinishedLanesWhileTheOthersRunOn) {
  EXPECT_EQ(picture_of<Recorder>(compaction::Refill{}), "abcd ebfd ebgh .b.. .b..");
}

TEST(Compaction, RepackMovesSurvivorsOutBelowItsThreshold) {
  EXPECT_EQ(picture_of<MovableRecorder>(compaction::Repack{0.5}), "abcd .b.d efgh be.. b... b...");
}

TEST(Compaction, RepackFillsAroundSurvivorsThatCannotMove) {
  EXPECT_EQ(picture_of<Recorder>(compaction::Repack{0.5}), "abcd .b.d ebfg eb.. hb..");
}

}  // namespace
}  // namespace weft
