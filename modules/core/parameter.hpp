#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// Parameter values as text, such as {"binning", "geometric"} and {"binning.ratio", "1.5"}.
using Settings = std::map<std::string, std::string, std::less<>>;

/// A tunable parameter: a number from `least` to `most`, or one of a list of words. A word's value
/// is its index in the list.
struct Parameter {
  std::string_view name;
  double least = 0;
  double most = 0;
  bool whole = true;
  std::string_view choices;

  /// `words` are separated by spaces.
  static constexpr Parameter one_of(std::string_view name, std::string_view words) {
    return {name, 0, static_cast<double>(std::count(words.begin(), words.end(), ' ')), true, words};
  }

  /// Returns an empty list if the parameter is a number.
  std::vector<std::string> words() const;

  bool admits(double value) const;

  /// Returns the number, or the word's index. Throws unless `text` is a valid value.
  double parse(std::string_view text) const;

  /// Throws unless `admits(value)`.
  void check(double value) const;
};

}  // namespace weft
