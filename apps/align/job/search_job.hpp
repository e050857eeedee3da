#pragma once

#include "align/job/job.hpp"

namespace gpualign::search {

/// Does what `gpualign::run` does, for a job that is a database search.
Outcome search(const Job& job, OutputFile& file, const Listener& listener);

}  // namespace gpualign::search
