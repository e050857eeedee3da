// The flags that say what is read, and what is written.
#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include <weft/core/error.hpp>

#include "align/cli/arguments.hpp"

namespace gpualign {

/// A whole number in decimal: CLI11 alone would read 010 as eight.
inline CLI::Validator between(int least, int most) {
  const auto check = [=](std::string& text) {
    try {
      text = fmt::to_string(
          static_cast<int>(weft::Parameter{"it", 1.0 * least, 1.0 * most}.parse(text)));
      return std::string();
    } catch (const weft::Error& error) {
      return std::string(error.what());
    }
  };
  return {check, ""};
}

template <class T>
std::optional<T> given(const CLI::App& app, const char* flag) {
  return app.count(flag) > 0 ? std::optional(app[flag]->as<T>()) : std::nullopt;
}

void add_reads(CLI::App& app, Job& job);
void add_records(CLI::App& app, Arguments& arguments);

/// After the flags of the scores.
void add_search(CLI::App& app);

/// Once the flags are parsed. The format decides whether the job is a database search.
void settle_format(const CLI::App& app, Arguments& arguments);

}  // namespace gpualign
