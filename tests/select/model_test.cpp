#include <gtest/gtest.h>

#include <algorithm>
#include <string>

#include <weft/cpu/target.hpp>
#include <weft/kernels/stock.hpp>
#include <weft/pipeline/testbed.hpp>
#include <weft/select/model.hpp>
#include <weft/select/occupancy.hpp>

#include "support/scratch.hpp"

namespace weft::testing {
namespace {

/// A machine on which only arithmetic takes any time to speak of.
Machine ideal_machine() { return {.vectors_per_second = 1e9}; }

/// The model of a design with one module, `m`. The profile's counters are real, but its times are
/// fixed, so that no test depends on a clock.
class OneModule {
 public:
  static constexpr double kKernelSeconds = 1;

  OneModule(const std::string& kernel, const std::function<Sample(const Oracle&)>& sample,
            double other_seconds = 0) {
    add_stock_kernels(registry_);
    design_ = {"d", {{"m", kernel}}};
    design_.chain({kInput, "m", kOutput}).set("m.link.capacity=65536");
    const Testbed testbed(design_, registry_, sample(*registry_.at(kernel).oracle));
    const Workload workload{[&](const Design& point, const Registry& kernels) {
      return testbed.harness(point, kernels);
    }};
    Profile profile = profile_of(workload, design_, registry_);
    profile.logs.at("m").seconds = profile.logs.at("m").kernel_seconds = kKernelSeconds;
    profile.seconds = kKernelSeconds + other_seconds;
    model_.emplace(ideal_machine(), std::move(profile), design_, registry_, false);
  }

  double seconds(const char* setting, std::size_t threads = 1) const {
    return model_->seconds(Design(design_).set(setting), threads, vector_bytes());
  }

