#include <weft/kernels/either.hpp>
#include <weft/kernels/fft/gpu.hpp>
#include <weft/kernels/gemm/gpu.hpp>
#include <weft/kernels/segmented/gpu.hpp>
#include <weft/kernels/sort/gpu.hpp>

#include "cuda/on_device.hpp"
#include "kernels/ragged/checks.hpp"

namespace weft::testing {
namespace {

/// Calls `body(stream, schedule, seed)`. Some rounds have so little memory that they stream.
template <class Body>
void on_each_design(const std::vector<Variant>& variants, std::size_t little_memory, Body body) {
  std::vector<Schedule> designs = designs_of(variants, {});
  std::ranges::reverse(designs);
  cuda::Stream roomy;
  cuda::Stream tight(std::make_shared<cuda::Gpu>(0, little_memory));
  with_threads(host_threads(), [&] {
    for (int round = 0; round < rounds(static_cast<int>(designs.size())); ++round) {
      Schedule& schedule = designs[round];
      schedule.variant = variants[round / 2 % variants.size()].name;
      schedule.block = 32 << round % 3;
      if (round < 2) schedule.balancing = balancing::MergePath{};
      SCOPED_TRACE(describe(schedule));
      body(round % 4 == 3 ? tight : roomy, schedule, round);
    }
  });
}

TEST_F(OnDevice, RaggedSortEqualsAStableSort) {
  on_each_design(sort::variants(), 1 << 18, [](auto& stream, const auto& schedule, int seed) {
    const auto sort = [&](const auto&... batch) {
      sort::gpu::segments(stream, batch..., schedule);
    };
    const std::vector<std::size_t> lengths = some_lengths(35, seed % 4 == 0 ? 2060 : 530, seed);
    seed % 2 == 0 ? expect_sorting<float>(lengths, seed, sort, sort)
                  : expect_sorting<std::int64_t>(lengths, seed, sort, sort);
  });
}

TEST_F(OnDevice, RaggedFftIsWithinItsBound) {
  on_each_design(fft::variants(), 1 << 18, [](auto& stream, const auto& schedule, int seed) {
    const std::vector<std::size_t> lengths = some_lengths(10, 280, seed);
    fft::gpu::Fft<float> narrow(stream, schedule);
    fft::gpu::Fft<double> wide(stream, schedule);
    seed % 2 == 0 ? expect_transforms<std::complex<float>>(narrow, lengths, seed)
                  : expect_transforms<double>(wide, lengths, seed);
  });
}

TEST_F(OnDevice, RaggedFftTakesALengthBeyondSharedMemory) {
  cuda::Stream stream;
  fft::gpu::Fft<double> fft(stream);
  with_threads(1, [&] { expect_transforms<std::complex<double>>(fft, {3, 7 * 1024 + 512}, 1); });
}

TEST_F(OnDevice, RaggedGemmEqualsTheDefinition) {
  on_each_design(gemm::variants(), 1 << 18, [](auto& stream, const auto& schedule, int seed) {
    const auto multiply = [&](auto products) { gemm::gpu::multiply(stream, products, schedule); };
    seed % 2 == 0 ? expect_products<float>(9, 50, seed, multiply)
                  : expect_products<double>(9, 50, seed, multiply);
  });
}

TEST_F(OnDevice, RaggedReduceScanAndSelectEqualALoop) {
  on_each_design(segmented::variants(), 1 << 17, [](auto& stream, const auto& schedule, int seed) {
    const auto reduce = [&](const auto&... all) {
      segmented::gpu::reduce(stream, all..., schedule);
    };
    const auto scan = [&](const auto&... all) { segmented::gpu::scan(stream, all..., schedule); };
    const std::vector<std::size_t> lengths = some_lengths(35, 1100, seed);
    if (seed % 3 == 0) expect_folds<Affine>(lengths, seed, Compose(), reduce, scan);
    if (seed % 3 == 1) expect_folds<float>(lengths, seed, segmented::Sum<float>(), reduce, scan);
    if (seed % 3 == 2) expect_folds<double>(lengths, seed, segmented::Min<double>(), reduce, scan);
    expect_selection(lengths, seed, [&](const auto& values) { return select_odd(stream, values); });
  });
}

TEST_F(OnDevice, RaggedCallsThatChooseTheirDeviceAreRight) {
  cuda::Stream stream;
  const std::vector<std::size_t> lengths = some_lengths(10, 100, 1);
  const auto sort = [&](const auto&... all) { either::sort(stream, all...); };
  const auto reduce = [&](const auto&... all) { either::reduce(stream, all...); };
  const auto scan = [&](const auto&... all) { either::scan(stream, all...); };
  either::Fft<float> fft(stream);
  with_threads(1, [&] {
    expect_sorting<float>(lengths, 1, sort, sort);
    expect_folds<float>(lengths, 1, segmented::Sum<float>(), reduce, scan);
    expect_transforms<std::complex<float>>(fft, lengths, 1);
    expect_products<float>(4, 20, 1, [&](auto products) { either::multiply(stream, products); });
  });
}

}  // namespace
}  // namespace weft::testing
