// Moves plain records into lanes and out of them. In lanes, a number is a Value, a bool is a Mask,
// a std::span is a Span, a std::array is a std::array, and any other struct is a std::tuple.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <tuple>
#include <type_traits>

#include <weft/lanes/convert.hpp>
#include <weft/lanes/members.hpp>

namespace weft::lanes {

template <class T, class B>
class Span;

template <class T>
inline constexpr bool kIsSpan = false;
template <class T>
inline constexpr bool kIsSpan<std::span<const T>> = true;

struct IsSpan {
  template <class T>
  constexpr bool operator()(std::type_identity<T> /*leaf*/) const {
    return kIsSpan<T>;
  }
};

template <class T>
inline constexpr bool kIsArray = false;
template <class T, std::size_t kSize>
inline constexpr bool kIsArray<std::array<T, kSize>> = true;

/// The address of a record for each lane.
template <class T, class B>
using Addresses = std::array<const T*, B::kLanes>;

namespace detail {

/// `member` belongs to the first lane's record. Returns the same member of another lane's.
template <class T, class Record, std::size_t kLanes>
constexpr const T& in_lane(std::size_t lane, const T& member,
                           const std::array<const Record*, kLanes>& records) {
  if constexpr (kLanes == 1) {
    return member;  // NOLINT(bugprone-return-const-ref-from-parameter)
  } else {
    const auto bytes = [](const auto* address) { return reinterpret_cast<const char*>(address); };
    return *reinterpret_cast<const T*>(bytes(records[lane]) + (bytes(&member) - bytes(records[0])));
  }
}

/// Loads one member of each lane's record. `member` belongs to the first lane's. Numbers are zero
/// outside the mask `valid`.
template <class B, class T, class Record>
constexpr auto load_member(const T& member, const Addresses<Record, B>& records,
                           const Mask<std::uint32_t, B>& valid) {
  if constexpr (kIsSpan<T>) {
    std::array<T, B::kLanes> spans;
    for (std::size_t lane = 0; lane < B::kLanes; ++lane)
      spans[lane] = in_lane(lane, member, records);
    return Span<typename T::value_type, B>(spans);
  } else if constexpr (HasMembers<T>) {
    const auto load_all = [&](const auto&... inner) {
      if constexpr (kIsArray<T>) {
        return std::array{load_member<B>(inner, records, valid)...};
      } else {
        return std::make_tuple(load_member<B>(inner, records, valid)...);
      }
    };
    return std::apply(load_all, members_of(member));
  } else {
    static_assert(
        Scalar<T> || std::is_enum_v<T>,
        "an input or an array holds only numbers, std::array and structs of them; an input "
        "may also hold std::span<const T>");
    using Number = LaneNumber<T>;
    using Word = Value<WordFor<T>, B>;
    Word bits;
    if constexpr (B::kLanes > 1 && sizeof(T) >= 4) {
      bits.pack = B::template load_member<WordFor<T>>(records, &member);
    } else {
      std::array<Stored<Number>, B::kLanes> numbers{};
      for (std::size_t lane = 0; lane < B::kLanes; ++lane) {
        numbers[lane] = static_cast<Number>(in_lane(lane, member, records));  // NOLINT(*-misuse)
      }
      bits.pack = B::template reinterpret<WordFor<T>>(B::from_scalars(numbers));
    }
    bits &= Word::of(MaskFor<Word>(valid).pack);
    if constexpr (std::same_as<T, bool>) {
      return bits != 0;
    } else {
      return Value<Number, B>::of(B::template reinterpret<Stored<Number>>(bits.pack));
    }
  }
}

}  // namespace detail

/// Loads a record into each lane.
template <class B, class Record>
constexpr auto load(const Addresses<Record, B>& records) {
  return detail::load_member<B>(*records[0], records, true);
}

/// A Record in each lane of B.
template <class Record, class B>
using InLanes = decltype(load<B>(Addresses<Record, B>{}));

/// As `load`, but gives zeros outside the mask. With several lanes, every address must be readable.
template <class B, class Record>
constexpr InLanes<Record, B> load_where(const Mask<std::uint32_t, B>& valid,
                                        const Addresses<Record, B>& records) {
  static_assert(!has_leaf<Record, IsSpan{}>(),
                "only an input may hold a span: use indexes in an array");
  if constexpr (B::kLanes == 1) {
    return valid.bits() != 0 ? load<B>(records) : InLanes<Record, B>{};
  } else {
    return detail::load_member<B>(*records[0], records, valid);
  }
}

/// Writes one lane of `from` to a plain record. `from` has a member for each of the record's, and
/// any of them may be a scalar.
template <class Record, class From>
constexpr void store_lane(Record& record, const From& from, std::size_t lane) {
  if constexpr (HasMembers<Record> && HasMembers<From>) {
    static_assert(kMemberCount<Record> == kMemberCount<From>,
                  "a result needs exactly one value for each member of the output, in their order");
    const auto to = members_of(record);
    const auto values = members_of(from);
    [&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
      (store_lane(std::get<kIndex>(to), std::get<kIndex>(values), lane), ...);
    }(MemberIndexes<Record>{});
  } else if constexpr (HasMembers<Record>) {
    store_lane(record, std::tie(from), lane);
  } else if constexpr (Truths<From>) {
    static_assert(std::same_as<Record, bool>, "a mask can be stored only in a bool: use convert");
    record = From::BackEnd::at(from.pack, lane) != 0;
  } else if constexpr (Numbers<From>) {
    static_assert(std::same_as<LaneNumber<Record>, typename From::Number>,
                  "a result's lanes must have the type of the output: use convert<TYPE>(value)");
    record = static_cast<Record>(From::BackEnd::at(from.pack, lane));
  } else {
    static_assert(!HasMembers<From>, "a result has several values, but the output is one number");
    record = static_cast<Record>(from);
  }
}

template <class Record, class From>
constexpr Record lane_of(const From& from, std::size_t lane) {
  Record record{};
  store_lane(record, from, lane);
  return record;
}

}  // namespace weft::lanes
