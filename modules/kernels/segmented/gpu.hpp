// The operations of segmented.hpp, on a GPU. Any C++ source may use Sum, Min and Max on numbers of
// 32 and 64 bits. For another operator, or for `select`, include gpu_kernels.hpp in a .cu file.
#pragma once

#include <weft/cuda/ragged.hpp>
#include <weft/kernels/segmented/segmented.hpp>

namespace weft::segmented::gpu {

/// Reduce and scan for batches that are already on the GPU, as are `totals` and `results`.
template <class T, class Op>
struct OnDevice {
  static Counters reduce(cuda::Stream& stream, cuda::RaggedSpan<const T> values, T* totals, Op op,
                         const Schedule& schedule);
  static Counters scan(cuda::Stream& stream, cuda::RaggedSpan<const T> values, T* results,
                       Scan kind, Op op, const Schedule& schedule);
};

template <class T, OperatorOn<Plain<T>> Op = Sum<Plain<T>>>
Counters reduce(cuda::Stream& stream, const RaggedView<T>& values, std::span<Plain<T>> totals,
                const Op& op = {}, const Schedule& schedule = default_schedule()) {
  segmented::detail::check_totals<Plain<T>>(values, totals);
  return cuda::in_portions(stream, values, [&](const RaggedView<T>& portion, std::size_t first) {
    const auto sent = cuda::upload(stream, portion);
    const auto own = stream.allocate<Plain<T>>(portion.size());
    const Counters counters =
        OnDevice<Plain<T>, Op>::reduce(stream, sent.view(), own.data(), op, schedule);
    stream.download(own.data(), totals.subspan(first, portion.size()));
    return counters;
  });
}

template <class T, OperatorOn<Plain<T>> Op = Sum<Plain<T>>>
Counters scan(cuda::Stream& stream, const RaggedView<T>& values, std::span<Plain<T>> results,
              Scan kind = Scan::inclusive, const Op& op = {},
              const Schedule& schedule = default_schedule()) {
  segmented::detail::check_results<Plain<T>>(values, results);
  return cuda::in_portions(stream, values, [&](const RaggedView<T>& portion, std::size_t first) {
    const auto sent = cuda::upload(stream, portion);
    const Counters counters =
        OnDevice<Plain<T>, Op>::scan(stream, sent.view(), sent.values.data(), kind, op, schedule);
    stream.download(sent.values.data(),
                    results.subspan(values.offsets()[first], sent.values.size()));
    return counters;
  });
}

}  // namespace weft::segmented::gpu
