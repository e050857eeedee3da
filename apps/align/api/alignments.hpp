#pragma once

#include <vector>

#include "align/output/batch_records.hpp"
#include "gpualign/aligner.hpp"

namespace gpualign {

/// Appends the records of a batch as alignments that own their data, in the order of SAM records.
void append_alignments(const BatchRecords& records, std::vector<Alignment>& alignments);

}  // namespace gpualign
