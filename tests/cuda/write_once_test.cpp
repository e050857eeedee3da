#include <weft/cuda/execute.hpp>
#include <weft/kernels/write_once/escape_time.hpp>

#include "cloud.hpp"
#include "cuda/on_device.hpp"
#include "spmv.hpp"
#include "support/every_design.hpp"
#include "support/random.hpp"

namespace weft::testing {
namespace {

/// The outputs of a kernel that derives from Items, on the CPU and on the device.
template <class K>
void expect_the_cpus_outputs(const std::vector<typename K::Input>& inputs,
                             const typename K::Context& context) {
  K kernel;
  detail::Layout<typename K::Input> layout;
  layout.present(inputs, kernel);
  kernel.context = context;
  std::vector<typename K::Output> expected(inputs.size());
  kernel.outputs = expected;
  const Counters on_cpu = with_threads(1, [&] { return execute(kernel); });
  cuda::Stream stream;
  for (Schedule schedule : every_schedule()) {
    schedule.grain = 5;
    schedule.block = 32 << schedule.balancing.index();
    std::vector<typename K::Output> outputs(inputs.size());
    kernel.outputs = outputs;
    const Counters counters = cuda::execute(stream, kernel, schedule);
    ASSERT_TRUE(outputs == expected) << describe(schedule);
    ASSERT_EQ(counters.useful_lane_steps, on_cpu.useful_lane_steps) << describe(schedule);
  }
}

TEST_F(OnDevice, TheExamplesKernelsGiveTheCpusBitsUnderEveryStrategy) {
  for (const std::size_t size : {0, 1, 70}) {
    const auto [matrix, x] = spmv::Multiply::generate(size, 1);
    expect_the_cpus_outputs<spmv::Multiply>(items_of(matrix), x);
  }
  std::vector<std::uint32_t> seeds = cloud::Walk::generate(150, 1).items;
  std::erase_if(seeds, [](std::uint32_t seed) { return cloud::Walk::reference(seed).steps > 50; });
  expect_the_cpus_outputs<cloud::Walk>(seeds, {});
}

TEST_F(OnDevice, RefillReplacesLanesWithinARunningWarp) {
  Random random(1);
  std::vector<std::complex<float>> points(2000);
  for (auto& c : points) c = std::complex<double>(4 * random.unit() - 2, 4 * random.unit() - 2);
  std::vector<std::uint32_t> expected(points.size());
  with_threads(1, [&] { return execute(EscapeTime(points, expected, 100)); });
  cuda::Stream stream;
  const auto occupancy = [&](const Compaction& compaction) {
    std::vector<std::uint32_t> counts(points.size());
    const Counters counters = cuda::execute(stream, EscapeTime(points, counts, 100),
                                            {.compaction = compaction, .grain = 2000});
    EXPECT_EQ(counts, expected);
    return counters.occupancy();
  };
  EXPECT_GT(occupancy(compaction::Refill{}), 0.85);
  EXPECT_GT(occupancy(compaction::Repack{}), 0.5);
  EXPECT_LT(occupancy(compaction::None{}), 0.25);
}

}  // namespace
}  // namespace weft::testing
