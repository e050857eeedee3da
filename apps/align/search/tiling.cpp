#include "align/search/tiling.hpp"

namespace gpualign::search {
namespace {

constexpr std::size_t kNarrowestWindow = 4096;
constexpr std::size_t kOverlapsInAWindow = 4;

constexpr std::size_t kMinTileOverlap = 256;
constexpr std::size_t kOverlapsInATile = 8;
constexpr std::size_t kPartsAlongATile = 5;

/// The fraction of tiles of unrelated sequence that reach `min_piece_score` by chance.
constexpr double kChanceOfAPiece = 0.005;

}  // namespace

Tiling::Tiling(const weft::sw::Scoring& scoring, const std::optional<Significance>& significance)
    : scoring_(scoring) {
  if (!scoring.is_dna() || !significance) return;
  constexpr std::size_t kUsualSide = kOverlapsInATile * kMinTileOverlap;
  const int min_piece_score =
      significance->min_score(kChanceOfAPiece, {kUsualSide, kUsualSide, kUsualSide});
  const std::size_t overlap =
      std::max(kMinTileOverlap, significance->longest_by_chance(min_piece_score));
  tiles_ = {overlap, kOverlapsInATile * overlap, min_piece_score};
}

bool Tiling::cuts_alignments(std::size_t query_length, std::size_t target_length) const {
  return tiles_ && std::min(query_length, target_length) > tiles_->side / 2 &&
         std::max(query_length, target_length) > 2 * tiles_->side;
}

Tiling::Grid Tiling::grid(std::size_t query_length, std::size_t target_length) const {
  if (cuts_alignments(query_length, target_length)) {
    return {{query_length, tiles_->overlap, tiles_->side},
            {target_length, tiles_->overlap, tiles_->side}};
  }
  // The longest alignment matches all of the shorter sequence, and spends its score on gaps.
  const std::size_t shorter = std::min(query_length, target_length);
  const std::size_t overlap = shorter + shorter * scoring_.highest() / scoring_.gaps().extend;
  const std::size_t widest = std::max(kNarrowestWindow, kOverlapsInAWindow * overlap);
  // A protein query is not cut, because the kernel is fastest when all SIMD lanes hold one query.
  return {{query_length, overlap, scoring_.is_dna() ? widest : query_length},
          {target_length, overlap, widest}};
}

std::vector<Box> Tiling::parts_of(const Box& tile) const {
  const std::size_t side =
      tiles_->overlap + (tiles_->side - tiles_->overlap) / kPartsAlongATile + 1;
  const Cuts rows(tile.query.size(), tiles_->overlap, side);
  const Cuts columns(tile.target.size(), tiles_->overlap, side);
  std::vector<Box> parts;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    for (std::size_t row = 0; row < rows.size(); ++row)
      parts.push_back(
          {columns[column].shifted(tile.target.begin), rows[row].shifted(tile.query.begin)});
  }
  return parts;
}

}  // namespace gpualign::search
