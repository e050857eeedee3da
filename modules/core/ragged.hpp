// Ragged batches: items of different lengths, stored end to end in one array of values.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <numeric>
#include <span>
#include <type_traits>
#include <vector>

#include <weft/core/error.hpp>

namespace weft {

template <class A, class B>
bool overlap(std::span<A> a, std::span<B> b) {
  const std::less<const void*> before;
  return !a.empty() && !b.empty() && before(a.data(), b.data() + b.size()) &&
         before(b.data(), a.data() + a.size());
}

/// Items of different lengths that lie end to end in memory which the caller owns.
/// Item i is values[offsets[i], offsets[i + 1]).
template <class T>
class RaggedView {
 public:
  RaggedView() = default;

  /// Throws if the offsets decrease or overrun the values.
  RaggedView(std::span<T> values, std::span<const std::size_t> offsets)
      : values_(values), offsets_(offsets) {
    // A decreasing offset sets the top bit of a difference. The compiler vectorises this loop.
    std::size_t bits = 0;
    for (std::size_t i = 1; i < offsets.size(); ++i)
      bits |= (offsets[i] - offsets[i - 1]) | offsets[i - 1];
    if (std::countl_zero(bits) == 0) {
      if (const auto fall = std::ranges::is_sorted_until(offsets); fall != offsets.end()) {
        throw Error("offset {} is {}, less than the one before it", fall - offsets.begin(), *fall);
      }
    }
    if (!offsets.empty() && offsets.back() > values.size()) {
      throw Error("the offsets end at {}, but there are {} values", offsets.back(), values.size());
    }
  }

  template <class Writable>
    requires(std::is_same_v<const Writable, T>)
  RaggedView(const RaggedView<Writable>& other)
      : values_(other.values_), offsets_(other.offsets_) {}

  /// Reinterprets the values as another type of the same size.
  template <class Other>
    requires(sizeof(Other) == sizeof(T))
  RaggedView<Other> as() const {
    return RaggedView<Other>::unchecked({reinterpret_cast<Other*>(values_.data()), values_.size()},
                                        offsets_);
  }

  std::size_t size() const { return offsets_.empty() ? 0 : offsets_.size() - 1; }
  std::span<T> operator[](std::size_t item) const {
    return values_.subspan(offsets_[item], offsets_[item + 1] - offsets_[item]);
  }
  std::span<T> values() const { return values_; }
  std::span<const std::size_t> offsets() const { return offsets_; }

  /// The values from the start of the first item to the end of the last.
  std::span<T> covered() const {
    if (offsets_.empty()) return {};
    return values_.subspan(offsets_.front(), offsets_.back() - offsets_.front());
  }
  /// The items' offsets within `covered()`.
  std::vector<std::size_t> offsets_from_0() const {
    std::vector<std::size_t> result(size() + 1);
    for (std::size_t i = 0; i < offsets_.size(); ++i) result[i] = offsets_[i] - offsets_.front();
    return result;
  }

  /// Throws if an item is too long for a Shape.
  void expect_shapes() const {
    constexpr std::size_t kMaxItemLength = std::numeric_limits<std::uint32_t>::max();
    for (std::size_t item = 0; values_.size() > kMaxItemLength && item < size(); ++item) {
      if ((*this)[item].size() <= kMaxItemLength) continue;
      throw Error("item {} has {} values, but the most is {}", item, (*this)[item].size(),
                  kMaxItemLength);
    }
  }

 private:
  template <class>
  friend class RaggedView;
  template <class>
  friend class Ragged;

  static RaggedView unchecked(std::span<T> values, std::span<const std::size_t> offsets) {
    RaggedView view;
    view.values_ = values;
    view.offsets_ = offsets;
    return view;
  }

  std::span<T> values_;
  std::span<const std::size_t> offsets_;
};

/// A ragged batch that owns its memory and keeps it when cleared, so that a batch reused in a
/// stream stops allocating. Adding an item invalidates the spans of the others.
template <class T>
class Ragged {
 public:
  Ragged() = default;

  /// Allocates items of these lengths, for the caller to fill in.
  explicit Ragged(std::span<const std::size_t> lengths) : offsets_(lengths.size() + 1) {
    std::inclusive_scan(lengths.begin(), lengths.end(), offsets_.begin() + 1);
    values_.resize(offsets_.back());
  }

  std::size_t size() const { return offsets_.size() - 1; }
  std::span<T> operator[](std::size_t item) {
    return {values_.data() + offsets_[item], length(item)};
  }
  std::span<const T> operator[](std::size_t item) const {
    return {values_.data() + offsets_[item], length(item)};
  }
  RaggedView<T> view() { return RaggedView<T>::unchecked(values(), offsets_); }
  RaggedView<const T> view() const { return RaggedView<const T>::unchecked(values(), offsets_); }
  std::span<T> values() { return {values_.data(), offsets_.back()}; }
  std::span<const T> values() const { return {values_.data(), offsets_.back()}; }

  /// Appends an item, and returns it for the caller to fill in.
  std::span<T> add(std::size_t length) {
    offsets_.push_back(offsets_.back() + length);
    if (values_.size() < offsets_.back()) values_.resize(offsets_.back() + offsets_.back() / 2);
    return (*this)[size() - 1];
  }
  void push_back(std::span<const T> item) { std::ranges::copy(item, add(item.size()).begin()); }
  void clear() { offsets_.resize(1); }

 private:
  std::size_t length(std::size_t item) const { return offsets_[item + 1] - offsets_[item]; }

  std::vector<T> values_;
  std::vector<std::size_t> offsets_{0};
};

}  // namespace weft
