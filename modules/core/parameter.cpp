#include <weft/core/parameter.hpp>
#include <weft/core/text.hpp>

#include <fmt/format.h>

#include <cmath>

#include <weft/core/error.hpp>

namespace weft {
namespace {

[[noreturn]] void refuse(const Parameter& parameter, const auto& given) {
  if (!parameter.values().empty()) {
    throw Error("{} must be one of {}, not '{:.100}'", parameter.name,
                fmt::join(parameter.values(), ", "), fmt::to_string(given));
  }
  throw Error("{} must be a {}number from {} to {}, not '{:.100}'", parameter.name,
              parameter.whole ? "whole " : "", parameter.least, parameter.most,
              fmt::to_string(given));
}

}  // namespace

std::vector<std::string> Parameter::words() const {
  const std::vector<std::string_view> all = parts_of(choices, ' ');
  return {all.begin(), all.end()};
}

bool Parameter::admits(double value) const {
  if (!values().empty()) return std::ranges::count(values(), value) > 0;
  return value >= least && value <= most && (!whole || value == std::floor(value));
}

double Parameter::parse(std::string_view text) const {
  if (!choices.empty()) return static_cast<double>(place_among(parts_of(choices, ' '), text, name));
  const std::optional<double> value = to_number(text);
  if (!value || !admits(*value)) refuse(*this, text);
  return *value;
}

void Parameter::check(double value) const {
  if (!admits(value)) refuse(*this, value);
}

}  // namespace weft
