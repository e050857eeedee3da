// Sort, reduce, scan, GEMM and FFT on either the CPU or a GPU. Each batch runs on the device, and
// under the schedule, that the tuner's measurements favour for it. Until `tuner explore` has run on
// a machine with a GPU, the device is always the CPU.
#pragma once

#include <weft/kernels/fft/gpu.hpp>
#include <weft/kernels/gemm/gpu.hpp>
#include <weft/kernels/segmented/gpu.hpp>
#include <weft/kernels/sort/gpu.hpp>

namespace weft::either {

/// `values` is optional: pass one span to sort values along with their keys.
template <sort::Key K, class... Values>
Counters sort(cuda::Stream& stream, const RaggedView<K>& keys, std::span<Values>... values) {
  const Schedule& schedule = weft::sort::schedule_for(keys, true);
  return schedule.device == Device::cpu
             ? weft::sort::segments(keys, values..., schedule)
             : weft::sort::gpu::segments(stream, keys, values..., schedule);
}

template <class T, class Op = segmented::Sum<segmented::Plain<T>>>
Counters reduce(cuda::Stream& stream, const RaggedView<T>& values,
                std::span<segmented::Plain<T>> totals, const Op& op = {}) {
  const Schedule& schedule = segmented::schedule_for_reduce(values.offsets(), true);
  return schedule.device == Device::cpu
             ? segmented::reduce(values, totals, op, schedule)
             : segmented::gpu::reduce(stream, values, totals, op, schedule);
}

template <class T, class Op = segmented::Sum<segmented::Plain<T>>>
Counters scan(cuda::Stream& stream, const RaggedView<T>& values,
              std::span<segmented::Plain<T>> results,
              segmented::Scan kind = segmented::Scan::inclusive, const Op& op = {}) {
  const Schedule& schedule = segmented::schedule_for_scan(values.offsets(), true);
  return schedule.device == Device::cpu
             ? segmented::scan(values, results, kind, op, schedule)
             : segmented::gpu::scan(stream, values, results, kind, op, schedule);
}

Counters multiply(cuda::Stream& stream, const auto& products) {
  const Schedule& schedule = gemm::schedule_for(products, true);
  return schedule.device == Device::cpu ? gemm::multiply(products, schedule)
                                        : gemm::gpu::multiply(stream, products, schedule);
}

/// Only the thread that owns the stream may use this object, and the stream must outlive it.
template <std::floating_point T>
class Fft final : public fft::Fft<T> {
 public:
  explicit Fft(cuda::Stream& stream) : stream_(stream) {}

 private:
  const Schedule& choose(std::span<const std::size_t> offsets) const override {
    return fft::schedule_for(offsets, true);
  }

  Counters run(const fft::Transforms<T>& batch, const Schedule& schedule) override {
    return schedule.device == Device::cpu ? weft::execute(batch, schedule)
                                          : fft::gpu::execute(stream_, batch, schedule);
  }

  cuda::Stream& stream_;
};

}  // namespace weft::either
