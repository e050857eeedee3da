// The groups of command-line flags, which the *_flags.cpp files define. An `add_` function declares
// a group, and a `settle_` function applies its values once all flags are parsed.
#pragma once

#include <CLI/CLI.hpp>
#include <array>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "align/cli/arguments.hpp"
#include "gpualign/aligner.hpp"
#include "tuner/cli/whole_number.hpp"

namespace gpualign {

using weft::tuner::whole_number;

/// The values of `--format`, in the order of the enum `Format`.
inline constexpr std::array<std::string_view, 6> kFormatNames{"sam", "bam",    "cram",
                                                              "paf", "blast6", "pairwise"};

/// Whose flags and conventions a command line has.
enum class Dialect { own, bwa, minimap2 };

/// The flag's value, or nullopt if the flag was not given.
template <class T>
std::optional<T> given(const CLI::App& app, const char* flag) {
  return app.count(flag) > 0 ? std::optional(app[flag]->as<T>()) : std::nullopt;
}

/// Declares flags of another program that only steer its own heuristics or its use of the machine.
inline void accept_and_ignore(CLI::App& app, const std::string& program,
                              std::initializer_list<const char*> with_values,
                              std::initializer_list<const char*> without) {
  const std::string group = "Accepted from " + program + ", with no effect";
  for (const char* flag : with_values) app.add_option(flag)->type_name("")->group(group);
  for (const char* flag : without) app.add_flag(flag)->group(group);
}

void add_reads(CLI::App& app, Job& job);
void add_format(CLI::App& app);
void add_records(CLI::App& app, Arguments& arguments);
void add_scoring(CLI::App& app, Options& options);
void add_sorting(CLI::App& app, Arguments& arguments);
void add_search(CLI::App& app);  ///< Call it after `add_scoring`.

/// Applies the preset and the scoring flags to `options`, and returns those that were given.
AlignerOptions settle_scoring(const CLI::App& app, Dialect dialect, Options& options);

/// The format that `--format` or else the output's name gives, if either does.
std::optional<Format> format_asked_for(const CLI::App& app, const std::filesystem::path& output);

/// Chooses the output format, and decides from the format and the search flags whether the job is a
/// database search. `scores` is what `settle_scoring` returned. `usual` is the format of a mapping
/// whose flags and output name give none.
void settle_format(const CLI::App& app, const AlignerOptions& scores, Format usual,
                   Arguments& arguments);

/// Divides the files of reads among the read groups.
void settle_lanes(const CLI::App& app, const std::vector<std::string>& files, Job& job);

/// Throws if the flags for sorting do not suit the format.
void check_sorting(const Job& job);

/// The flags of `gpualign merge`.
void add_merging(CLI::App& app, Arguments& arguments);
void settle_merging(const CLI::App& app, Arguments& arguments);

void add_bwa_flags(CLI::App& app, Options& options);
void add_bwa_index_flags(CLI::App& app);
void settle_bwa_scores(const CLI::App& app, AlignerOptions& scores, Options& options);
void settle_bwa_files(Job& job);
void settle_index_name(const CLI::App& app, Arguments& arguments);

void add_minimap2_flags(CLI::App& app, Arguments& arguments);  ///< Call it after the other groups.
void settle_minimap2_scores(const CLI::App& app, AlignerOptions& scores);
void settle_minimap2_output(const CLI::App& app, Job& job);
void settle_minimap2_files(const CLI::App& app, const std::vector<std::string>& files, Job& job);

}  // namespace gpualign
