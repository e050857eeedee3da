#include <weft/core/parameter.hpp>

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <ranges>

#include <weft/core/error.hpp>

namespace weft {
namespace {

[[noreturn]] void refuse(const Parameter& parameter, const auto& given) {
  throw Error("{} must be a {}number from {} to {}, not '{}'", parameter.name,
              parameter.whole ? "whole " : "", parameter.least, parameter.most, given);
}

}  // namespace

std::vector<std::string> Parameter::words() const {
  std::vector<std::string> result;
  for (const auto word : std::views::split(choices, ' '))
    result.emplace_back(word.begin(), word.end());
  return result;
}

bool Parameter::admits(double value) const {
  return value >= least && value <= most && (!whole || value == std::floor(value));
}

double Parameter::parse(std::string_view text) const {
  if (!choices.empty()) {
    const std::vector<std::string> all = words();
    const auto found = std::ranges::find(all, text);
    if (found != all.end()) return static_cast<double>(found - all.begin());
    throw Error("{} cannot be '{}'; it can be {}", name, text, fmt::join(all, ", "));
  }
  double value = 0;
  const auto [end, status] = std::from_chars(text.begin(), text.end(), value);
  if (status != std::errc{} || end != text.end() || !admits(value)) refuse(*this, text);
  return value;
}

void Parameter::check(double value) const {
  if (!admits(value)) refuse(*this, value);
}

}  // namespace weft
