// Detects whether the input has short, HiFi or nanopore reads.
#pragma once

#include <string_view>

#include "align/batch/options.hpp"
#include "align/index/database.hpp"
#include "align/input/reads.hpp"

namespace gpualign {

/// The kind's name in the summary, such as "nanopore".
std::string_view name_of(ReadKind kind);

/// Maps a sample of `prefix`, the input's first reads, and returns `options` with the kind of reads
/// and their typical error rate filled in. Unless a preset names the kind, it also lowers
/// `longest_short_read` if reads of a few hundred bases have as many gaps as nanopore reads do.
Options with_kind_of_reads(Options options, const Database& database, const Reads& prefix);

}  // namespace gpualign
