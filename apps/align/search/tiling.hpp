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

#include <weft/kernels/smith_waterman/scoring.hpp>

#include "align/search/box.hpp"
#include "align/search/significance.hpp"

namespace gpualign::search {

/// Cuts one sequence into overlapping ranges of nearly equal size, each at most `widest` long.
class Cuts {
 public:
  Cuts(std::size_t length, std::size_t overlap, std::size_t widest)
      : overlap_(std::min(overlap, length)),
        rest_(length - overlap_),
        count_(length <= widest ? 1 : (rest_ - 1) / (widest - overlap) + 1) {}

  std::size_t size() const { return count_; }

  Range operator[](std::size_t i) const {
    return {static_cast<std::uint32_t>(rest_ * i / count_),
            static_cast<std::uint32_t>(rest_ * (i + 1) / count_ + overlap_)};
  }

 private:
  std::size_t overlap_;
  std::size_t rest_;
  std::size_t count_;
};

class Tiling {
 public:
  struct Grid {
    Cuts query;
    Cuts target;
  };

  Tiling(const weft::sw::Scoring& scoring, const std::optional<Significance>& significance);

  /// Whether sequences of these lengths are cut into tiles, so that a window may hold only a piece
  /// of an alignment.
  bool cuts_alignments(std::size_t query_length, std::size_t target_length) const;

  /// The minimum score at which a piece of an alignment in a tile is extended into a hit.
  int min_piece_score() const { return tiles_->min_piece_score; }

  Grid grid(std::size_t query_length, std::size_t target_length) const;

  /// Cuts a tile into smaller ones with the same overlap. Aligning one window at a time is ten
  /// times slower than scoring many, so a tile that holds a hit is narrowed down by scoring these.
  std::vector<Box> parts_of(const Box& tile) const;

 private:
  struct Tiles {
    std::size_t overlap;
    std::size_t side;
    int min_piece_score;
  };

  weft::sw::Scoring scoring_;
  std::optional<Tiles> tiles_;  ///< nullopt for protein, and for a scoring with no E-values
};

}  // namespace gpualign::search
