#include "tuner/program/measure.hpp"

#include <algorithm>
#include <ranges>
#include <regex>

#include <weft/core/error.hpp>
#include <weft/core/text.hpp>
#include <weft_designs/language/text.hpp>

namespace weft::tuner {

struct Measure::Pattern : std::regex {
  using std::regex::regex;
};

Measure::Measure(const std::string& pattern) try : pattern_(std::make_shared<Pattern>(pattern)) {
} catch (const std::regex_error& error) {
  throw Error("--measure {} is not a regular expression: {}", designs::quote(pattern),
              error.what());
}

std::optional<std::string> Measure::find_in(std::string_view text) const {
  // std::regex recurses for each character of a match, so a longer line could overflow the stack.
  constexpr std::size_t kMaxLineBytes = 8192;
  const std::vector<std::string_view> lines = parts_of(text, '\n');
  for (std::string_view line : std::views::reverse(lines)) {
    line.remove_prefix(line.size() - std::min(line.size(), kMaxLineBytes));
    if (line.ends_with('\r')) line.remove_suffix(1);
    std::optional<std::string> last;
    for (std::cregex_iterator match(line.begin(), line.end(), *pattern_), end; match != end;
         ++match) {
      const auto& number = (*match)[pattern_->mark_count() > 0 ? 1 : 0];
      if (number.length() > 0) last = number.str();
    }
    if (last) return last;
  }
  return std::nullopt;
}

}  // namespace weft::tuner
