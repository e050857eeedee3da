#pragma once

#include "align/job/job.hpp"

namespace gpualign {

/// What `run` calls for a job that merges files. It takes one read or pair from each file in turn,
/// which restores the order of the reads before `--shard` divided them. So the sorted records, and
/// the duplicates among them, are those of a run with no shards.
Outcome merge(const Job& job, OutputFile& file, const Listener& listener);

}  // namespace gpualign
