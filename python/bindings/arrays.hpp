// Views of NumPy's arrays. Their types are dispatched at run time, so that each function is bound
// once.
#pragma once

#include <nanobind/ndarray.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include <weft/core/ragged.hpp>

#include "python/bindings/bindings.hpp"

namespace weft::python {

using ConstArray = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;
using MutableArray = nb::ndarray<nb::c_contig, nb::device::cpu>;

template <class T>
bool holds(const auto& array) {
  return array.dtype() == nb::dtype<std::remove_const_t<T>>();
}

/// Throws unless the array holds aligned values of type T.
template <class T>
std::span<T> span_of(const auto& array) {
  if (array.size() == 0) return {};
  if (!holds<T>(array) || reinterpret_cast<std::uintptr_t>(array.data()) % alignof(T) != 0)
    throw nb::type_error("an array has the wrong type, or is not aligned");
  return {static_cast<T*>(array.data()), array.size()};
}

/// Python's sizes are int64. A negative one reads as a huge size, which the library refuses.
inline std::span<const std::size_t> sizes_of(const ConstArray& array) {
  const std::span sizes = span_of<const std::int64_t>(array);
  return {reinterpret_cast<const std::size_t*>(sizes.data()), sizes.size()};
}

template <class T>
RaggedView<T> ragged_of(const auto& values, const ConstArray& offsets) {
  return {span_of<T>(values), sizes_of(offsets)};
}

/// Calls `visit.operator()<T>()` with whichever of the types the array holds.
template <class... T>
void dispatch(const auto& array, const auto& visit) {
  const bool found = ((holds<T>(array) && (visit.template operator()<T>(), true)) || ...);
  if (!found) throw nb::type_error("an array has the wrong type");
}

void dispatch_number(const auto& array, const auto& visit) {
  dispatch<std::int32_t, std::uint32_t, std::int64_t, std::uint64_t, float, double>(array, visit);
}

}  // namespace weft::python
