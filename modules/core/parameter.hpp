#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <initializer_list>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// Parameter values as text, such as {"binning", "geometric"} and {"binning.ratio", "1.5"}.
using Settings = std::map<std::string, std::string, std::less<>>;

/// A tunable parameter: a number from `least` to `most`, one of a list of integers, or one of a
/// list of words. A word's value is its index in the list.
struct Parameter {
  static constexpr std::size_t kMaxListed = 16;

  std::string_view name;
  double least = 0;
  double most = 0;
  bool whole = true;
  std::string_view choices;

  Parameter() = default;
  constexpr Parameter(std::string_view called, double from, double to, bool is_whole = true,
                      std::string_view words = {})
      : name(called), least(from), most(to), whole(is_whole), choices(words) {}

  /// At most kMaxListed values, of which the first is the default.
  constexpr Parameter(std::string_view called, std::initializer_list<int> values)
      : name(called), least(std::min(values)), most(std::max(values)) {
    for (const int value : values) listed_.at(listed_count_++) = value;
  }

  /// `words` are separated by spaces.
  static constexpr Parameter one_of(std::string_view name, std::string_view words) {
    return {name, 0, static_cast<double>(std::count(words.begin(), words.end(), ' ')), true, words};
  }

  /// Returns an empty list if the parameter is a number.
  std::vector<std::string> words() const;

  /// Returns an empty list unless the parameter is one of a list of integers.
  constexpr std::span<const int> values() const { return {listed_.data(), listed_count_}; }

  bool admits(double value) const;

  /// Returns the number, or the word's index. Throws unless `text` is a valid value.
  double parse(std::string_view text) const;

  /// Throws unless `admits(value)`.
  void check(double value) const;

 private:
  std::array<int, kMaxListed> listed_{};
  std::size_t listed_count_ = 0;
};

}  // namespace weft
