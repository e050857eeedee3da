// Turns the options of the public header into those that the mapper and the search work with. The
// command line passes its flags through the same functions.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

#include "align/batch/options.hpp"
#include "align/search/memory_budget.hpp"
#include "align/search/request.hpp"
#include "gpualign/aligner.hpp"

namespace gpualign {

/// Limits on the scores that users give. Each score, and the cost of a gap of one base, must fit in
/// an 8-bit SIMD lane.
inline constexpr int kMaxColumnScore = 60;  ///< of a match, a mismatch or a base of a gap
inline constexpr int kMaxGapOpen = 100;
inline constexpr int kMaxClipPenalty = 1000;
inline constexpr int kMaxMinScore = 1'000'000'000;
inline constexpr int kMaxThreads = 1024;

/// The second values of flags such as `-O 6,5`. By default each equals the first.
struct SecondCosts {
  std::optional<int> gap_open{};
  std::optional<int> gap_extend{};
  std::optional<int> clip{};  ///< at a read's 3' end
  /// The gap costs are the second piece of a two-piece affine cost, as in minimap2. Otherwise they
  /// are those of insertions, as in bwa.
  bool are_for_long_gaps = false;
};

/// Returns `options` with the given preset and scores. A score applies to both short and long
/// reads. Throws if an option is not valid.
Options options_from(const AlignerOptions& given, Options options = {},
                     const SecondCosts& second = {});

/// Returns a search with BLAST's default for each option that is not given. Throws if a score or a
/// count is not valid.
search::Request request_from(const SearcherOptions& given);

/// The number of threads for a search: as many of `threads` as `memory` has room for. Throws if it
/// has room for none.
int threads_within(std::optional<std::size_t> memory, int threads);

/// The budget of a search on the threads of the current oneTBB arena. By default it has half of the
/// memory that the process may use.
search::MemoryBudget budget_of(std::optional<std::size_t> memory, std::filesystem::path temp);

/// The number of threads for an option `threads`, in which 0 asks for the default.
int thread_count(int threads);

/// The maximum length of a read. The contigs of an assembly may be longer than other reads.
std::size_t max_read_length(const Options& options);

}  // namespace gpualign
