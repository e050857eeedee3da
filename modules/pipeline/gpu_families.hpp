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

template <class In>
void sort_into_families(Stream& stream, Array<In>& elements) {
  if (elements.size() < 2) return;
  constexpr int kKeyBits = requires(In element) { element.ordinal; } ? 64 : 32;
  elements = sorted_by(
      stream, elements, [] __device__(const In& element) { return family_order_of(element); },
      kKeyBits);
}

/// What the host needs to know of elements that should be in the order of their parents.
struct ParentOrder {
  /// The number of elements from the first one that is out of order to the end, or 0.
  unsigned long long from_first_late;
  unsigned long long last_parent;
};

/// Queues the check of the elements' order, and does not wait for it.
template <class In>
Download<ParentOrder> start_order_check(Stream& stream, std::span<const In> in) {
  const Array<ParentOrder> found = stream.zeros<ParentOrder>(1);
  for_each(stream, in.size(), [in, order = found.data()] __device__(std::size_t i) {
    if (i > 0 && in[i].parent < in[i - 1].parent) atomicMax(&order->from_first_late, in.size() - i);
    if (i + 1 == in.size()) order->last_parent = in[i].parent;
  });
  return stream.start_download(found.data());
}

/// Throws, as an Aggregate does, unless the elements are in the order of their parents.
template <class In>
void expect_in_order(Stream& stream, std::span<const In> in, ParentOrder order) {
  if (order.from_first_late == 0) return;
  const In* const late = in.data() + (in.size() - order.from_first_late);
  throw Error("parent {} arrived after parent {}", stream.fetch(late).parent,
              stream.fetch(late - 1).parent);
}

struct Families {
  Array<std::uint64_t> starts;  ///< of each family, and last the number of elements
  Array<Shape> sizes;  ///< one more than each has elements, since even an empty family takes a call
};

/// If `expected_parents` is not 0, family i is that of parent i, and may be empty. Throws unless
/// the elements are in the order of their parents.
template <class In>
Families find_families(Stream& stream, std::span<const In> in, std::size_t expected_parents) {
  const Download<ParentOrder> check = start_order_check(stream, in);
  Array<std::uint64_t> starts;
  if (expected_parents == 0) {
    starts = expand<std::uint64_t>(
        stream, in.size() + 1, [=] __device__(std::size_t i, Emit<std::uint64_t>& emit) {
          if (i == 0 || i == in.size() || in[i].parent != in[i - 1].parent) emit(i);
        });
  }
  const ParentOrder order = check.get();
  expect_in_order(stream, in, order);
  if (expected_parents > 0) {
    const std::size_t parents = std::max<std::size_t>(expected_parents, order.last_parent + 1);
    starts = tabulate<std::uint64_t>(stream, parents + 1, [=] __device__(std::size_t parent) {
      return first_where(std::size_t{0}, in.size(), [&](std::size_t i) {
        return static_cast<std::size_t>(in[i].parent) >= parent;
      });
    });
  }
  Array<Shape> sizes =
      tabulate<Shape>(stream, starts.size() - 1, [at = starts.data()] __device__(std::size_t i) {
        return Shape{static_cast<std::uint32_t>(at[i + 1] - at[i] + 1)};
      });
  return {std::move(starts), std::move(sizes)};
}

}  // namespace weft::cuda::detail
