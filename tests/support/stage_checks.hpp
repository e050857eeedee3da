// Compares the stages of stages.hpp with plain loops, on whichever device the settings name.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <any>
#include <string>
#include <vector>

#include <weft/pipeline/cpu_executor.hpp>
#include <weft/pipeline/graph.hpp>

#include "support/random.hpp"
#include "support/refuses.hpp"
#include "support/stages.hpp"

namespace weft::testing::stages {

class Checks {
 public:
  /// Every module gets `settings`. `stream` is for the modules on a GPU.
  explicit Checks(Settings settings = {}, std::any stream = {})
      : settings_(std::move(settings)), stream_(std::move(stream)) {
    registry.add("sieve", stage_entry<Sieve>())
        .add("tally", stage_entry<Tally>())
        .add("count_up", stage_entry<CountUp>())
        .add("count_up_as_range", stage_entry<CountUpAsRange>())
        .add("count_up_odd", stage_entry<CountUpOdd>())
        .add("running_sums", stage_entry<RunningSums>())
        .add("visit", stage_entry<Visit>())
        .add("store_list", stage_entry<StoreList>())
        .add("sum_list", stage_entry<SumList>())
        .add("count_siblings", stage_entry<CountSiblings>())
        .add("spread", stage_entry<Spread>())
        .add("drop_thirds", stage_entry<DropThirds>())
        .add("digest", stage_entry<Digest>())
        .add("faulty", stage_entry<Faulty>());
  }

  Registry registry;
  Report report;  ///< of the last run

  void map_writes_each_item_once() {
    std::vector<Item> items = families(1);
    for (std::uint32_t parent = 0; Item& item : items) item.parent = parent++;
    Tables tables{.totals = std::vector<std::uint32_t>(items.size(), 7)};
    const std::vector<Item> got = run(alone("tally"), items, &tables);
    for (Item& item : items) item.value += 7;
    EXPECT_TRUE(got == items);
    EXPECT_TRUE(std::ranges::equal(tables.totals, items, {}, {}, &Item::value));
  }

  void expand_keeps_the_order(const std::string& kernel, std::uint32_t largest = 300) {
    std::vector<Item> items = families(2);
    items[items.size() / 2].value = largest;
    std::vector<Item> expected;
    for (const Item& item : items) {
      if (kernel == "count_up_odd" && item.value % 2 == 0) continue;
      for (std::uint32_t i = 0; i < item.value; ++i) {
        expected.push_back({item.parent, item.ordinal, i});
      }
    }
    EXPECT_TRUE(run(alone(kernel), {{0, 0, 0}}).empty()) << kernel;
    EXPECT_TRUE(run(alone(kernel), items) == expected) << kernel;
  }

  /// If `merged`, the elements take two ways through a sieve, and so arrive out of order.
  void per_parent_sees_whole_families(bool merged, const std::string& setting = "binning=none") {
    const std::vector<Item> items = families(3);
    Tables tables;
    for (std::uint32_t parent = 0; parent <= items.back().parent; ++parent) {
      tables.weights.push_back(parent % 7 + 1);
      tables.totals.push_back(parent);
    }
    std::vector<std::uint32_t> totals = tables.totals;
    std::vector<Item> expected;
    for (const auto& [parent, ordinal, value] : items) {
      if (merged && value % 5 == 0) continue;
      totals[parent] += value * tables.weights[parent];
      const std::uint32_t sum = totals[parent] - parent;
      if (sum % 3 != 0) expected.push_back({parent, ordinal, sum});
    }
    std::ranges::sort(expected, [](const Item& a, const Item& b) {
      return a.parent != b.parent ? a.parent < b.parent : a.ordinal > b.ordinal;
    });

    Design design = alone("running_sums");
    design.set("m." + setting);
    if (merged) {
      design.modules.push_back({"sieve", "sieve", settings_});
      design.links.clear();
      design.chain({"input", "sieve.even", "m", "output"}).chain({"sieve.odd", "m"});
    }
    for (Link& link : design.links) link.capacity = 50;
    EXPECT_TRUE(run(design, items, &tables) == expected) << merged << setting;
    EXPECT_EQ(tables.totals, totals);
  }

