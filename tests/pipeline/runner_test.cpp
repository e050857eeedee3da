// The runner, with graphs and GPUs that are simulated so that their faults can be chosen.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <limits>
#include <numeric>
#include <thread>

#include <weft/cpu/parallel.hpp>
#include <weft/pipeline/runner.hpp>

#include "support/every_design.hpp"

namespace weft::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

struct SimulatedGpu {
  std::size_t max_items = std::numeric_limits<std::size_t>::max();  ///< that fit in its memory
  std::atomic<int> launches_left = std::numeric_limits<int>::max();
};

/// Doubles numbers, on the CPU or on the simulated GPU that its stream points to.
class DoublingGraph {
 public:
  explicit DoublingGraph(const std::any& stream)
      : gpu_(stream.has_value() ? std::any_cast<SimulatedGpu*>(stream) : nullptr) {}

  std::span<const int> run(std::span<const int> numbers) {
    EXPECT_FALSE(std::exchange(has_thrown_, true)) << "a graph that threw was used again";
    if (gpu_ != nullptr && numbers.size() > gpu_->max_items) throw DeviceMemoryError("no memory");
    if (gpu_ != nullptr && gpu_->launches_left-- <= 0) throw DeviceError("a launch failed");
    if (std::ranges::count(numbers, -1) > 0) throw Error("a negative number");
    has_thrown_ = false;
    doubled_.clear();
    for (const int number : numbers) doubled_.push_back(2 * number);
    report_.modules.front().counters.lanes.items += numbers.size();
    return doubled_;
  }

  Report report() const { return report_; }

 private:
  SimulatedGpu* gpu_;
  bool has_thrown_ = false;
  std::vector<int> doubled_;
  Report report_{{ModuleReport{.name = "double"}}};
};

class Running : public ::testing::Test {
 protected:
  using Doubler = Runner<DoublingGraph>;

  Running() {
    std::iota(numbers.begin(), numbers.end(), 0);
    setup.gpus = {[] { return 1; },
                  [this](int, std::optional<std::size_t>) {
                    return OpenGpu{"simulated", [this] { return &gpu; }};
                  }};
    setup.warn = [this](const std::string& warning) { warnings.push_back(warning); };
  }

  Doubler make_runner() {
    return {setup, [this](const Design&, const std::any& stream) {
              ++graphs_made;
              return std::make_unique<DoublingGraph>(stream);
            }};
  }

  /// Streams the numbers through the runner, and checks that each comes out doubled, in order.
  void expect_doubled(Doubler& runner, std::vector<int>& written) const {
    struct Batch {
      std::span<const int> numbers;
      std::vector<int> doubled;
    };
    std::span<const int> rest = numbers;
    runner.run<Batch>(
        [&](Batch& batch, std::size_t max_items) {
          batch.numbers = rest.first(std::min(max_items, rest.size()));
          rest = rest.subspan(batch.numbers.size());
          return !batch.numbers.empty();
        },
        [](Batch& batch, Worker<DoublingGraph>& worker) {
          batch.doubled.clear();
          worker.run_sample(batch.numbers.first(1), [](std::span<const int>, std::size_t) {});
          worker.run(batch.numbers, [&](std::span<const int> doubled, std::size_t first) {
            EXPECT_EQ(first, batch.doubled.size());
            batch.doubled.insert(batch.doubled.end(), doubled.begin(), doubled.end());
          });
        },
        [&](const Batch& batch) {
          written.insert(written.end(), batch.doubled.begin(), batch.doubled.end());
        });
    EXPECT_TRUE(std::ranges::equal(written, numbers, {}, {}, [](int n) { return 2 * n; }));
  }

  void expect_doubled(Doubler& runner) const {
    std::vector<int> written;
    expect_doubled(runner, written);
  }

  /// Runs one stream on four threads. Returns the items of each device that may be used.
  std::vector<std::uint64_t> items_by_device() {
    return with_threads(4, [&] {
      Doubler runner = make_runner();
      expect_doubled(runner);
      EXPECT_EQ(runner.report().modules.at(0).counters.lanes.items, numbers.size());
      std::vector<std::uint64_t> items;
      for (const DeviceShare& share : runner.shares()) items.push_back(share.items);
      return items;
    });
  }

  std::vector<int> numbers = std::vector<int>(5000);
  SimulatedGpu gpu;
  RunnerSetup setup{.design = {"d", {{"double", "doubling", {{"device", "both"}}}}},
                    .cpu_batch = 50,
                    .max_batch = 200};
  std::vector<std::string> warnings;
  std::atomic<int> graphs_made = 0;
};

