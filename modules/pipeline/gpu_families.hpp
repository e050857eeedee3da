// Puts an array of elements in the order of their families, on a GPU. Only .cu files include this.
#pragma once

#include <cstdint>
#include <span>
#include <type_traits>

#include <weft/core/error.hpp>
#include <weft/cuda/algorithms.hpp>
#include <weft/pipeline/gpu_queue.hpp>

namespace weft::cuda::detail {

template <class In>
void sort_into_families(Stream& stream, Array<In>& elements) {
  constexpr bool kHasOrdinal = requires(In element) { element.ordinal; };
  if constexpr (kHasOrdinal)
    static_assert(sizeof In::ordinal <= 4 && std::is_unsigned_v<decltype(In::ordinal)>);
  constexpr int kShift = kHasOrdinal ? 0 : 32;
  elements = sorted_by(
      stream, elements, [] __device__(const In& element) { return family_key(element) >> kShift; },
      64 - kShift);
}

/// Throws, as an Aggregate does, unless the elements are in the order of their parents.
template <class In>
void expect_in_order(Stream& stream, std::span<const In> in) {
  // The number of elements from the first one that is out of order to the end, or 0.
  const Array<unsigned long long> found = stream.zeros<unsigned long long>(1);
  for_each(stream, in.size(), [in, rest = found.data()] __device__(std::size_t i) {
    if (i > 0 && in[i].parent < in[i - 1].parent) atomicMax(rest, in.size() - i);
  });
  const In* const late = in.data() + (in.size() - stream.fetch(found.data()));
  if (late == in.data() + in.size()) return;
  throw Error("parent {} arrived after parent {}", stream.fetch(late).parent,
              stream.fetch(late - 1).parent);
}

/// Sorts the elements, unless they must have arrived in order. It then only checks that.
template <class In>
void put_in_families(Stream& stream, Array<In>& elements, bool arrive_in_order) {
  if (elements.size() < 2) return;
  arrive_in_order ? expect_in_order(stream, elements.view()) : sort_into_families(stream, elements);
}

}  // namespace weft::cuda::detail
