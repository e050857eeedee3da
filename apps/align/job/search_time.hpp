// Estimates how much work a search is, before it starts.
#pragma once

#include <cstddef>
#include <optional>

#include "align/job/job.hpp"
#include "align/search/scope.hpp"

namespace gpualign::search {

struct QueryTotals {
  std::size_t bytes = 0;  ///< as `ReadBatch::bytes` counts them
  std::size_t letters = 0;
};

/// Reads the job's queries, or extrapolates from the start of a long file. Returns nullopt for
/// input that can be read only once, such as a pipe.
std::optional<QueryTotals> count_queries(const Job& job);

/// The seconds that the CPU's threads would take to compare this many letters of queries with every
/// target. It times a scan of a few milliseconds, unless the work is obviously short.
double seconds_of_exact_search(const Search& search, std::size_t letters);

}  // namespace gpualign::search
