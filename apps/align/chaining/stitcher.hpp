#pragma once

#include <span>
#include <vector>

#include "align/chaining/inversions.hpp"
#include "align/chaining/path_cutter.hpp"

namespace gpualign {

/// Joins the aligned chain pieces of a read into placements, and appends their CIGARs to
/// `Context::cigars`.
class Stitcher {
 public:
  explicit Stitcher(Context& context)
      : context_(context), path_(context), cutter_(context.options) {}

  /// `pieces` is a series of runs, each in order from a left end to a right end.
  std::span<const Placement> stitch(std::span<const ChainPiece> pieces);

 private:
  bool is_accurate(std::span<const ChainPiece> pieces) const;
  void add_parts(Path::Point from, int end, bool accurate);
  void cut_out(std::span<const Inversion> inversions);

  Context& context_;
  Path path_;
  PathCutter cutter_;
  InversionFinder inversions_;
  std::vector<Placement> placements_;
  std::vector<ErrorRate> errors_;  ///< the error rate of each of `placements_`
};

}  // namespace gpualign
