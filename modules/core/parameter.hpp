#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

namespace weft {

/// Choices as text, such as {"binning", "geometric"} and {"binning.ratio", "1.5"}.
using Settings = std::map<std::string, std::string, std::less<>>;

/// A tunable number and its domain.
struct Parameter {
  std::string_view name;
  double least = 0;
  double most = 0;
  bool whole = true;

  bool admits(double value) const;

  /// Throws unless `text` is a number in the domain.
  double parse(std::string_view text) const;

  /// Throws unless `value` is in the domain.
  void check(double value) const;
};

}  // namespace weft
