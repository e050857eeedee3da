// The groups of command-line flags, which the *_flags.cpp files define. An `add_` function declares
// a group, and a `settle_` function applies its values once all flags are parsed.
#pragma once

#include <CLI/CLI.hpp>
#include <array>
#include <optional>
#include <string_view>

#include "align/cli/arguments.hpp"
#include "gpualign/aligner.hpp"
#include "tuner/cli/whole_number.hpp"

namespace gpualign {

using weft::tuner::whole_number;

/// The values of `--format`, in the order of the enum `Format`.
inline constexpr std::array<std::string_view, 6> kFormatNames{"sam", "bam",    "cram",
                                                              "paf", "blast6", "pairwise"};

/// The flag's value, or nullopt if the flag was not given.
template <class T>
std::optional<T> given(const CLI::App& app, const char* flag) {
  return app.count(flag) > 0 ? std::optional(app[flag]->as<T>()) : std::nullopt;
}

void add_reads(CLI::App& app, Job& job);
void add_records(CLI::App& app, Arguments& arguments);
void add_scoring(CLI::App& app, Options& options);
void add_search(CLI::App& app, Job& job);  ///< Call it after `add_scoring`.

/// Applies the preset and the scoring flags to `options`, and returns those that were given.
AlignerOptions settle_scoring(const CLI::App& app, Options& options);

/// Chooses the output format, and decides from the format and the search flags whether the job is a
/// database search. `scores` is what `settle_scoring` returned.
void settle_format(const CLI::App& app, const AlignerOptions& scores, Arguments& arguments);

}  // namespace gpualign
