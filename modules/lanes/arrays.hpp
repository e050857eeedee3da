// The arrays that lanes can index. An index outside an array reads zeros and writes nothing, so a
// kernel may compute both sides of a `select`, and a lane with no item can do no harm.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <span>
#include <tuple>

#include <weft/lanes/records.hpp>

namespace weft::lanes {
namespace detail {

/// What a vector's lanes read in place of an element of an empty array.
template <class T>
inline const T kBlank{};

/// An index as unsigned lanes of 32 or 64 bits. A negative one is then past the end.
template <class T, class B>
constexpr auto unsigned_index(const Value<T, B>& index) {
  static_assert(std::integral<T>, "an index must be an integer: use convert<int>(value)");
  return convert<WordFor<T>>(index);
}

template <Numbers V>
constexpr V zero_outside(const MaskFor<V>& mask, const V& x) {
  return x & V::of(mask.pack);
}

}  // namespace detail

/// An array of the context, which all items may read.
template <class T>
class SharedArray {
 public:
  SharedArray() = default;
  /// The values must be in the memory of the device that runs the kernel.
  constexpr explicit SharedArray(std::span<const T> values) : values_(values) {}

  constexpr std::size_t size() const { return values_.size(); }
  constexpr const T* begin() const { return values_.data(); }
  constexpr const T* end() const { return values_.data() + values_.size(); }

  /// The same element for every lane, as a plain value.
  constexpr T operator[](std::size_t index) const { return index < size() ? values_[index] : T{}; }

  template <class Index, class B>
  constexpr InLanes<T, B> operator[](const Value<Index, B>& index) const {
    constexpr std::size_t kMaxIndex = std::numeric_limits<std::make_unsigned_t<Index>>::max() >>
                                      (std::is_signed_v<Index> ? 1 : 0);
    const auto place = detail::unsigned_index(index);
    const auto valid = (place <= std::min(size() - 1, +kMaxIndex)) & (size() > 0);
    const auto places = B::scalars(detail::zero_outside(valid, place).pack);
    const T* first = values_.data();
    if constexpr (B::kLanes > 1) first = size() > 0 ? first : &detail::kBlank<T>;
    Addresses<T, B> records{};
    for (std::size_t lane = 0; lane < B::kLanes; ++lane) records[lane] = first + places[lane];
    return load_where<B>(valid, records);
  }

  /// Starts to load elements into the CPU's cache. The index is a scalar, or lanes.
  template <class Index>
  constexpr void prefetch(const Index& index) const {
    if constexpr (Scalar<Index>) {
      __builtin_prefetch(values_.data() + std::min<std::size_t>(index, size()));
    } else if constexpr (Index::BackEnd::kLanes > 1) {
      for (const auto place : Index::BackEnd::scalars(index.pack)) prefetch(place);
    }
  }

 private:
  std::span<const T> values_;
};

/// A span of its item's input in each lane. It has fewer than 2^32 elements.
template <class T, class B>
class Span {
  using U32 = Value<std::uint32_t, B>;
  using U64 = Value<std::uint64_t, B>;

 public:
  constexpr Span() : Span(std::array<std::span<const T>, B::kLanes>{}) {}

  constexpr explicit Span(const std::array<std::span<const T>, B::kLanes>& spans) {
    std::array<std::uint64_t, B::kLanes> addresses{};
    std::array<std::uint32_t, B::kLanes> sizes{};
    for (std::size_t lane = 0; lane < B::kLanes; ++lane) {
      const T* first = spans[lane].data();
      if constexpr (B::kLanes > 1) first = spans[lane].empty() ? &detail::kBlank<T> : first;
      addresses[lane] = reinterpret_cast<std::uintptr_t>(first);
      sizes[lane] = static_cast<std::uint32_t>(spans[lane].size());
    }
    address_.pack = B::from_scalars(addresses);
    size_.pack = B::from_scalars(sizes);
  }

  constexpr U32 size() const { return size_; }

