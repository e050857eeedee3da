// Scores a few queries against many targets, to find the pairs that are worth aligning.
//
// With s the score of a query symbol against a target symbol, and every value at least 0:
//
//   M(i, j) = H(i-1, j-1) + s(i, j)            the best that ends with this pair of symbols
//   G(i, j) = max(T(i-1, j), T(i, j-1))        the best that ends in a gap
//   H(i, j) = max(M(i, j), G(i, j))
//   T(i, j) = max(M(i, j) - open - extend, G(i, j) - extend)
//
// A pair's score is the highest M, or kMaxScanScore if that is less. This is Smith-Waterman with
// one state for both kinds of gap, so an insertion next to a deletion is opened only once. It takes
// seven operations for a cell in place of nine, and never scores less. A gapless scan has no G or
// T, and takes two.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <weft/core/kernel.hpp>
#include <weft/core/ragged.hpp>
#include <weft/kernels/smith_waterman/alignment.hpp>

namespace weft::sw {

using ScanScore = std::uint8_t;
inline constexpr int kMaxScanScore = 255;

enum class ScanKind {
  gapless,  ///< the best score of any stretch of any diagonal
  gapped,   ///< an upper bound on the local Smith-Waterman score
};

/// Every query against every target. Symbols are not checked, and must be in the scoring's
/// alphabet.
struct ScanBatch {
  const Scoring& scoring;
  ScanKind kind;
  RaggedView<const Symbol> queries;
  RaggedView<const Symbol> targets;
  std::span<ScanScore> scores;  ///< for each query, a row with the score of each target
};

/// The scalar recurrence. Every device must give the same score.
ScanScore scan_reference(const Scoring& scoring, ScanKind kind, Sequence query, Sequence target);

/// The CPU's kernel, whose items are the targets: `execute(Scan(batch), schedule)`. Consecutive
/// targets share a vector, so they should be sorted by length, or the schedule should bin them.
class Scan {
 public:
  static constexpr std::uint64_t kGrain = std::uint64_t{1} << 27;  // cells: a millisecond or two

  static std::vector<Variant> variants();

  /// Throws unless there is one score for each pair.
  explicit Scan(const ScanBatch& batch);

  std::size_t size() const { return batch_.targets.size(); }
  Shape shape(ItemIndex target) const;
  void run(ItemList targets, const Schedule& schedule, Counters& counters) const;
  void run_reference() const;

 private:
  ScanBatch batch_;
};

}  // namespace weft::sw
