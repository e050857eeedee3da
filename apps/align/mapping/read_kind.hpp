#pragma once

#include <string_view>

#include "align/batch/options.hpp"
#include "align/index/database.hpp"
#include "align/input/read_batch.hpp"

namespace gpualign {

/// Such as "nanopore".
std::string_view name_of(ReadKind kind);

/// The options, with what a sample of the input's first reads shows once it is mapped: their kind
/// and their typical error rate. Unless a preset names the kind, reads of a few hundred bases are
/// then chained if they have as many gaps as nanopore reads.
Options with_kind_of_reads(Options options, const Database& database, const Reads& prefix);

}  // namespace gpualign
