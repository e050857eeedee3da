// Aligns batches of sequence pairs on the CPU. docs/smith_waterman.md has an example.
#pragma once

#include <oneapi/tbb/enumerable_thread_specific.h>

#include <span>
#include <vector>

#include <weft/core/kernel.hpp>
#include <weft/kernels/smith_waterman/alignment.hpp>
#include <weft/kernels/smith_waterman/pass.hpp>

namespace weft::sw {

/// Working memory for any number of threads. If the same workspace and the same alignments are
/// reused from batch to batch, no memory is allocated for each pair.
using Workspace = tbb::enumerable_thread_specific<Buffers>;

/// Throws if the options contradict each other, a symbol is not in the alphabet, a score could pass
/// 2^29, or there is not one alignment for each pair.
void check_batch(const Options& options, std::span<const Pair> pairs,
                 std::span<const Alignment> alignments);

/// Aligns each pair of a batch, under affine gap costs: `execute(SmithWaterman(...), schedule)`.
class SmithWaterman {
 public:
  static constexpr std::uint64_t kGrain = std::uint64_t{1} << 24;  // cells: a millisecond or two
  static constexpr std::uint64_t kOverhead = 12'000;  // cells, to bring a pair into a lane and out

  /// `per_lane` is for many pairs, `per_vector` for few or long ones. If a schedule names neither,
  /// the kernel chooses for each pair.
  static std::vector<Variant> variants();

  /// All arguments must outlive the kernel. They are checked before anything is written.
  SmithWaterman(const Options& options, std::span<const Pair> pairs,
                std::span<Alignment> alignments, Workspace& workspace);

  std::size_t size() const { return pairs_.size(); }
  Shape shape(ItemIndex item) const;
  void run(ItemList items, const Schedule& schedule, Counters& counters) const;

  /// Runs `align_reference` on each pair.
  void run_reference() const;

 private:
  const Options& options_;
  std::span<const Pair> pairs_;
  std::span<Alignment> alignments_;
  Workspace& workspace_;
};

/// Aligns one batch, and allocates the working memory and the results itself.
std::vector<Alignment> align(std::span<const Pair> pairs, const Options& options,
                             const Schedule& schedule = {});

}  // namespace weft::sw
