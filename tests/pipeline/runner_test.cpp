// The runner, with graphs and GPUs that are simulated so that their faults can be chosen.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <oneapi/tbb/task_group.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <latch>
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
  int first_wrong = std::numeric_limits<int>::max();  ///< it silently triples this and all above
  std::atomic<int> running = 0;
  std::atomic<bool> was_crowded = false;
};

/// Doubles numbers, on the CPU or on the simulated GPU that its stream points to.
class DoublingGraph {
 public:
  DoublingGraph(const std::any& stream, std::atomic<std::size_t>& items_on_cpu)
      : gpu_(stream.has_value() ? std::any_cast<SimulatedGpu*>(stream) : nullptr),
        items_on_cpu_(items_on_cpu) {}

  std::span<const int> run(std::span<const int> numbers) {
    EXPECT_FALSE(std::exchange(has_thrown_, true)) << "a graph that threw was used again";
    if (gpu_ != nullptr && numbers.size() > gpu_->max_items) throw DeviceMemoryError("no memory");
    if (gpu_ != nullptr && gpu_->launches_left-- <= 0) throw DeviceError("a launch failed");
    if (std::ranges::count(numbers, -1) > 0) throw Error("a negative number");
    has_thrown_ = false;
    doubled_.clear();
    for (const int number : numbers)
      doubled_.push_back((gpu_ != nullptr && number >= gpu_->first_wrong ? 3 : 2) * number);
    if (gpu_ == nullptr) {
      items_on_cpu_ += numbers.size();
    } else {
      if (++gpu_->running > DevicePool::kMaxRunning) gpu_->was_crowded = true;
      std::this_thread::yield();
      --gpu_->running;
      ++report_.gpu_batches;
      ++report_.modules.front().counters.traffic.launches;
    }
    report_.modules.front().counters.lanes.items += numbers.size();
    return doubled_;
  }

  Report report() const { return report_; }

