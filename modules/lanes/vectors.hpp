// A std::array of lanes as a vector of geometry or of an equation. The other operand is an array of
// the same size, of lanes or of scalars, or else one value for all the elements.
#pragma once

#include <array>
#include <cstddef>
#include <utility>

#include <weft/lanes/records.hpp>

namespace weft::lanes {
namespace detail {

template <class T>
concept LaneVector = kIsArray<T> && Numbers<typename T::value_type>;

template <class X, class Y>
concept VectorOperands = LaneVector<X> || LaneVector<Y>;

template <std::size_t kIndex, class T>
constexpr const auto& element(const T& operand) {
  if constexpr (kIsArray<T>) {
    return std::get<kIndex>(operand);
  } else {
    return operand;
  }
}

template <class X, class Y>
constexpr auto elementwise(const X& a, const Y& b, auto function) {
  constexpr std::size_t kSize = std::tuple_size_v<std::conditional_t<kIsArray<X>, X, Y>>;
  static_assert(kSize == std::tuple_size_v<std::conditional_t<kIsArray<Y>, Y, X>>,
                "the two arrays must have the same size");
  return [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
    return std::array{function(element<kIndex>(a), element<kIndex>(b))...};
  }(std::make_index_sequence<kSize>{});
}

}  // namespace detail

template <class X, detail::VectorOperands<X> Y>
constexpr auto operator+(const X& a, const Y& b) {
  return detail::elementwise(a, b, [](const auto& x, const auto& y) { return x + y; });
}
template <class X, detail::VectorOperands<X> Y>
constexpr auto operator-(const X& a, const Y& b) {
  return detail::elementwise(a, b, [](const auto& x, const auto& y) { return x - y; });
}
template <class X, detail::VectorOperands<X> Y>
constexpr auto operator*(const X& a, const Y& b) {
  return detail::elementwise(a, b, [](const auto& x, const auto& y) { return x * y; });
}
template <class X, detail::VectorOperands<X> Y>
constexpr auto operator/(const X& a, const Y& b) {
  return detail::elementwise(a, b, [](const auto& x, const auto& y) { return x / y; });
}

// These are more specialised than std::min and std::max, which a call on a std::array also finds.
template <Numbers V, std::size_t kSize>
constexpr auto min(const std::array<V, kSize>& a, const std::array<V, kSize>& b) {
  return detail::elementwise(a, b, [](const V& x, const V& y) { return min(x, y); });
}
template <Numbers V, std::size_t kSize>
constexpr auto max(const std::array<V, kSize>& a, const std::array<V, kSize>& b) {
  return detail::elementwise(a, b, [](const V& x, const V& y) { return max(x, y); });
}

template <Truths M, class X, detail::VectorOperands<X> Y>
constexpr auto select(const M& mask, const X& yes, const Y& no) {
  return detail::elementwise(yes, no,
                             [&](const auto& x, const auto& y) { return select(mask, x, y); });
}

/// The products are summed from the first to the last.
template <class X, detail::VectorOperands<X> Y>
constexpr auto dot(const X& a, const Y& b) {
  return std::apply([](const auto&... product) { return (... + product); }, a * b);
}

}  // namespace weft::lanes
