#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// Choices as text, such as {"binning", "geometric"} and {"binning.ratio", "1.5"}.
using Settings = std::map<std::string, std::string, std::less<>>;

/// A tunable number and its domain, or a choice among words, which count from 0.
struct Parameter {
  std::string_view name;
  double least = 0;
  double most = 0;
  bool whole = true;
  std::string_view choices;

  /// The words are parted by spaces.
  static constexpr Parameter one_of(std::string_view name, std::string_view words) {
    return {name, 0, static_cast<double>(std::count(words.begin(), words.end(), ' ')), true, words};
  }

  /// Empty for a number.
  std::vector<std::string> words() const;

  bool admits(double value) const;

  /// Throws unless `text` is in the domain.
  double parse(std::string_view text) const;

  /// Throws unless `value` is in the domain.
  void check(double value) const;
};

}  // namespace weft
