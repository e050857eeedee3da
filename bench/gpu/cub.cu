#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_segmented_sort.cuh>

#include <weft/cuda/check.hpp>

#include "bench/gpu/ragged.hpp"

namespace weft::bench {
namespace {

/// Returns a Run of a CUB call whose scratch memory is already allocated, and so is not timed.
template <class Call>
Run planned(cuda::Stream& stream, Call call) {
  std::size_t bytes = 0;
  cuda::check(call(nullptr, bytes), "plan for CUB");
  const auto scratch = std::make_shared<cuda::Array<std::byte>>(stream.allocate<std::byte>(bytes));
  return [=]() mutable { cuda::check(call(scratch->data(), bytes), "run CUB"); };
}

Run sort(cuda::Stream& stream, cuda::RaggedSpan<const std::uint32_t> keys,
         std::span<const std::size_t> /*offsets*/, std::uint32_t* sorted) {
  return planned(stream, [=, &stream](void* scratch, std::size_t& bytes) {
    return cub::DeviceSegmentedSort::SortKeys(
        scratch, bytes, keys.values.data(), sorted, int(keys.values.size()), int(keys.size()),
        keys.offsets.data(), keys.offsets.data() + 1, stream.handle());
  });
}

Run reduce(cuda::Stream& stream, cuda::RaggedSpan<const float> values,
           std::span<const std::size_t> /*offsets*/, float* totals) {
  return planned(stream, [=, &stream](void* scratch, std::size_t& bytes) {
    return cub::DeviceSegmentedReduce::Sum(scratch, bytes, values.values.data(), totals,
                                           int(values.size()), values.offsets.data(),
                                           values.offsets.data() + 1, stream.handle());
  });
}

void measure(Scale scale) {
  measure_sort(scale, "CUB", sort);
  measure_reduce(scale, "CUB", reduce);
}

}  // namespace
}  // namespace weft::bench

int main(int argc, char** argv) {
  return weft::bench::run_benchmarks(argc, argv, weft::bench::measure);
}