TEST_F(Running, UsesTheDevicesThatAreAskedFor) {
  const std::vector<std::uint64_t> shared = items_by_device();
  EXPECT_THAT(shared, ElementsAre(::testing::Gt(0), ::testing::Gt(0)));
  EXPECT_EQ(std::reduce(shared.begin(), shared.end()), 5000);

  gpu.launches_left = 1'000'000;
  setup.devices.device = Device::cpu;
  EXPECT_THAT(items_by_device(), ElementsAre(5000));
  EXPECT_EQ(gpu.launches_left, 1'000'000);

  setup.devices.device = Device::gpu;
  EXPECT_THAT(items_by_device(), ElementsAre(5000));
  EXPECT_LT(gpu.launches_left, 1'000'000);
  EXPECT_THAT(warnings, ElementsAre());
}

TEST_F(Running, HalvesABatchUntilItFitsTheGpu) {
  setup.devices.device = Device::gpu;
  for (const std::size_t max_items : {7, 1}) {
    gpu.max_items = max_items;
    EXPECT_THAT(items_by_device(), ElementsAre(5000));
  }
  gpu.max_items = 0;
  EXPECT_THROW(items_by_device(), DeviceError);
}

TEST_F(Running, LosesNothingWhenAGpuFailsMidway) {
  gpu.max_items = 7;
  for (const int launches : {0, 1, 2, 5}) {
    gpu.launches_left = launches;
    warnings.clear();
    items_by_device();
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("GPU 0 (simulated): a launch failed")));
  }
}

TEST_F(Running, DoesWithoutAGpuThatFailsItsCheck) {
  setup.check_gpu = [](const Design&, const OpenGpu&) { throw DeviceError("it is wrong"); };
  EXPECT_THAT(items_by_device(), ElementsAre(5000));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("GPU 0: it is wrong")));
  setup.devices.device = Device::gpu;
  EXPECT_THROW(make_runner(), DeviceError);
}

TEST_F(Running, RefusesAGpuForADesignThatPutsNothingThere) {
  setup.design.modules.front().settings.clear();
  setup.devices.device = Device::gpu;
  EXPECT_THAT([&] { make_runner(); },
              ::testing::ThrowsMessage<Error>(HasSubstr("puts no module on a GPU")));
}

TEST_F(Running, WritesAllBeforeAFaultAndCanThenRunAgain) {
  setup.devices.device = Device::cpu;
  with_threads(4, [&] {
    Doubler runner = make_runner();
    numbers[1025] = -1;
    std::vector<int> written;
    EXPECT_THROW(expect_doubled(runner, written), Error);
    EXPECT_EQ(written.size(), 1000);
    numbers[1025] = 1025;
    expect_doubled(runner);
  });
}

TEST_F(Running, ALaterStreamReusesTheGraphs) {
  setup.devices.device = Device::cpu;
  with_threads(1, [&] {
    Doubler runner = make_runner();
    expect_doubled(runner);
    const int made = graphs_made;
    expect_doubled(runner);
    EXPECT_EQ(graphs_made, made);
    EXPECT_EQ(runner.report().modules.at(0).counters.lanes.items, 10'000);
  });
}

TEST_F(Running, SeveralThreadsMayEachRunAStream) {
  Doubler runner = make_runner();
  {
    std::array<std::jthread, 4> threads;
    for (std::jthread& thread : threads) thread = std::jthread([&] { expect_doubled(runner); });
  }
  EXPECT_EQ(runner.report().modules.at(0).counters.lanes.items, 20'000);
}

TEST_F(Running, IsNotCutShortWhenTheCallersTaskGroupIsCancelled) {
  Doubler runner = make_runner();
  std::atomic<int> tasks = 0;
  tbb::task_group group;
  group.run_and_wait([&] {
    group.cancel();
    expect_doubled(runner);
    for_each_task(8, [&](std::size_t) { ++tasks; });
  });
  EXPECT_EQ(tasks, 8);
}

TEST(DesignSelector, TriesNoRivalThatUsesAGpu) {
  DesignSelector selector({"usual"}, [](const Design&, std::size_t) {
    return Design{"other", {{"m", "k", {{"device", "gpu"}}}}};
  });
  for (int batch = 0; batch < 100; ++batch) selector.record(1, 10);
  EXPECT_EQ(selector.tried().size(), 1);
}

TEST(DesignSelector, FindsTheFastestRivalAndTimesEach) {
  const std::vector<Design> designs{{"usual"}, {"slow"}, {"fast"}};
  const auto seconds_of = [](const Design& design) {
    return design.name == "usual" ? 1.0 : design.name == "slow" ? 1.25 : 0.5;
  };
  DesignSelector selector(designs[0], [&](const Design& leader, std::size_t nth) {
    return leader == designs[0] ? std::optional(designs[1 + nth % 2]) : std::nullopt;
  });
  for (int batch = 0; batch < 500; ++batch)
    selector.record(seconds_of(selector.design(selector.next())), 10);
  EXPECT_EQ(selector.design(selector.leader()).name, "fast");
  ASSERT_EQ(selector.tried().size(), 3);
  for (const DesignSelector::TriedDesign& tried : selector.tried())
    EXPECT_NEAR(tried.mean_seconds, seconds_of(tried.design), 1e-9) << tried.design.name;
}

}  // namespace
}  // namespace weft::testing
