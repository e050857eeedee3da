#pragma once

#include <CLI/CLI.hpp>
#include <string>

#include <weft/core/error.hpp>
#include <weft/core/parameter.hpp>

namespace weft::tuner {

/// Returns a validator for a whole number in a range. It reads decimal, whereas CLI11 alone would
/// read 010 as octal.
inline CLI::Validator whole_number(double minimum, double maximum) {
  const auto check = [=](std::string& text) {
    try {
      text = fmt::format("{:.0f}", Parameter{"it", minimum, maximum}.parse(text));
      return std::string();
    } catch (const Error& error) {
      return std::string(error.what());
    }
  };
  return {check, ""};
}

}  // namespace weft::tuner
