#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace weft::tuner {

/// Reads a number from what a program printed.
class Measure {
 public:
  /// Throws if `pattern` is not an ECMAScript regular expression.
  explicit Measure(const std::string& pattern);

  /// Returns the first group of the last match, or the whole match if the pattern has no group.
  /// A match lies within one line.
  std::optional<std::string> find_in(std::string_view text) const;

 private:
  struct Pattern;
  std::shared_ptr<const Pattern> pattern_;
};

}  // namespace weft::tuner