  /// The index is a scalar, or lanes of integers of at most 32 bits.
  template <class Index>
  constexpr InLanes<T, B> operator[](const Index& index) const {
    U32 place;
    if constexpr (Scalar<Index>) {
      place = index;
    } else {
      place = detail::unsigned_index(index);
    }
    const auto valid = place < size_;
    return load_where<B>(valid, addresses_of<T>(detail::zero_outside(valid, place)));
  }

  /// For elements of one byte: the eight from `index` on, with the first in the lowest bits.
  constexpr U64 eight_from(const U32& index) const {
    static_assert(sizeof(T) == 1, "eight_from needs elements of one byte");
    if constexpr (B::kLanes > 1) {
      if ((size_ < 8).bits() == 0) {  // near the end, the last eight are loaded and shifted down
        const U32 place = min(index, size_ - 8);
        const auto words = addresses_of<std::array<char, 8>>(place);
        return U64::of(B::template load_member<std::uint64_t>(words, words[0])) >>
               convert<std::uint64_t>(min(index - place, 8) << 3);
      }
    }
    return per_lane([](auto... lane) { return eight_bytes(lane...); }, address_, size_, index);
  }

  constexpr auto members() { return std::tie(address_, size_); }

 private:
  // NOLINTBEGIN(performance-no-int-to-ptr): a lane holds an address as an integer
  static constexpr std::uint64_t eight_bytes(std::uint64_t address, std::uint32_t size,
                                             std::uint32_t index) {
    const auto* const bytes = reinterpret_cast<const std::uint8_t*>(address);
    std::uint64_t word = 0;
    for (std::uint64_t at = index; at < size && at - index < 8; ++at) {
      word |= std::uint64_t{bytes[at]} << 8 * (at - index);
    }
    return word;
  }

  template <class Record>
  constexpr Addresses<Record, B> addresses_of(const U32& place) const {
    U64 offset = convert<std::uint64_t>(place);
    if constexpr (std::has_single_bit(sizeof(T))) {
      constexpr int kShift = std::countr_zero(sizeof(T));
      offset <<= +kShift;
    } else {
      offset *= sizeof(T);
    }
    const auto numbers = B::scalars((address_ + offset).pack);
    Addresses<Record, B> records{};
    for (std::size_t lane = 0; lane < B::kLanes; ++lane) {
      records[lane] = reinterpret_cast<const Record*>(numbers[lane]);
    }
    return records;
  }
  // NOLINTEND(performance-no-int-to-ptr)

  U64 address_;
  U32 size_;
};

/// A small array that each lane has to itself, such as a stack. Its elements start as T{}.
template <class T, std::size_t kSize, class B>
class Array {
 public:
  /// One lane's elements. The last takes the writes that must have no effect.
  using Row = std::array<T, kSize + 1>;

  std::array<Row, B::kLanes> rows{};

  constexpr Array() {}  // NOLINT(modernize-use-equals-default): so that it is one leaf of a State

  static constexpr std::size_t size() { return kSize; }

  template <class Index>
  constexpr InLanes<T, B> operator[](const Index& index) const {
    const auto [valid, places] = places_of(index, true);
    Addresses<T, B> records{};
    for (std::size_t lane = 0; lane < B::kLanes; ++lane) records[lane] = &rows[lane][places[lane]];
    return load_where<B>(valid, records);
  }

  /// Writes in the lanes of the mask `where`.
  constexpr void set(const auto& index, const auto& value,
                     const Mask<std::uint32_t, B>& where = true) {
    const auto places = places_of(index, where).second;
    for (std::size_t lane = 0; lane < B::kLanes; ++lane) {
      store_lane(rows[lane][places[lane]], value, lane);
    }
  }

 private:
  template <class Index>
  static constexpr auto places_of(const Index& index, const Mask<std::uint32_t, B>& where) {
    if constexpr (Scalar<Index>) {
      return places_of(Value<WordFor<Index>, B>(index), where);
    } else {
      const auto place = detail::unsigned_index(index);
      const auto valid = where & (place < kSize);
      return std::pair(valid, B::scalars(select(valid, place, kSize).pack));
    }
  }
};

template <class T>
inline constexpr bool kIsLaneArray = false;
template <class T, std::size_t kSize, class B>
inline constexpr bool kIsLaneArray<Array<T, kSize, B>> = true;

}  // namespace weft::lanes
