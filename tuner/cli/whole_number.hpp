#pragma once

#include <CLI/CLI.hpp>
#include <string>

#include <weft/core/error.hpp>
#include <weft/core/parameter.hpp>

namespace weft::tuner {

/// In decimal: CLI11 alone would read 010 as eight.
inline CLI::Validator whole_number(double least, double most) {
  const auto check = [=](std::string& text) {
    try {
      text = fmt::format("{:.0f}", Parameter{"it", least, most}.parse(text));
      return std::string();
    } catch (const Error& error) {
      return std::string(error.what());
    }
  };
  return {check, ""};
}

}  // namespace weft::tuner
