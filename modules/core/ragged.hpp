#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

#include <weft/core/error.hpp>

namespace weft {

/// Items of different lengths that lie end to end in memory which the caller owns.
/// Item i is values[offsets[i], offsets[i + 1]).
template <class T>
class RaggedView {
 public:
  RaggedView() = default;

  /// Throws if the offsets decrease or overrun the values.
  RaggedView(std::span<T> values, std::span<const std::size_t> offsets)
      : values_(values), offsets_(offsets) {
    if (const auto fall = std::ranges::is_sorted_until(offsets); fall != offsets.end()) {
      throw Error("offset {} is {}, less than the one before it", fall - offsets.begin(), *fall);
    }
    if (!offsets.empty() && offsets.back() > values.size()) {
      throw Error("the offsets end at {}, but there are {} values", offsets.back(), values.size());
    }
  }

  std::size_t size() const { return offsets_.empty() ? 0 : offsets_.size() - 1; }
  std::span<T> operator[](std::size_t item) const {
    return values_.subspan(offsets_[item], offsets_[item + 1] - offsets_[item]);
  }
  std::span<T> values() const { return values_; }
  std::span<const std::size_t> offsets() const { return offsets_; }

 private:
  std::span<T> values_;
  std::span<const std::size_t> offsets_;
};

/// A ragged batch that owns its memory and keeps it when cleared, so that a batch reused in a
/// stream stops allocating. Adding an item invalidates the spans of the others.
template <class T>
class Ragged {
 public:
  std::size_t size() const { return offsets_.size() - 1; }
  std::span<T> operator[](std::size_t item) {
    return {values_.data() + offsets_[item], length(item)};
  }
  std::span<const T> operator[](std::size_t item) const {
    return {values_.data() + offsets_[item], length(item)};
  }
  RaggedView<T> view() { return {values_, offsets_}; }
  RaggedView<const T> view() const { return {values_, offsets_}; }

  /// Adds an item for the caller to write.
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
