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

/// Sorts on the GPU and on the CPU, with `value_of(i)` as the value of key i.
void expect_same_values(cuda::Stream& stream, const auto& value_of) {
  Ragged<std::int32_t> keys = some_keys<std::int32_t>(some_lengths(20, 100, 3), 3);
  std::vector<decltype(value_of(0))> values;
  for (std::size_t i = 0; i < keys.values().size(); ++i) values.push_back(value_of(i));
  auto sorted = keys;
  auto expected = values;
  const auto all_but_first = keys.view().offsets().subspan(1);
  with_threads(
      1, [&] { sort::segments(RaggedView(sorted.values(), all_but_first), std::span(expected)); });
  sort::gpu::segments(stream, RaggedView(keys.values(), all_but_first), std::span(values));
  EXPECT_TRUE(std::ranges::equal(keys.values(), sorted.values()));
  EXPECT_EQ(values, expected);
}

TEST_F(OnDevice, RaggedSortMovesValuesOfAnyType) {
  cuda::Stream stream;
  expect_same_values(stream, [](std::size_t i) { return std::uint16_t(i); });
  expect_same_values(stream, [](std::size_t i) { return std::array{i, ~i, 2 * i}; });
  expect_same_values(stream, [](std::size_t i) { return std::to_string(i); });
}

TEST_F(OnDevice, RaggedSortTakesKeysAndValuesThatAreOnTheGpu) {
  cuda::Stream stream;
  const auto sort_keys = [&](auto keys) { sort::gpu::segments(stream, keys); };
  const auto sort_pairs = [&](auto keys, auto values) {
    const auto sent = cuda::upload(stream, keys);
    const auto moved = stream.upload(values);
    sort::gpu::segments(stream, sent.span(), moved.span());
    stream.download(sent.values.data(), keys.values());
    stream.download(moved.data(), values);
  };
  expect_sorting<double>(some_lengths(20, 100, 4), 4, sort_keys, sort_pairs);
  expect_sorting<float>(std::vector<std::size_t>(3), 4, sort_keys, sort_pairs);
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