  void an_array_stage_sees_whole_families() {
    const std::vector<Item> items = families(6);
    std::vector<Item> expected = items;
    for (Item& item : expected)
      item.value =
          static_cast<std::uint32_t>(std::ranges::count(items, item.parent, &Item::parent));
    EXPECT_TRUE(run(alone("count_siblings").set("m.link.capacity=7"), items) == expected);
  }

  /// Bit i of `on_cpu` puts module i on the CPU, whatever the settings are.
  void columns_reach_their_readers(unsigned on_cpu = 0) {
    Design design{.name = "d"};
    for (const char* kernel : {"visit", "store_list", "store_list", "sum_list"}) {
      const std::size_t i = design.modules.size();
      design.modules.push_back(
          {fmt::format("m{}", i), kernel, (on_cpu >> i & 1) != 0 ? Settings{} : settings_});
    }
    design.chain({"input", "m0", "m1", "m2", "m3", "output"});
    for (Link& link : design.links) link.capacity = 7;
    Graph<Item, Item> graph(design, registry, {}, stream_);
    for (const std::uint64_t seed : {4, 5}) {
      const std::vector<Item> items = families(seed);
      const std::span<Item> got = graph.run(items);
      const HostMemory<Uses<Reads<Lists>, Reads<Visits>>> left(graph.columns());
      ASSERT_EQ(got.size(), items.size());
      std::vector<std::uint32_t> visits(items.back().parent + 1);
      std::fill_n(visits.begin(), Visit::kParents, 1);
      for (std::size_t i = 0; i < items.size(); ++i) {
        visits[items[i].parent] = 1;
        // The second list holds the index of the first, which holds the value.
        ASSERT_EQ(got[i].value % StoreList::kLength, 1) << on_cpu;
        const std::span list =
            left.column(Lists{}).at(got[i].value / StoreList::kLength, StoreList::kLength);
        ASSERT_EQ(std::ranges::count(list, items[i].value), list.size()) << on_cpu;
      }
      EXPECT_TRUE(std::ranges::equal(left.column(Visits{}), visits)) << on_cpu;
    }
    report = graph.report();
  }

  void faults_are_errors() {
    const std::vector<Item> good{{0, 0, 3}, {0, 1, 4}};
    EXPECT_TRUE(run(alone("faulty"), good) == good);
    EXPECT_TRUE(refuses([&] { run(alone("faulty"), {{0, 0, 3}, {0, 1, 1}}); }, Faulty::kFailure));
    EXPECT_TRUE(refuses([&] { run(alone("faulty"), {{0, 0, 3}, {0, 1, 2}}); },
                        "Faulty emitted more items than it may"));
    Tables tables{{1, 1, 1}, {0, 0, 0}};
    const std::vector<Item> late{{0, 0, 1}, {2, 0, 1}, {1, 0, 1}};
    EXPECT_TRUE(refuses([&] { run(alone("running_sums"), late, &tables); },
                        "parent 1 arrived after parent 2"));
    EXPECT_TRUE(refuses([&] { run(alone("tally"), late); }, "but none was given"));
  }

  Design alone(const std::string& kernel) const {
    Design design{.name = "d", .modules = {{"m", kernel, settings_}}};
    return design.chain({"input", "m", "output"});
  }

  std::vector<Item> run(const Design& design, const std::vector<Item>& items,
                        const std::any& context = {}) {
    Graph<Item, Item> graph(design, registry, context, stream_);
    EXPECT_TRUE(graph.run({}).empty());
    const std::span<Item> outputs = graph.run(items);
    report = graph.report();
    return {outputs.begin(), outputs.end()};
  }

 private:
  /// Families in order. Some parents have no elements, and a few have many.
  static std::vector<Item> families(std::uint64_t seed) {
    Random random(seed);
    std::vector<Item> items;
    for (std::uint32_t parent = 0; parent < 150; ++parent) {
      const std::uint32_t size = random.between(0, random.chance(0.05) ? 120 : 4);
      for (std::uint32_t ordinal = 0; ordinal < size; ++ordinal) {
        items.push_back({parent, ordinal, static_cast<std::uint32_t>(random.between(0, 9))});
      }
    }
    return items;
  }

  Settings settings_;
  std::any stream_;
};

}  // namespace weft::testing::stages
