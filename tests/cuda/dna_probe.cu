#include "cuda/dna_probe.hpp"

#include <weft/pipeline/gpu_memory.hpp>

#include "cuda/dna_kernel.hpp"

namespace weft::testing {
namespace {

template <std::size_t kIndex = 0>
auto compiled(DnaKernel kernel) {
  constexpr DnaKernel kOwn = kDnaKernels[kIndex];
  if constexpr (kIndex + 1 < kDnaKernels.size()) {
    if (kernel != kOwn) return compiled<kIndex + 1>(kernel);
  }
  return align_dna<kOwn.task, kOwn.band>;
}

}  // namespace

std::vector<sw::Alignment> align_in_a_block(DnaKernel kernel, std::span<const sw::Pair> pairs,
                                            const sw::DnaOptions& options, unsigned threads,
                                            bool binned) {
  cuda::Stream stream;
  std::vector<cuda::Array<sw::Symbol>> sequences;
  std::vector<sw::Pair> moved(pairs.begin(), pairs.end());
  for (sw::Pair& pair : moved) {
    pair.query = sequences.emplace_back(stream.upload(pair.query)).view();
    pair.target = sequences.emplace_back(stream.upload(pair.target)).view();
  }
  const auto on_gpu = stream.upload(std::span(moved));
  const auto scratch = stream.allocate<std::byte>(4 << 20);
  const cuda::detail::StepTotals start{.scratch = cuda::pool_in(scratch.span(), 0)};
  const auto totals = stream.upload(std::span(&start, 1));
  const auto result = stream.zeros<sw::FlatAlignments>(1);
  cuda::launch(stream, compiled(kernel), {1, threads, cuda::BlockArrays::kSharedBytes},
               on_gpu.view(), options, {.binned = binned}, 0, totals.data(), result.data());

  const sw::FlatAlignments found = stream.fetch(result.data());
  std::vector<sw::FlatAlignment> all(found.all.size());
  std::vector<sw::CigarRun> runs(found.runs.size());
  stream.download(found.all.data(), std::span(all));
  stream.download(found.runs.data(), std::span(runs));
  std::vector<sw::Alignment> alignments(all.size());
  for (std::size_t i = 0; i < all.size(); ++i) alignments[i] = all[i].with_cigar_from(runs);
  return alignments;
}

}  // namespace weft::testing
