#pragma once

#include "align/job/job.hpp"

namespace gpualign::search {

/// Does a job that has a `search`, on the CPU. It is otherwise like `gpualign::run`.
Outcome search(const Job& job, OutputFile& output, const Listener& listener);

}  // namespace gpualign::search
