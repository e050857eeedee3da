// The groups of flags, each of which has a file. `add` declares a group, and `settle` takes its
// values once all flags are parsed.
#pragma once

#include <CLI/CLI.hpp>
#include <array>
#include <optional>
#include <string_view>

#include "align/cli/arguments.hpp"
#include "tuner/cli/whole_number.hpp"

namespace gpualign {

using weft::tuner::whole_number;

/// In the order of `Format`.
inline constexpr std::array<std::string_view, 6> kFormatNames{"sam", "bam",    "cram",
                                                              "paf", "blast6", "pairwise"};

template <class T>
std::optional<T> given(const CLI::App& app, const char* flag) {
  return app.count(flag) > 0 ? std::optional(app[flag]->as<T>()) : std::nullopt;
}

void add_reads(CLI::App& app, Job& job);
void add_records(CLI::App& app, Arguments& arguments);
void add_scoring(CLI::App& app, Options& options);
void add_search(CLI::App& app);  ///< after the scoring

/// A score that was given holds for short and long reads alike.
void settle_scoring(const CLI::App& app, Options& options);

/// After the scoring. The format decides whether the job is a database search.
void settle_format(const CLI::App& app, Arguments& arguments);

}  // namespace gpualign
