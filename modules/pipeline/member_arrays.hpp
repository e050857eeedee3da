// Converts between a kernel's own types and plain arrays, one for each member. A caller that was
// not compiled with those types, such as Python, can then run a plug-in on its own data.
//
// A member is a number, or a list: a std::span or a std::vector of numbers, or of structs of
// numbers. Nested structs and arrays are flattened.
#pragma once

#include <fmt/core.h>

#include <complex>
#include <concepts>
#include <cstddef>
#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <weft/lanes/members.hpp>

namespace weft {

/// The values that one member has in all the items of a batch.
struct MemberArray {
  /// NumPy's code for a number, such as "f4". It is "S1" for a char, "V" and a size for the bytes
  /// of a struct, and empty for a list.
  std::string type;
  std::vector<std::byte> numbers;

  std::vector<std::size_t> offsets;   ///< of each item's list, from 0
  std::vector<MemberArray> elements;  ///< the members of the lists' elements
  std::shared_ptr<void> joined;       ///< those elements as structs, once an item has been read
};

using MemberArrays = std::vector<MemberArray>;

namespace arrays {

template <class T>
concept Complex = std::same_as<T, std::complex<float>> || std::same_as<T, std::complex<double>>;

template <class T>
concept Number = (std::is_arithmetic_v<T> && sizeof(T) <= 8) || std::is_enum_v<T> || Complex<T>;

template <Number T>
std::string code_of() {
  if constexpr (std::is_enum_v<T>) {
    return code_of<std::underlying_type_t<T>>();
  } else {
    const char* const kind = Complex<T>               ? "c"
                             : std::floating_point<T> ? "f"
                             : std::same_as<T, bool>  ? "b"
                             : std::same_as<T, char>  ? "S"
                             : std::is_signed_v<T>    ? "i"
                                                      : "u";
    return fmt::format("{}{}", kind, sizeof(T));
  }
}

// A struct is built by aggregate initialisation, from one Initialiser for each member. Unlike a
// structured binding, that can be tried on any type without a compile error.

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wmissing-braces"

inline constexpr std::size_t kMaxMembers = 32;

/// Converts to each type T that `Visit` can make, by calling `visit(std::type_identity<T>{})`.
template <class Visit, std::size_t>
struct Initialiser {
  Visit& visit;

  template <class T>
    requires(Visit::template kMakes<T>)
  operator T() const {
    return visit(std::type_identity<T>{});
  }
};

/// The number of T's members, or 0 unless `Visit` can make them all.
template <class T, class Visit, std::size_t... kIndex>
consteval std::size_t count_members(std::index_sequence<kIndex...> /*tried*/) {
  using lanes::detail::AnyMember;
  if constexpr (sizeof...(kIndex) == 0 || !std::is_aggregate_v<T>) {
    return 0;
  } else if constexpr (requires(Visit visit) { T{Initialiser<Visit, kIndex>{visit}...}; }) {
    constexpr bool kHasMore =
        requires(Visit visit) { T{Initialiser<Visit, kIndex>{visit}..., AnyMember<0>{}}; };
    return kHasMore ? 0 : sizeof...(kIndex);
  } else {
    return count_members<T, Visit>(std::make_index_sequence<sizeof...(kIndex) - 1>{});
  }
}

template <class T, class Visit>
inline constexpr std::size_t kMemberCount =
    count_members<T, Visit>(std::make_index_sequence<kMaxMembers>{});

template <class T, class Visit>
concept MadeBy = Visit::template kMakes<T> || kMemberCount<T, Visit> > 0;

/// Makes a T of what `visit` returns for each of its members, in their order.
template <class T, class Visit, std::size_t... kIndex>
T make(Visit& visit, std::index_sequence<kIndex...> /*members*/) {
  return T{Initialiser<Visit, kIndex>{visit}...};
}

#pragma GCC diagnostic pop

template <class T, class Visit>
T make(Visit visit) {
  if constexpr (Visit::template kMakes<T>) {
    return visit(std::type_identity<T>{});
  } else {
    return make<T>(visit, std::make_index_sequence<kMemberCount<T, Visit>>{});
  }
}

struct OnlyNumbers {
  template <class T>
  static constexpr bool kMakes = Number<T>;
};

template <class T>
concept Element = MadeBy<T, OnlyNumbers> && !std::same_as<T, bool>;

template <class T>
inline constexpr bool kIsList = false;
template <Element T>
inline constexpr bool kIsList<std::span<const T>> = true;
template <Element T>
inline constexpr bool kIsList<std::vector<T>> = true;

struct NumbersAndLists {
  template <class T>
  static constexpr bool kMakes = Number<T> || kIsList<T>;
};

/// A type that can be read from arrays.
template <class T>
concept Readable = MadeBy<T, NumbersAndLists>;

/// Returns an empty array for each of T's members.
template <class T>
MemberArrays describe();

struct Describer : NumbersAndLists {
  MemberArrays& members;

  template <class T>
  T operator()(std::type_identity<T> /*member*/) {
    if constexpr (Number<T>) {
      members.push_back({.type = code_of<T>()});
    } else {
      members.push_back({.offsets = {0}, .elements = describe<typename T::value_type>()});
    }
    return {};
  }
};

template <class T>
MemberArrays describe() {
  MemberArrays members;
  make<T>(Describer{{}, members});
  return members;
}

/// Returns the first `count` items of arrays that are as `describe` gives them, and long enough.
/// The items' spans point into the arrays.
template <class T>
std::vector<T> read(MemberArrays& members, std::size_t count);

struct Reader : NumbersAndLists {
  MemberArray* next;
  std::size_t item;

  template <class T>
  T operator()(std::type_identity<T> /*member*/) {
    MemberArray& member = *next++;
    if constexpr (Number<T>) {
      T number;
      std::memcpy(&number, &member.numbers[item * sizeof(T)], sizeof(T));
      return number;
    } else {
      const auto* const all = elements_of<typename T::value_type>(member);
      return T(all + member.offsets[item], all + member.offsets[item + 1]);
    }
  }

  template <class T>
  static const T* elements_of(MemberArray& list) {
    if constexpr (Number<T>) {
      return reinterpret_cast<const T*>(list.elements.front().numbers.data());
    } else {
      if (!list.joined)
        list.joined = std::make_shared<std::vector<T>>(read<T>(list.elements, list.offsets.back()));
      return static_cast<const std::vector<T>*>(list.joined.get())->data();
    }
  }
};

template <class T>
std::vector<T> read(MemberArrays& members, std::size_t count) {
  std::vector<T> items;
  items.reserve(count);
  for (std::size_t item = 0; item < count; ++item)
    items.push_back(make<T>(Reader{{}, members.data(), item}));
  return items;
}

template <class T>
void append_bytes(std::span<const T> values, MemberArray& member) {
  const std::span<const std::byte> bytes = std::as_bytes(values);
  member.numbers.insert(member.numbers.end(), bytes.begin(), bytes.end());
}

}  // namespace arrays
}  // namespace weft
