// Smith-Waterman on a GPU. Its answers are the CPU's, ties and all.
#pragma once

#include <cstdint>
#include <span>

#include <weft/core/counters.hpp>
#include <weft/cuda/stream.hpp>
#include <weft/kernels/smith_waterman/alignment.hpp>
#include <weft/strategies/schedule.hpp>

namespace weft::sw::gpu {

/// An Alignment, with its CIGAR among the batch's.
struct Found {
  int score;
  std::uint32_t query_begin;
  std::uint32_t query_end;
  std::uint32_t target_begin;
  std::uint32_t target_end;
  std::uint32_t first_run;
  std::uint32_t runs;
};

struct Findings {
  cuda::Array<Found> alignments;
  cuda::Array<CigarRun> runs;
  std::size_t runs_used = 0;
  Counters counters;
};

/// For pairs that are on the GPU, as are their sequences. Options and symbols are taken on trust.
Findings find(cuda::Stream& stream, std::span<const Pair> pairs, const Options& options,
              const Schedule& schedule);

/// For any number of pairs on the host. Throws as sw::check_batch does.
Counters align(cuda::Stream& stream, std::span<const Pair> pairs, std::span<Alignment> alignments,
               const Options& options, const Schedule& schedule = {});

/// About what a pair takes of the GPU's memory.
inline std::size_t bytes_of(const Pair& pair) {
  return sizeof(Pair) + sizeof(Found) + pair.query.size() + pair.target.size();
}

}  // namespace weft::sw::gpu