 private:
  SimulatedGpu* gpu_;
  std::atomic<std::size_t>& items_on_cpu_;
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
              return std::make_unique<DoublingGraph>(stream, items_on_cpu);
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
          const auto answers_of = [](std::span<const int> all, std::size_t first,
                                     std::size_t count) {
            return std::vector(all.data() + first, all.data() + first + count);
          };
          worker.run_checked(
              batch.numbers, answers_of, [&](std::span<const int> doubled, std::size_t first) {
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
  std::atomic<std::size_t> items_on_cpu = 0;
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

TEST_F(Running, EndsAtAWrongAnswerWhateverTheDeviceThatIsAskedFor) {
  setup.design.modules.front().settings.clear();
  setup.gpu_design = [] { return Design{"d", {{"double", "doubling", {{"device", "gpu"}}}}}; };
  setup.devices.gpu_after_seconds = 0;
  gpu.first_wrong = 0;
  std::iota(numbers.begin(), numbers.end(), 1);
  for (const std::optional<Device> device :
       {{Device::gpu}, {Device::both}, std::optional<Device>()}) {
    setup.devices.device = device;
    std::vector<int> written;
    EXPECT_THROW(with_threads(4,
                              [&] {
                                Doubler runner = make_runner();
                                expect_doubled(runner, written);
                              }),
                 WrongAnswer);
    EXPECT_THAT(written, ElementsAre()) << "the first batch is the GPU's";
  }
}

TEST_F(Running, FindsAGpuThatGoesWrongMidwayAndNamesTheItem) {
  setup.devices.device = Device::gpu;
  setup.fills_gpus = true;
  setup.spot_check.one_in = 1;
  gpu.first_wrong = 1234;
  Doubler runner = make_runner();
  std::vector<int> written;
  try {
    expect_doubled(runner, written);
    FAIL();
  } catch (const WrongAnswer& wrong) {
    EXPECT_EQ(wrong.gpu, "GPU 0 (simulated)");
    EXPECT_EQ(written.size() + wrong.item, 1234);
  }
}

TEST_F(Running, ChecksOnlyAsManyItemsAsItIsAskedTo) {
  setup.devices.device = Device::gpu;
  setup.fills_gpus = true;
  const auto items_checked = [&](SpotCheck spot_check) {
    setup.spot_check = spot_check;
    items_on_cpu = 0;
    items_by_device();
    return items_on_cpu.load();
  };
  EXPECT_EQ(items_checked({.one_in = 100}), 50);
  EXPECT_EQ(items_checked({.one_in = 1000}), 25) << "one of each batch";
  EXPECT_EQ(items_checked({.one_in = 1000, .min_items = 0}), 5);
}

TEST_F(Running, CountsWhatSamplesAskOfAGpuButNotTheirItems) {
  setup.devices.device = Device::gpu;
  setup.fills_gpus = true;
  Doubler runner = make_runner();
  expect_doubled(runner);
  const Report report = runner.report();
  EXPECT_EQ(report.modules.at(0).counters.lanes.items, 5000);
  EXPECT_EQ(report.gpu_batches, 50) << "25 batches, and a sample of each";
  EXPECT_EQ(report.traffic().launches, 50);
}

TEST_F(Running, KeepsFewFullBatchesForAGpuHoweverManyThreadsItHas) {
  struct Batch {
    std::span<const int> numbers;
    bool was_used = false;
  };
  setup.devices.device = Device::gpu;
  setup.fills_gpus = true;
  setup.max_batch = 10;
  int batches_made = 0;
  with_threads(16, [&] {
    std::span<const int> rest = numbers;
    make_runner().run<Batch>(
        [&](Batch& batch, std::size_t max_items, Device device) {
          EXPECT_EQ(std::pair(max_items, device), std::pair(setup.max_batch, Device::gpu));
          batches_made += std::exchange(batch.was_used, true) ? 0 : 1;
          batch.numbers = rest.first(std::min(max_items, rest.size()));
          rest = rest.subspan(batch.numbers.size());
          return !batch.numbers.empty();
        },
        [](Batch& batch, Worker<DoublingGraph>& worker) {
          worker.run(batch.numbers, [](auto&&...) {});
        },
        [](Batch&) {});
  });
  EXPECT_FALSE(gpu.was_crowded);
  EXPECT_LE(batches_made, Split::kMaxHeld);
  EXPECT_LE(graphs_made, 2 + Split::kMaxHeld) << "two are made before the first batch";
}

/// Three GPUs, of which the last does not get past a step until the test lets it.
class Opening : public Running {
 protected:
  Opening() {
    setup.gpus.count = [] { return 3; };
    setup.gpus.open = [gpu = &gpu](int number, std::optional<std::size_t>) {
      return OpenGpu{std::to_string(number), [gpu] { return gpu; }};
    };
    setup.devices.device = Device::gpu;
  }
  ~Opening() override { wait_for_opening_gpus(); }

  void before_each_opening(const std::function<void(int number)>& step) {
    setup.gpus.open = [step, open = setup.gpus.open](int number, std::optional<std::size_t> bytes) {
      step(number);
      return open(number, bytes);
    };
  }

  void hold_back() {
    has_arrived.test_and_set();
    has_arrived.notify_all();
    may_go_on.wait();
  }

  std::atomic_flag has_arrived;
  std::latch may_go_on{1};
};

TEST_F(Opening, AllGpusOpenAtOnce) {
  std::latch all_three(3);
  before_each_opening([&](int) { all_three.arrive_and_wait(); });
  setup.devices.gpu_after_seconds = 0;
  EXPECT_THAT(items_by_device(), ::testing::SizeIs(3));
}

TEST_F(Opening, AJobStartsWithoutASlowGpuAndUsesItOnceItIsReady) {
  before_each_opening([&](int number) { number == 2 ? hold_back() : void(); });
  Doubler runner = make_runner();
  expect_doubled(runner);
  may_go_on.count_down();
  while (runner.shares().size() < 3 || runner.shares().back().items == 0) expect_doubled(runner);
}

TEST_F(Opening, AFinishedJobDoesNotWaitForTheDriver) {
  setup.design.modules.front().settings.clear();
  setup.gpu_design = []() -> Design { return ADD_FAILURE() << "it was called too late", Design(); };
  setup.devices.device.reset();
  setup.min_seconds = 1000;
  setup.gpus.count = [&] { return hold_back(), 3; };
  EXPECT_THAT(items_by_device(), ElementsAre(5000));
  EXPECT_TRUE(a_gpu_is_still_opening());
  may_go_on.count_down();
}

TEST_F(Opening, AGpuThatIsStillBeingCheckedKeepsTheJobsDataAlive) {
  setup.devices.gpus = {0, 2};
  setup.owner = std::make_shared<int>();
  const std::weak_ptr<const void> data = setup.owner;
  setup.check_gpu = [&](const Design&, const OpenGpu& opened) {
    opened.name == "2" ? hold_back() : has_arrived.wait(false);
  };
  EXPECT_THAT(items_by_device(), ElementsAre(5000));
  setup.owner.reset();
  EXPECT_FALSE(data.expired());
  const int made = graphs_made;
  may_go_on.count_down();
  wait_for_opening_gpus();
  EXPECT_TRUE(data.expired());
  EXPECT_EQ(graphs_made, made) << "the GPU was prepared for a job that had ended";
}

TEST_F(Opening, WithoutAnOwnerTheRunnerOutlastsItsCallbacks) {
  setup.devices.gpus = {0, 2};
  std::atomic<bool> has_returned = false;
  setup.check_gpu = [&](const Design&, const OpenGpu& opened) {
    if (opened.name != "2") return has_arrived.wait(false);
    hold_back();
    for (int i = 0; i < 100; ++i) std::this_thread::yield();
    has_returned = true;
  };
  {
    const Doubler runner = make_runner();
    may_go_on.count_down();
  }
  EXPECT_TRUE(has_returned);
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
