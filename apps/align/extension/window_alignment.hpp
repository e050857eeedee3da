// What the CPU and the GPU share when they align a read to a window: the options for
// Smith-Waterman, and the conversion of its result to a Placement.
#pragma once

#include <algorithm>
#include <optional>

#include <weft/kernels/smith_waterman/alignment.hpp>

#include "align/batch/options.hpp"
#include "align/extension/loci.hpp"

namespace gpualign {

enum class Task { banded, unbanded, score };

class WindowRule {
 public:
  WindowRule(const Options& options, Task task)
      : task_(task),
        end_bonus_(options.exhaustive ? 0 : options.clip),
        min_adjusted_score_(options.min_adjusted_score()) {}

  weft::sw::Options question(const Options& options) const {
    return {.scoring = options.scoring(),
            .output = task_ == Task::score ? weft::sw::Output::score : weft::sw::Output::cigar,
            .band = task_ == Task::banded ? std::optional<std::uint32_t>(kBand) : std::nullopt,
            .end_bonus = end_bonus_};
  }

  constexpr std::int32_t diagonal_in(const Window& window) const {
    return task_ == Task::banded ? static_cast<std::int32_t>(window.diagonal - window.span.begin)
                                 : 0;
  }

  /// Returns the placement without its CIGAR. `alignment` has the score and the coordinates of a
  /// weft::sw::Alignment.
  template <class Alignment>
  constexpr Placement place(const Window& window, const Alignment& alignment,
                            ReadLayout reads) const {
    Placement placement{.parent = reads.fragment_of(window.parent),
                        .read = window.parent,
                        .span = window.span,
                        .contig = window.contig,
                        .begin = static_cast<std::int32_t>(alignment.query_begin),
                        .end = static_cast<std::int32_t>(alignment.query_end),
                        .score = alignment.score,
                        .adjusted_score = alignment.score,
                        .reverse = window.reverse};
    if (task_ == Task::score) return placement;
    placement.span = {window.span.begin + alignment.target_begin,
                      window.span.begin + alignment.target_end};
    if (placement.begin == 0) placement.score -= end_bonus_;
    if (placement.end == reads.length(window.parent)) placement.score -= end_bonus_;
    return placement;
  }

  constexpr bool is_worth_emitting(const Placement& placement) const {
    return placement.span.length() > 0 && placement.adjusted_score >= min_adjusted_score_;
  }

 private:
  Task task_;
  int end_bonus_;
  int min_adjusted_score_;
};

}  // namespace gpualign
