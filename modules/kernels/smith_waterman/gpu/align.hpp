// Smith-Waterman on a GPU. Its results are identical to the CPU's, including how ties are broken.
#pragma once

#include <cstdint>
#include <span>

#include <weft/core/counters.hpp>
#include <weft/cuda/stream.hpp>
#include <weft/kernels/smith_waterman/alignment.hpp>
#include <weft/strategies/schedule.hpp>

namespace weft::sw::gpu {

/// An Alignment on the GPU. Its CIGAR is `runs` elements of `DeviceAlignments::runs`, from
/// `first_run` on.
struct DeviceAlignment {
  int score;
  std::uint32_t query_begin;
  std::uint32_t query_end;
  std::uint32_t target_begin;
  std::uint32_t target_end;
  std::uint32_t first_run;
  std::uint32_t runs;

  Alignment with_cigar_from(std::span<const CigarRun> all_runs) const {
    const std::span cigar = all_runs.subspan(first_run, runs);
    return {score, query_begin, query_end, target_begin, target_end, {cigar.begin(), cigar.end()}};
  }
};

struct DeviceAlignments {
  cuda::Array<DeviceAlignment> alignments;
  cuda::Array<CigarRun> runs;
  std::size_t runs_used = 0;
  Counters counters;
};

/// Aligns pairs that are on the GPU, as are their sequences. Options and symbols are not checked.
/// A launch takes about `max_cells` cells at most, where a 32-bit cell counts as 8. With 0, only a
/// GPU that has a display's watchdog gets a limit.
DeviceAlignments find(cuda::Stream& stream, std::span<const Pair> pairs, const Options& options,
                      const Schedule& schedule, std::uint64_t max_cells = 0);

/// Aligns any number of pairs that are on the host. Throws as sw::check_batch does.
Counters align(cuda::Stream& stream, std::span<const Pair> pairs, std::span<Alignment> alignments,
               const Options& options, const Schedule& schedule = {});

/// Returns roughly how many bytes of GPU memory a pair needs.
inline std::size_t bytes_of(const Pair& pair) {
  return sizeof(Pair) + sizeof(DeviceAlignment) + pair.query.size() + pair.target.size();
}

}  // namespace weft::sw::gpu
