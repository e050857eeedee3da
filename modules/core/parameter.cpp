#include <weft/core/parameter.hpp>

#include <charconv>
#include <cmath>

#include <weft/core/error.hpp>

namespace weft {
namespace {

[[noreturn]] void refuse(const Parameter& parameter, const auto& given) {
  throw Error("{} must be a {}number from {} to {}, not '{}'", parameter.name,
              parameter.whole ? "whole " : "", parameter.least, parameter.most, given);
}

}  // namespace

bool Parameter::admits(double value) const {
  return value >= least && value <= most && (!whole || value == std::floor(value));
}

double Parameter::parse(std::string_view text) const {
  double value = 0;
  const auto [end, status] = std::from_chars(text.begin(), text.end(), value);
  if (status != std::errc{} || end != text.end() || !admits(value)) refuse(*this, text);
  return value;
}

void Parameter::check(double value) const {
  if (!admits(value)) refuse(*this, value);
}

}  // namespace weft
