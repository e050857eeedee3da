#pragma once

#include "align/job.hpp"

namespace gpualign::homology {

/// Does a job that has a `search`, on the CPU. It is otherwise like `gpualign::run`.
Outcome search(const Job& job, OutputFile& output, const Listener& listener);

}  // namespace gpualign::homology
