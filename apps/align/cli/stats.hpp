#pragma once

#include <string>

#include "align/job/job.hpp"

namespace gpualign {

/// What `--stats` writes. docs/aligner.md describes the fields.
std::string stats_json(const Outcome& outcome, int threads);

}  // namespace gpualign
