// Finds the families of a PerParent stage's input on a GPU. Only .cu files include this.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <type_traits>

#include <weft/core/error.hpp>
#include <weft/cuda/algorithms.hpp>

namespace weft::cuda::detail {

template <class In>
constexpr std::uint64_t family_order_of(const In& element) {
  const std::uint64_t parent = static_cast<std::uint32_t>(element.parent);
  if constexpr (requires { element.ordinal; }) {
    static_assert(sizeof element.ordinal <= 4 && std::is_unsigned_v<decltype(element.ordinal)>);
    return parent << 32 | element.ordinal;
  } else {
    return parent;
  }
}

/// Throws, as an Aggregate does, unless the elements are in the order of their parents.
template <class In>
void expect_in_order(Stream& stream, const Array<In>& elements) {
  const In* const in = elements.data();
  const Array<std::uint64_t> late = expand<std::uint64_t>(
      stream, elements.size() - 1, [=] __device__(std::size_t i, Emit<std::uint64_t>& emit) {
        if (in[i + 1].parent < in[i].parent) emit(i);
      });
  if (late.empty()) return;
  const In* const pair = in + stream.fetch(late.data());
  throw Error("parent {} arrived after parent {}", stream.fetch(pair + 1).parent,
              stream.fetch(pair).parent);
}

/// Sorts the elements into families, or checks their order if they should be `in_order` already.
template <class In>
void put_in_families(Stream& stream, Array<In>& elements, bool in_order) {
  if (elements.size() < 2) return;
  if (in_order) return expect_in_order(stream, elements);
  elements = sorted_by(stream, elements,
                       [] __device__(const In& element) { return family_order_of(element); });
}

/// Returns where each family of the sorted elements starts, and last the number of elements. If
/// `expected_parents` is not 0, family i is that of parent i, and may be empty.
template <class In>
Array<std::uint64_t> family_starts(Stream& stream, const Array<In>& elements,
                                   std::size_t expected_parents) {
  if (expected_parents == 0) {
    return runs_of(stream, elements, [] __device__(const In& element) { return element.parent; });
  }
  const std::span<const In> in = elements.view();
  const std::size_t last = in.empty() ? 0 : stream.fetch(in.data() + in.size() - 1).parent;
  return tabulate<std::uint64_t>(
      stream, std::max(expected_parents, last + 1) + 1, [=] __device__(std::size_t parent) {
        return first_where(std::size_t{0}, in.size(), [&](std::size_t i) {
          return static_cast<std::size_t>(in[i].parent) >= parent;
        });
      });
}

/// Each size is one more than the number of elements, since even an empty family takes a call.
inline Array<Shape> sizes_of_families(Stream& stream, std::span<const std::uint64_t> starts) {
  return tabulate<Shape>(stream, starts.size() - 1, [=] __device__(std::size_t i) {
    return Shape{static_cast<std::uint32_t>(starts[i + 1] - starts[i] + 1)};
  });
}

}  // namespace weft::cuda::detail