 private:
  Registry registry_;
  Design design_;
  std::optional<Model> model_;
};

auto generated(std::uint64_t seed) {
  return [=](const Oracle& oracle) { return oracle.generate(512, seed); };
}

TEST(Model, SeesWhatStrategiesDoToLanesAndThreads) {
  const OneModule escape("escape_time", generated(1));
  EXPECT_GT(escape.seconds("m.compaction=none"), 1.3 * escape.seconds("m.compaction=refill"));
  const OneModule fft("fft", generated(0));
  EXPECT_GT(fft.seconds("m.binning=none"), 1.2 * fft.seconds("m.binning=sorted"));
  const OneModule gemm("gemm", generated(11));
  EXPECT_GT(gemm.seconds("m.balancing=static", 8), 1.2 * gemm.seconds("m.balancing=merge_path", 8));
}

TEST(Model, GivesTheProfiledPointItsTimeAndSharesOnlyTheKernelAmongThreads) {
  const OneModule gemm("gemm", generated(0), 3);
  EXPECT_NEAR(gemm.seconds("m.grain=1"), 4, 1e-6);
  EXPECT_NEAR(gemm.seconds("m.grain=1", 2), 3.5, 0.1);
}

TEST(Model, GivesAKernelsOwnParametersNoEffect) {
  const OneModule sort("sort", generated(0));
  EXPECT_EQ(sort.seconds("m.method=radix"), sort.seconds("m.method=merge"));
  EXPECT_EQ(sort.seconds("m.network=4"), sort.seconds("m.network=16"));
}

TEST(Model, SpreadsOneLongPairAcrossTheVectorButNotManyShortOnes) {
  const Scratch folder;
  const auto gain_of_per_vector = [&](const std::string& lengths) {
    folder.write("pairs", lengths);
    const OneModule align("smith_waterman",
                          [&](const Oracle& oracle) { return oracle.load(folder.path("pairs")); });
    return align.seconds("m.variant=per_lane") / align.seconds("m.variant=per_vector");
  };
  std::string many;
  for (int i = 0; i < 256; ++i) many += "30,40\n";
  EXPECT_GT(gain_of_per_vector("600,640\n"), 4 * gain_of_per_vector(many));
  EXPECT_LT(gain_of_per_vector(many), 0.5);
}

TEST(Profile, LogsTheItemsOfOneRunAndTimesThemWithinIt) {
  Registry registry;
  add_stock_kernels(registry);
  Design design{"d", {{"m", "sort"}}};
  design.chain({kInput, "m", kOutput});
  const Testbed testbed(design, registry, 100, 0);
  const Profile profile = profile_of({[&](const Design& point, const Registry& kernels) {
                                       return testbed.harness(point, kernels);
                                     }},
                                     design, registry);
  const ShapeLog& log = profile.logs.at("m");
  EXPECT_EQ(log.items, 100);
  EXPECT_EQ(log.shapes.size(), 100);
  EXPECT_GT(log.kernel_seconds, 0);
  EXPECT_LE(log.kernel_seconds, log.seconds);
  EXPECT_LE(log.seconds, profile.seconds);
}

/// The cost of a kernel that took a millisecond in input order, on items of 1 to 7 steps.
KernelCost cost_of(const Machine& machine, Demand per_step, std::size_t items) {
  ShapeLog log{.items = items, .kernel_seconds = 1e-3};
  for (std::uint32_t i = 0; i < items; ++i) log.shapes.push_back({1 + i % 7});
  const auto demand = [=](Shape shape) {
    return Demand{per_step.operations * shape.length, per_step.bytes * shape.length,
                  per_step.gathers * shape.length};
  };
  return {machine,
          {{.name = kPerLane, .demand = demand}},
          log,
          {{.binning = binning::None{}}, items, 1, 32},
          {}};
}

TEST(KernelCost, WiderVectorsSpeedUpArithmeticButNotGathers) {
  Machine machine{.vectors_per_second = 1e12};
  machine.memory.fill({.gather_seconds = 1e-9});
  const auto gain_of_width = [&](Demand per_step) {
    const KernelCost cost = cost_of(machine, per_step, 4096);
    const Schedule in_order{.binning = binning::None{}};
    return cost.seconds({in_order, 4096, 1, 32}) / cost.seconds({in_order, 4096, 1, 64});
  };
  EXPECT_NEAR(gain_of_width({.operations = 8}), 2, 0.05);
  EXPECT_NEAR(gain_of_width({.operations = 8, .bytes = 8, .gathers = 2}), 1, 0.05);
}

TEST(KernelCost, ReorderingCostsLessIfAFiringFitsASmallerCache) {
  Machine machine{.vectors_per_second = 1e12};
  machine.memory = {{{0, 0}, {0, 1e-9}, {0, 1e-8}, {0, 1e-7}}};
  const KernelCost cost = cost_of(machine, {.operations = 8, .bytes = 16}, 1 << 16);
  const auto loss_of_sorting = [&](std::size_t firing) {
    return cost.seconds({{.binning = binning::Sorted{}}, firing, 1, 32}) -
           cost.seconds({{.binning = binning::None{}}, firing, 1, 32});
  };
  EXPECT_NEAR(loss_of_sorting(1 << 16), 3e-8 * (1 << 16), 1e-4);  // 4 MiB
  EXPECT_NEAR(loss_of_sorting(1 << 12), 3e-9 * (1 << 16), 1e-5);  // 256 KiB
}

TEST(Machine, InterpolatesBetweenWorkingSetsAndNotBeyondThem) {
  const Machine machine{.memory = {{{1, 10}, {3, 30}, {5, 50}, {9, 90}}}};
  EXPECT_EQ(machine.memory_for(0).byte_seconds, 1);
  EXPECT_NEAR(machine.memory_for(1 << 20).gather_seconds, 40, 1e-9);
  EXPECT_EQ(machine.memory_for(1e12).byte_seconds, 9);
}

ModuleCounters counters_of(std::span<const Shape> shapes, Compaction compaction,
                           std::size_t lanes) {
  Counters counters =
      simulate_lanes(binning::one_bin(shapes.size()).order, shapes, compaction, lanes).counters;
  counters.items = shapes.size();
  return {.lanes = counters, .firings = 1};
}

TEST(LaneFit, FindsTheSizeOfALaneFromOneLongItem) {
  const std::vector<Shape> one{{1000, 1000}};
  for (const std::size_t bytes : {1, 2, 4, 8})
    EXPECT_EQ(fit_lane_bytes(one, {{}, 1, 1, 64}, counters_of(one, {}, 64 / bytes)), bytes);
}

TEST(LaneFit, TellsEqualLengthsFromSkewedOnes) {
  const auto longest_guess = [](std::uint32_t usual, std::uint32_t every_tenth, Compaction kind) {
    std::vector<Shape> shapes(1600, {usual});
    for (std::size_t i = 9; i < shapes.size(); i += 10) shapes[i].length = every_tenth;
    const Execution measured{{.compaction = kind}, shapes.size(), 1, 64};
    return std::ranges::max(fit_shapes(100, measured, counters_of(shapes, kind, 16)), {},
                            &Shape::length)
        .length;
  };
  for (const Compaction& kind : alternates<Compaction>()) {
    EXPECT_LT(longest_guess(100, 100, kind), 200) << name_of(kind);
    EXPECT_GT(longest_guess(20, 820, kind), 300) << name_of(kind);
  }
}

}  // namespace
}  // namespace weft::testing
