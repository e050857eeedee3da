// Reaches the members of a user's struct, which need not list them.
#pragma once

#include <array>
#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

namespace weft::lanes {
namespace detail {

inline constexpr std::size_t kMaxMembers = 16;

/// Stands for the initialiser of any member. It is never evaluated.
template <std::size_t>
struct AnyMember {
  template <class T>
  operator T() const;
};

/// The largest number of initialisers, up to one more than kMaxMembers, that the struct takes.
template <class T, std::size_t... kIndex>
consteval std::size_t count_members(std::index_sequence<kIndex...> /*tried*/) {
  constexpr std::size_t kCount = sizeof...(kIndex);
  if constexpr (kCount == 0 || requires { T{AnyMember<kIndex>{}...}; }) {
    return kCount;
  } else {
    return count_members<T>(std::make_index_sequence<kCount - 1>{});
  }
}

template <class T>
constexpr auto members_of_struct(T& record) {
  constexpr std::size_t kCount =
      count_members<std::remove_const_t<T>>(std::make_index_sequence<kMaxMembers + 1>{});
  static_assert(kCount <= kMaxMembers,
                "a struct in a kernel has at most 16 members: group some in "
                "a struct or a std::array");
  // clang-format off
  if constexpr (kCount == 1) { auto& [a] = record; return std::tie(a); }
  else if constexpr (kCount == 2) { auto& [a, b] = record; return std::tie(a, b); }
  else if constexpr (kCount == 3) { auto& [a, b, c] = record; return std::tie(a, b, c); }
  else if constexpr (kCount == 4) { auto& [a, b, c, d] = record; return std::tie(a, b, c, d); }
  else if constexpr (kCount == 5) {
    auto& [a, b, c, d, e] = record;
    return std::tie(a, b, c, d, e);
  }
  else if constexpr (kCount == 6) {
    auto& [a, b, c, d, e, f] = record;
    return std::tie(a, b, c, d, e, f);
  }
  else if constexpr (kCount == 7) {
    auto& [a, b, c, d, e, f, g] = record;
    return std::tie(a, b, c, d, e, f, g);
  }
  else if constexpr (kCount == 8) {
    auto& [a, b, c, d, e, f, g, h] = record;
    return std::tie(a, b, c, d, e, f, g, h);
  }
  else if constexpr (kCount == 9) {
    auto& [a, b, c, d, e, f, g, h, i] = record;
    return std::tie(a, b, c, d, e, f, g, h, i);
  }
  else if constexpr (kCount == 10) {
    auto& [a, b, c, d, e, f, g, h, i, j] = record;
    return std::tie(a, b, c, d, e, f, g, h, i, j);
  }
  else if constexpr (kCount == 11) {
    auto& [a, b, c, d, e, f, g, h, i, j, k] = record;
    return std::tie(a, b, c, d, e, f, g, h, i, j, k);
  }
  else if constexpr (kCount == 12) {
    auto& [a, b, c, d, e, f, g, h, i, j, k, l] = record;
    return std::tie(a, b, c, d, e, f, g, h, i, j, k, l);
  }
  else if constexpr (kCount == 13) {
    auto& [a, b, c, d, e, f, g, h, i, j, k, l, m] = record;
    return std::tie(a, b, c, d, e, f, g, h, i, j, k, l, m);
  }
  else if constexpr (kCount == 14) {
    auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n] = record;
    return std::tie(a, b, c, d, e, f, g, h, i, j, k, l, m, n);
  }
  else if constexpr (kCount == 15) {
    auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o] = record;
    return std::tie(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o);
  }
  else if constexpr (kCount == 16) {
    auto& [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p] = record;
    return std::tie(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p);
  }
  else { return std::tuple<>(); }
  // clang-format on
}

}  // namespace detail

template <class T>
concept TupleLike = requires { std::tuple_size<T>::value; };

template <class T>
concept HasMembers = TupleLike<T> || (std::is_class_v<T> && std::is_aggregate_v<T>) ||
                     requires(T& record) { record.members(); };

/// References to the members of a struct, a tuple or a std::array. A class that is none of these
/// returns them from its own `members()`.
template <class T>
constexpr auto members_of(T& record) {
  if constexpr (TupleLike<std::remove_const_t<T>>) {
    return std::apply([](auto&... member) { return std::tie(member...); }, record);
  } else if constexpr (requires { record.members(); }) {
    return record.members();
  } else {
    return detail::members_of_struct(record);
  }
}

template <class T>
inline constexpr std::size_t kMemberCount =
    std::tuple_size_v<decltype(members_of(std::declval<T&>()))>;

template <class T>
using MemberIndexes = std::make_index_sequence<kMemberCount<T>>;

/// Calls `visit` with each leaf: a member that has no members of its own, at any depth.
template <class T, class Visit>
constexpr void for_each_leaf(T& record, Visit&& visit) {
  if constexpr (HasMembers<std::remove_const_t<T>>) {
    [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
      (for_each_leaf(std::get<kIndex>(members_of(record)), visit), ...);
    }(MemberIndexes<T>{});
  } else {
    visit(record);
  }
}

template <class... T>
struct TypeList {
  static constexpr std::size_t kSize = sizeof...(T);

  template <class... More>
  constexpr TypeList<T..., More...> operator+(TypeList<More...> /*more*/) const {
    return {};
  }
};

template <class T>
consteval auto leaf_types() {
  if constexpr (HasMembers<T>) {
    return []<class... Member>(std::type_identity<std::tuple<Member&...>>) {
      return (TypeList<>{} + ... + leaf_types<std::remove_const_t<Member>>());
    }(std::type_identity<decltype(members_of(std::declval<T&>()))>{});
  } else {
    return TypeList<T>{};
  }
}

/// The types of T's leaves, in the order in which for_each_leaf visits them.
template <class T>
using Leaves = decltype(leaf_types<T>());

template <class T>
auto leaf_addresses(T& record) {
  std::array<void*, Leaves<T>::kSize> addresses{};
  std::size_t next = 0;
  for_each_leaf(record, [&](auto& leaf) { addresses[next++] = &leaf; });
  return addresses;
}

/// Whether `kTest` holds for any leaf of T. It is called with a std::type_identity of the leaf.
template <class T, auto kTest>
consteval bool has_leaf() {
  return []<class... Leaf>(TypeList<Leaf...>) {
    return (kTest(std::type_identity<Leaf>{}) || ...);
  }(Leaves<T>{});
}

}  // namespace weft::lanes
