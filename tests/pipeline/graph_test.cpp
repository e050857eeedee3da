#include <weft/kernels/write_once/escape_time.hpp>
#include <weft/pipeline/graph.hpp>

#include <gtest/gtest.h>

#include <numeric>

#include <weft/cpu/execute.hpp>
#include <weft/pipeline/aggregate.hpp>
#include <weft/pipeline/stream.hpp>

#include "support/every_design.hpp"
#include "support/random.hpp"
#include "support/refuses.hpp"

namespace weft::testing {
namespace {

using Numbers = std::vector<std::uint32_t>;
using Sizes = std::vector<std::size_t>;

struct Child {
  std::uint32_t parent;
  std::uint32_t ordinal;

  bool operator==(const Child&) const = default;
};

struct Family {
  std::uint32_t parent;
  Numbers ordinals;

  bool operator==(const Family&) const = default;
};

struct Context {
  std::uint32_t parents = 0;  ///< how many `collect` expects
  std::size_t emitted = 0;    ///< by `spawn`
  std::size_t watched = 0;
  std::size_t max_in_flight = 0;  ///< between `spawn` and `watch`
  Sizes firings;                  ///< of `watch`
  Sizes emitted_at_gather;
};

/// Enumerates a parent into as many children as its `ordinal` says.
struct Spawn : Stage<Child, Channel<Child>> {
  explicit Spawn(Context& given) : context(given) {}
  void fire(std::span<Child> parents) override {
    for (const auto [parent, children] : parents) {
      for (std::uint32_t ordinal = 0; ordinal < children; ++ordinal) {
        context.max_in_flight =
            std::max(context.max_in_flight, ++context.emitted - context.watched);
        emit(Child{parent, ordinal});
      }
    }
  }
  Context& context;
};

struct Watch : Stage<Child, Channel<Child>> {
  explicit Watch(Context& given) : context(given) {}
  void fire(std::span<Child> children) override {
    context.firings.push_back(children.size());
    context.watched += children.size();
    for (const Child& child : children) emit(child);
  }
  Context& context;
};

struct Sieve : Stage<Child, Channel<Child, "even">, Channel<Child, "odd">> {
  void fire(std::span<Child> children) override {
    for (const Child& child : children) {
      child.ordinal % 2 == 0 ? emit<"even">(child) : emit<"odd">(child);
    }
  }
};

/// Replaces a child's ordinal n by the escape time of 1 / n.
struct Iterate : Stage<Child, Channel<Child>> {
  static std::vector<Variant> variants() { return EscapeTime::variants(); }
  explicit Iterate(Schedule given) : schedule(std::move(given)) {}
  void fire(std::span<Child> children) override {
    std::vector<std::complex<float>> points(children.size());
    std::ranges::transform(children, points.begin(),
                           [](Child child) { return 1 / static_cast<float>(child.ordinal); });
    Numbers iterations(points.size());
    count(execute(EscapeTime(points, iterations, 20), schedule));
    for (std::size_t i = 0; i < points.size(); ++i) emit(Child{children[i].parent, iterations[i]});
  }
  Schedule schedule;
};

struct Collect : Aggregate<Child, Channel<Family>> {
  explicit Collect(Context& given) : context(given) {}
  std::uint32_t expected_parents() const override { return context.parents; }
  void gather(std::uint32_t parent, std::span<Child> children) override {
    context.emitted_at_gather.push_back(context.emitted);
    Family family{parent, Numbers(children.size())};
    std::ranges::transform(children, family.ordinals.begin(), &Child::ordinal);
    emit(family);
  }
  Context& context;
};

struct Reader : Sieve {
  explicit Reader(const Context& /*context*/) {}
};

const Registry& registry() {
  static const Registry kernels = Registry()
                                      .add("spawn", entry_for<Spawn, Context>())
                                      .add("watch", entry_for<Watch, Context>())
                                      .add("sieve", entry_for<Sieve>())
                                      .add("reader", entry_for<Reader, const Context>())
                                      .add("iterate", entry_for<Iterate>())
                                      .add("collect", entry_for<Collect, Context>());
  return kernels;
}

/// Chains of modules, each named after its kernel.
Design design_of(const std::vector<std::vector<std::string_view>>& chains) {
  Design design{.name = "test"};
  for (const auto& chain : chains) design.chain(chain);
  for (const Link& link : design.links) {
    const ModuleDesign module{link.to, link.to};
    if (link.to != kOutput && std::ranges::count(design.modules, module) == 0) {
      design.modules.push_back(module);
    }
  }
  return design;
}

Design spawn_and_watch() { return design_of({{"input", "spawn", "watch", "output"}}); }

/// Odd children take the long way round, through a kernel.
Design rare_way_round() {
  return design_of({{"input", "sieve.even", "output"}, {"sieve.odd", "iterate", "output"}});
}

template <class Out = Child>
std::vector<Out> run(const Design& design, Context& context, const std::vector<Child>& batch) {
  Graph<Child, Out> graph(design, registry(), &context);
  const std::span<Out> output = graph.run(batch);
  return {output.begin(), output.end()};
}

std::vector<Child> children_of(const std::vector<Child>& parents) {
  std::vector<Child> children;
  for (const auto [parent, count] : parents) {
    for (std::uint32_t i = 0; i < count; ++i) children.push_back({parent, i});
  }
  return children;
}

TEST(Graph, EachNamedChannelLeadsToItsOwnConsumer) {
  Context context;
  std::vector<Child> output = run(rare_way_round(), context, {{0, 4}, {1, 1}, {2, 6}, {3, 3}});
  std::ranges::sort(output, {}, &Child::parent);
  EXPECT_EQ(output, (std::vector<Child>{{0, 4}, {1, 3}, {2, 6}, {3, 9}}));
}

TEST(Graph, OneItemMayEmitFarMoreThanAQueueHolds) {
  const std::vector<Child> parents{{0, 3}, {1, 100'000}, {2, 0}, {3, 2}};
  for (const std::size_t capacity : {1, 7, 1024}) {
    Context context;
    const Design design = spawn_and_watch().set(fmt::format("watch.link.capacity={}", capacity));
    EXPECT_EQ(run(design, context, parents), children_of(parents));
    EXPECT_EQ(context.max_in_flight, capacity);
  }
}

TEST(Graph, AConsumerFiresOnFullQueuesAndOnceOnWhatIsLeft) {
  Context context;
  const Design design = spawn_and_watch().set("spawn.link.capacity=2").set("watch.link.capacity=8");
  run(design, context, std::vector(9, Child{0, 3}));
  EXPECT_EQ(context.firings, (Sizes{8, 8, 8, 3}));
}

TEST(Graph, AnEmptyBatchFiresNothing) {
  Context context;
  EXPECT_EQ(run(spawn_and_watch(), context, {}).size(), 0);
  EXPECT_EQ(context.firings, Sizes{});
}

TEST(Graph, AFusedLinkHandsOverSmallBlocksWhateverItsCapacity) {
  constexpr std::size_t kBlock = Link::kFusedItems;
  const std::vector<Child> parents{{0, 2 * kBlock}, {1, 0}, {2, 5}};
  Context context;
  const Design design = spawn_and_watch().set("watch.link.capacity=3").set("watch.link=fused");
  EXPECT_EQ(run(design, context, parents), children_of(parents));
  EXPECT_EQ(context.firings, (Sizes{kBlock, kBlock, 5}));
  EXPECT_EQ(context.max_in_flight, kBlock);
}

/// A kernel that notes what `execute` asks of it.
struct CallLog {
  static constexpr std::uint64_t kGrain = 1;
  static std::vector<Variant> variants() { return {{kPerLane}, {kPerVector}}; }

  std::size_t size() const { return items; }
  Shape shape(ItemIndex item) const {
    ++shapes_read;
    return {item};
  }
  void run(ItemList list, const Schedule& schedule, Counters& /*counters*/) const {
    Numbers& seen = schedule.variant == kPerVector ? per_vector : per_lane;
    seen.insert(seen.end(), list.begin(), list.end());
  }

  std::size_t items;
  mutable std::size_t shapes_read = 0;
  mutable Numbers per_lane;
  mutable Numbers per_vector;
};

/// The schedule that a graph gives to the consumer of a fused link.
Schedule fused_schedule(const Settings& settings) {
  Schedule given;
  KernelEntry entry = entry_for<Iterate>();
  entry.variants = CallLog::variants();
  entry.make = [&](const std::any& /*context*/, const Schedule& schedule) {
    return std::make_unique<Iterate>(given = schedule);
  };
  Design design{.name = "test", .modules = {{"m", "log", settings}}};
  design.chain({"input", "m", "output"}).set("m.link=fused");
  const Graph<Child, Child> graph(design, Registry().add("log", entry));
  return given;
}

TEST(Graph, TheConsumerOfAFusedLinkRunsItsItemsInOrderWithNoPlan) {
  const CallLog kernel{2500};
  EXPECT_EQ(with_threads(3, [&] { return execute(kernel, fused_schedule({})); }).items, 2500);
  Numbers expected(2500);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(kernel.per_lane, expected);
  EXPECT_EQ(kernel.shapes_read, 0);
}

TEST(Graph, TheConsumerOfAFusedLinkStillGivesLargeItemsTheirOwnVariant) {
  const CallLog kernel{5};
  execute(kernel, fused_schedule({{"variant.from_3", "per_vector"}}));
  EXPECT_EQ(kernel.per_lane, (Numbers{0, 1, 2}));
  EXPECT_EQ(kernel.per_vector, (Numbers{3, 4}));
}

TEST(Graph, TheConsumerOfAFusedLinkIsNeitherBinnedNorBalanced) {
  for (const char* setting :
       {"iterate.binning=sorted", "iterate.balancing=static", "iterate.grain=8"}) {
    const Design design = rare_way_round().set("iterate.link=fused").set(setting);
    EXPECT_TRUE(refuses([&] { Graph<Child, Child>(design, registry()); },
                        "iterate: the module is the consumer of a fused link"));
  }
}

struct UnsizedIterate : Iterate {
  using Iterate::Iterate;
  static constexpr bool kSizesKnown = SizedKernel<EscapeTime>;
};

TEST(Graph, AModuleMaySayThatItsItemsSizesAreUnknown) {
  EXPECT_TRUE(entry_for<Iterate>().sizes_known);
  EXPECT_FALSE(entry_for<UnsizedIterate>().sizes_known);
}

TEST(Graph, AFaultySettingIsRefusedWithItsModulesName) {
  const auto make = [](const char* setting) {
    return [=] { Graph<Child, Child>(rare_way_round().set(setting), registry()); };
  };
  EXPECT_TRUE(refuses(make("iterate.prefetch=-1"), "iterate: prefetch must be"));
  EXPECT_TRUE(refuses(make("sieve.binning=none"), "sieve: the kernel is a plain step"));
}

TEST(Graph, RefusesEndsAndContextsOfTheWrongType) {
  int number = 0;
  EXPECT_TRUE(refuses([] { Graph<Child, Family>(rare_way_round(), registry()); }, "Family"));
  EXPECT_TRUE(
      refuses([] { Graph<Child, Child>(spawn_and_watch(), registry()); }, "none was given"));
  Context* const null = nullptr;
  EXPECT_TRUE(
      refuses([&] { Graph<Child, Child>(spawn_and_watch(), registry(), null); }, "it is null"));
  EXPECT_TRUE(refuses([&] { Graph<Child, Child>(spawn_and_watch(), registry(), &number); },
                      "spawn: the graph's context must be"));
}

TEST(Graph, AModuleThatOnlyReadsTheContextCanShareItWithOnesThatWrite) {
  Context context;
  const Design design =
      design_of({{"input", "spawn", "reader.even", "output"}, {"reader.odd", "output"}});
  EXPECT_EQ(run(design, context, {{0, 5}}).size(), 5);
}

TEST(Graph, ReportsEachModulesItemsFiringsAndLaneStepsOverAllBatches) {
  Graph<Child, Child> graph(rare_way_round().set("iterate.link.capacity=2"), registry());
  const std::vector<Child> batch{{0, 1}, {1, 2}, {2, 1}, {3, 3}};
  graph.run(batch);
  EXPECT_EQ(graph.run(batch).size(), batch.size());
  Report report;
  report += graph.report();
  report += graph.report();
  ASSERT_EQ(report.modules.size(), 2);
  const ModuleReport& sieve = report.modules[0];
  const ModuleReport& iterate = report.modules[1];
  EXPECT_EQ(sieve.name, "sieve");
  EXPECT_EQ(sieve.counters.lanes.items, 4 * 4);
  EXPECT_EQ(sieve.counters.lanes.total_lane_steps, 0);
  EXPECT_EQ(iterate.counters.lanes.items, 4 * 3);
  EXPECT_EQ(iterate.counters.firings, 4 * 2);
  EXPECT_EQ(iterate.counters.lanes.useful_lane_steps, 4 * (3 + 3 + 9));
  EXPECT_EQ(iterate.counters.lanes.total_lane_steps, 4 * (3 + 9) * vector_bytes() / 4);
  EXPECT_EQ(iterate.settings.at("link.capacity"), "2");
  EXPECT_EQ(iterate.settings.at("compaction"), "refill");
}

TEST(Graph, TheReportedSettingsMakeTheSameGraphAgain) {
  const auto reported = [](const Design& design) {
    return Graph<Child, Child>(design, registry()).report().modules[1].settings;
  };
  for (const char* setting : {"iterate.link=fused", "iterate.binning=geometric"}) {
    const Settings settings = reported(rare_way_round().set(setting));
    Design again = rare_way_round();
    for (const auto& [key, value] : settings) again.set(fmt::format("iterate.{}={}", key, value));
    EXPECT_EQ(reported(again), settings);
  }
}

TEST(Aggregate, GathersEveryParentOnceAndInOrderUnderAnyLinks) {
  const Design straight = design_of({{"input", "spawn", "collect", "output"}});
  const Design merged = design_of(
      {{"input", "spawn", "sieve.even", "collect", "output"}, {"sieve.odd", "watch", "collect"}});
  const Design merged_earlier = design_of(
      {{"input", "spawn", "sieve.even", "watch", "collect", "output"}, {"sieve.odd", "watch"}});
  Random random(1);
  for (int round = 0; round < 300; ++round) {
    Design design = random.pick(std::vector{straight, merged, merged_earlier});
    for (Link& link : design.links) {
      link.capacity = random.pick(std::vector{1, 2, 3, 16, 1024});
      link.fused = random.chance(0.25);
    }
    Context context;
    Graph<Child, Family> graph(design, registry(), &context);
    for (int batch = 0; batch < 3; ++batch) {
      const bool with_childless = random.chance(0.5);
      std::vector<Child> parents(random.between(0, 30));
      std::vector<Family> expected;
      for (std::uint32_t i = 0; i < parents.size(); ++i) {
        Numbers ordinals(random.pick(std::vector{0, 0, 1, 2, 5, 40}));
        std::iota(ordinals.begin(), ordinals.end(), 0);
        parents[i] = {i, static_cast<std::uint32_t>(ordinals.size())};
        if (with_childless || !ordinals.empty()) expected.push_back({i, ordinals});
      }
      context.parents = with_childless ? static_cast<std::uint32_t>(parents.size()) : 0;
      ASSERT_TRUE(std::ranges::equal(graph.run(parents), expected)) << round << ' ' << batch;
    }
  }
}

TEST(Aggregate, ReleasesAParentAsSoonAsTheNextShowsWhileTheInputIsInOrder) {
  Context context;
  run<Family>(design_of({{"input", "spawn", "collect", "output"}}).set("collect.link.capacity=4"),
              context, {{0, 3}, {1, 6}, {2, 100}});
  EXPECT_EQ(context.emitted_at_gather, (Sizes{4, 12, 109}));
}

TEST(Aggregate, RefusesParentsOutOfOrderRatherThanLoseOrSplitThem) {
  for (const char* setting : {"collect.link.capacity=1", "collect.link.capacity=3"}) {
    const Design design = design_of({{"input", "collect", "output"}}).set(setting);
    Context context;
    EXPECT_TRUE(refuses([&] { run<Family>(design, context, {{1, 0}, {2, 0}, {1, 1}, {3, 0}}); },
                        "parent 1 arrived after parent 2"));
  }
}

TEST(Pipeline, OneRareItemInALongStreamStallsNothingUnderAnyDesign) {
  constexpr std::uint32_t kBatches = 60;
  constexpr std::uint32_t kBatchSize = 10;
  constexpr std::uint32_t kRare = 25;
  constexpr int kThreads = 3;
  std::vector<Design> designs{rare_way_round().set("iterate.link=fused")};
  for (const Schedule& schedule : every_schedule()) {
    designs.emplace_back(rare_way_round()).modules[1].settings = schedule.settings();
  }
  for (const Design& design : designs) {
    std::uint32_t items_read = 0;
    std::atomic<std::uint32_t> items_written = 0;
    const auto read = [&](std::vector<Child>& batch) {
      EXPECT_LT(items_read - items_written, 2 * kThreads * kBatchSize);
      batch.resize(kBatchSize);
      for (Child& item : batch) {
        item = {items_read, items_read == kRare ? 1U : 2U};
        ++items_read;
      }
      return items_read <= kBatches * kBatchSize;
    };
    const auto make_worker = [&] {
      auto graph = std::make_shared<Graph<Child, Child>>(design, registry());
      return std::make_unique<std::function<void(std::vector<Child>&)>>([graph](auto& batch) {
        const std::span<Child> output = graph->run(batch);
        batch.assign(output.begin(), output.end());
      });
    };
    const auto write = [&](std::vector<Child>& batch) {
      EXPECT_EQ(batch.size(), kBatchSize);
      std::ranges::sort(batch, {}, &Child::parent);
      for (const Child& item : batch) {
        const std::uint32_t number = items_written++;
        EXPECT_EQ(item, (Child{number, number == kRare ? 3U : 2U}));
      }
    };
    with_threads(kThreads, [&] { stream<std::vector<Child>>(read, make_worker, write); });
    ASSERT_EQ(items_written, kBatches * kBatchSize);
  }
}

}  // namespace
}  // namespace weft::testing
