// Reads a user's items from a CSV file: a row for each item, and a column for each of its members.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <weft/lanes/records.hpp>
#include <weft/lanes/test_batch.hpp>

namespace weft::lanes {

/// The cells of a file, to be taken row by row. Each error names the file and the line.
class ItemCells {
 public:
  /// `is_text` says for each column whether it holds text or numbers. If the first row has words in
  /// all the columns of numbers, it is a header.
  ItemCells(const std::string& file, std::span<const bool> is_text);

  bool at_end() const { return next_ == cells_.size(); }

  std::string_view take();
  /// Takes a cell of numbers that are separated by spaces.
  std::vector<std::string_view> take_list();

  // Each of these throws unless the text, from the last cell taken, is such a number.
  double real(std::string_view text) const;
  std::int64_t integer(std::string_view text, std::int64_t least, std::int64_t most) const;
  std::uint64_t natural(std::string_view text, std::uint64_t most) const;

  template <class T>
  T number(std::string_view text) const {
    using Limits = std::numeric_limits<std::conditional_t<std::is_enum_v<T>, LaneNumber<T>, T>>;
    if constexpr (std::floating_point<T>) {
      return static_cast<T>(real(text));
    } else if constexpr (Limits::is_signed) {
      return static_cast<T>(integer(text, Limits::min(), Limits::max()));
    } else {
      return static_cast<T>(natural(text, Limits::max()));
    }
  }

 private:
  [[noreturn]] void refuse(std::string_view text, const std::string& wanted) const;

  std::string file_;
  std::size_t columns_;
  std::vector<std::string> cells_;
  std::vector<std::size_t> lines_;  ///< of each row
  std::size_t next_ = 0;
};

/// Replaces the batch's items. A span of `char` takes the text of its cell, and any other span of
/// numbers takes a list.
template <class In, class Context>
void read_items(const std::string& file, TestBatch<In, Context>& batch) {
  constexpr std::array kIsText = []<class... Leaf>(TypeList<Leaf...>) {
    return std::array{std::same_as<Leaf, std::span<const char>>...};
  }(Leaves<In>{});
  ItemCells cells(file, kIsText);
  const auto read = [&]<class Leaf>(Leaf& leaf) {
    if constexpr (std::same_as<Leaf, std::span<const char>>) {
      const std::string_view text = cells.take();
      leaf = batch.keep(std::vector(text.begin(), text.end()));
    } else if constexpr (kIsSpan<Leaf>) {
      std::vector<typename Leaf::value_type> elements;
      const std::vector<std::string_view> list = cells.take_list();
      for (std::size_t next = 0; next < list.size();) {
        for_each_leaf(elements.emplace_back(), [&]<class T>(T& number) {
          number = cells.number<T>(next < list.size() ? list[next++] : "");
        });
      }
      leaf = batch.keep(std::move(elements));
    } else {
      leaf = cells.number<Leaf>(cells.take());
    }
  };
  batch.items.clear();
  while (!cells.at_end()) for_each_leaf(batch.items.emplace_back(), read);
}

}  // namespace weft::lanes
