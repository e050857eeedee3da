#include <weft/core/parameter.hpp>

#include <charconv>
#include <cmath>

#include <weft/core/error.hpp>

namespace weft {

double Parameter::parse(std::string_view text) const {
  double value = 0;
  const auto [end, status] = std::from_chars(text.begin(), text.end(), value);
  const bool valid = status == std::errc{} && end == text.end() && value >= least &&
                     value <= most && (!whole || value == std::floor(value));
  if (!valid) {
    throw Error("{} must be a {}number from {} to {}, not '{}'", name, whole ? "whole " : "", least,
                most, text);
  }
  return value;
}

}  // namespace weft
