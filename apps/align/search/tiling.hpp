// How the matrix of a query against a target is cut into overlapping windows, so that one long
// target fills the SIMD lanes as well as many short ones do.
//
// Most windows overlap by the longest alignment that is possible, so each alignment lies whole in
// one of them. For two long DNA sequences such windows would grow with the square of the query.
// Their matrix is cut into tiles of a fixed size, which hold only pieces of a long alignment.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include <weft/core/portable.hpp>
#include <weft/kernels/smith_waterman/scoring.hpp>

#include "align/search/box.hpp"
#include "align/search/significance.hpp"

namespace gpualign::search {

/// Cuts one sequence into overlapping ranges of nearly equal size, each at most `widest` long.
class Cuts {
 public:
  constexpr Cuts(std::size_t length, std::size_t overlap, std::size_t widest)
      : overlap_(std::min(overlap, length)),
        rest_(length - overlap_),
        count_(length <= widest ? 1 : (rest_ - 1) / (widest - overlap) + 1) {}

  constexpr std::size_t size() const { return count_; }

  constexpr Range operator[](std::size_t i) const {
    return {static_cast<std::uint32_t>(rest_ * i / count_),
            static_cast<std::uint32_t>(rest_ * (i + 1) / count_ + overlap_)};
  }

  /// The indexes of the ranges that contain `part`.
  Range holding(Range part) const {
    const auto first_that = [&](auto holds) {
      return weft::first_where(0U, static_cast<std::uint32_t>(count_),
                               [&](std::uint32_t i) { return holds((*this)[i]); });
    };
    return {first_that([&](Range range) { return range.end >= part.end; }),
            first_that([&](Range range) { return range.begin > part.begin; })};
  }

 private:
  std::size_t overlap_;
  std::size_t rest_;
  std::size_t count_;
};

class Tiling {
 public:
  /// The windows of one matrix, in the order of their positions in the target.
  struct Grid {
    Cuts query;
    Cuts target;

    constexpr std::size_t size() const { return query.size() * target.size(); }
    constexpr Box operator[](std::size_t i) const {
      return {target[i / query.size()], query[i % query.size()]};
    }

    /// Visits the index of each window that contains `box`, in rising order.
    void for_each_holding(const Box& box, const auto& visit) const {
      const Range columns = target.holding(box.target);
      const Range rows = query.holding(box.query);
      for (std::size_t column = columns.begin; column < columns.end; ++column) {
        for (std::size_t row = rows.begin; row < rows.end; ++row)
          visit(column * query.size() + row);
      }
    }
  };

  Tiling(const weft::sw::Scoring& scoring, const std::optional<Significance>& significance);

  /// Whether sequences of these lengths are cut into tiles, so that a window may hold only a piece
  /// of an alignment.
  constexpr bool cuts_alignments(std::size_t query_length, std::size_t target_length) const {
    return tiles_.side > 0 && std::min(query_length, target_length) > tiles_.side / 2 &&
           std::max(query_length, target_length) > 2 * tiles_.side;
  }

  /// The minimum score at which a piece of an alignment in a tile is extended into a hit.
  int min_piece_score() const { return tiles_.min_piece_score; }

  constexpr Grid grid(std::size_t query_length, std::size_t target_length) const {
    constexpr std::size_t kNarrowestWindow = 4096;
    constexpr std::size_t kOverlapsInAWindow = 4;
    if (cuts_alignments(query_length, target_length)) {
      return {{query_length, tiles_.overlap, tiles_.side},
              {target_length, tiles_.overlap, tiles_.side}};
    }
    // The longest alignment matches all of the shorter sequence, and spends its score on gaps.
    const std::size_t shorter = std::min(query_length, target_length);
    const std::size_t overlap = shorter + shorter * highest_score_ / gap_extend_;
    const std::size_t widest = std::max(kNarrowestWindow, kOverlapsInAWindow * overlap);
    // A protein query is not cut, because the kernel is fastest when all SIMD lanes hold one query.
    return {{query_length, overlap, is_dna_ ? widest : query_length},
            {target_length, overlap, widest}};
  }

  /// Cuts a tile into smaller ones with the same overlap. Aligning one window at a time is ten
  /// times slower than scoring many, so a tile that holds a hit is narrowed down by scoring these.
  std::vector<Box> parts_of(const Box& tile) const;

 private:
  struct Tiles {
    std::size_t overlap;
    std::size_t side;
    int min_piece_score;
  };

  int highest_score_;
  int gap_extend_;
  bool is_dna_;
  Tiles tiles_{};  ///< all 0 for protein, and for a scoring with no E-values
};

}  // namespace gpualign::search
