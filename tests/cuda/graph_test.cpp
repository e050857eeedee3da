#include <weft/kernels/stock.hpp>
#include <weft/pipeline/gpu_kernel_module.hpp>
#include <weft/pipeline/testbed.hpp>

#include "arithmetic.hpp"
#include "cloud.hpp"
#include "cuda/on_device.hpp"
#include "spmv.hpp"
#include "support/every_design.hpp"
#include "support/refuses.hpp"

namespace weft::testing {
namespace {

Registry kernels() {
  Registry registry;
  add_stock_kernels(registry);
  arithmetic::add_kernels(registry);
  cloud::add_kernels(registry);
  spmv::add_kernels(registry);
  add_stock_gpu_forms(registry);
  cuda::add_gpu_form<arithmetic::Mix>(registry);
  cuda::add_gpu_form<cloud::Walk>(registry);
  cuda::add_gpu_form<spmv::Multiply>(registry);
  return registry;
}

Design on_gpu(const std::string& kernel, Schedule schedule = {}) {
  schedule.device = Device::gpu;
  Design design{.name = "d", .modules = {{"m", kernel, schedule.settings()}}};
  design.modules.front().settings.erase("compaction");  // each kernel has its own default
  return design.chain({"input", "m", "output"});
}

TEST_F(OnDevice, ModulesAgreeWithTheirReferences) {
  const Registry registry = kernels();
  for (const auto& [kernel, items] : {std::pair{"mix", 300},
                                      {"photon_walk", 20},
                                      {"escape_time", 20},
                                      {"smith_waterman", 9},
                                      {"sort", 20},
                                      {"fft", 9},
                                      {"gemm", 9},
                                      {"reduce", 20},
                                      {"scan", 20}}) {
    const TestRun trial = Testbed(on_gpu(kernel), registry, items, 1).run(on_gpu(kernel));
    EXPECT_EQ(trial.fault, "") << kernel;
    EXPECT_EQ(trial.report.modules.at(0).counters.items_on_gpu, items) << kernel;
  }
}

TEST_F(OnDevice, ALongRowIsSharedByAWarpOrByMergePath) {
  const Registry registry = kernels();
  const Testbed testbed(on_gpu("row_times_vector"), registry, 500, 1);
  const auto occupancy = [&](const Schedule& schedule) {
    const TestRun trial = testbed.run(on_gpu("row_times_vector", schedule));
    EXPECT_EQ(trial.fault, "") << describe(schedule);
    return trial.report.modules.at(0).counters.lanes.occupancy();
  };
  const double whole = occupancy({});
  EXPECT_GT(occupancy({.variant_from = {{32, std::string(kPerVector)}}}), 1.5 * whole);
  EXPECT_GT(occupancy({.balancing = balancing::MergePath{}}), 1.5 * whole);
}

TEST_F(OnDevice, ABatchLargerThanTheMemoryStreamsThrough) {
  constexpr std::size_t kMemory = 1 << 17;
  const Registry registry = kernels();
  const auto numbers =
      arithmetic::Mix::generate(2 * kMemory / sizeof(arithmetic::Results), 1).items;
  const auto stream = std::make_shared<cuda::Stream>(std::make_shared<cuda::Gpu>(0, kMemory));
  Graph<std::int64_t, arithmetic::Results> graph(on_gpu("mix"), registry, {}, stream);
  EXPECT_TRUE(std::ranges::equal(graph.run(numbers), numbers, {}, {}, arithmetic::Mix::reference));
  EXPECT_GT(graph.report().modules.at(0).counters.firings, 2);
}

TEST_F(OnDevice, AModuleIsRefusedAContextThatIsMissingOrNull) {
  const Registry registry = kernels();
  EXPECT_TRUE(refuses([&] { Graph<spmv::Row, float>(on_gpu("row_times_vector"), registry); },
                      "but none was given"));
  const EscapeLimit* const null = nullptr;
  using Escape = Graph<std::complex<float>, std::uint32_t>;
  EXPECT_TRUE(refuses([&] { Escape(on_gpu("escape_time"), registry, null); }, "but it is null"));
  const std::vector<std::complex<float>> inside{0};
  EXPECT_EQ(Escape(on_gpu("escape_time"), registry).run(inside)[0], 1000);
}

TEST(Graph, RefusesToPutOnAGpuWhatWasNotBuiltForOne) {
  Registry registry;
  arithmetic::add_kernels(registry);
  EXPECT_TRUE(refuses([&] { Graph<std::int64_t, arithmetic::Results>(on_gpu("mix"), registry); },
                      "not built for a GPU"));
}

}  // namespace
}  // namespace weft::testing
