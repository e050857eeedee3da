#include <weft/core/parameter.hpp>

#include <charconv>
#include <cmath>

#include <weft/core/error.hpp>

namespace weft {
namespace {

bool admits(const Parameter& parameter, double value) {
  return value >= parameter.least && value <= parameter.most &&
         (!parameter.whole || value == std::floor(value));
}

[[noreturn]] void refuse(const Parameter& parameter, const auto& given) {
  throw Error("{} must be a {}number from {} to {}, not '{}'", parameter.name,
              parameter.whole ? "whole " : "", parameter.least, parameter.most, given);
}

}  // namespace

double Parameter::parse(std::string_view text) const {
  double value = 0;
  const auto [end, status] = std::from_chars(text.begin(), text.end(), value);
  if (status != std::errc{} || end != text.end() || !admits(*this, value)) refuse(*this, text);
  return value;
}

void Parameter::check(double value) const {
  if (!admits(*this, value)) refuse(*this, value);
}

}  // namespace weft
