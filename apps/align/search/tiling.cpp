#include "align/search/tiling.hpp"

namespace gpualign::search {
namespace {

constexpr std::size_t kMinTileOverlap = 256;
constexpr std::size_t kOverlapsInATile = 8;
constexpr std::size_t kPartsAlongATile = 5;

/// The fraction of tiles of unrelated sequence that reach `min_piece_score` by chance.
constexpr double kChanceOfAPiece = 0.005;

}  // namespace

Tiling::Tiling(const weft::sw::Scoring& scoring, const std::optional<Significance>& significance)
    : highest_score_(scoring.highest()),
      gap_extend_(scoring.gaps().extend),
      is_dna_(scoring.is_dna()) {
  if (!scoring.is_dna() || !significance) return;
  constexpr std::size_t kUsualSide = kOverlapsInATile * kMinTileOverlap;
  const int min_piece_score =
      significance->min_score(kChanceOfAPiece, {kUsualSide, kUsualSide, kUsualSide});
  const std::size_t overlap =
      std::max(kMinTileOverlap, significance->longest_by_chance(min_piece_score));
  tiles_ = {overlap, kOverlapsInATile * overlap, min_piece_score};
}

std::vector<Box> Tiling::parts_of(const Box& tile) const {
  const std::size_t side = tiles_.overlap + (tiles_.side - tiles_.overlap) / kPartsAlongATile + 1;
  const Grid grid{{tile.query.size(), tiles_.overlap, side},
                  {tile.target.size(), tiles_.overlap, side}};
  std::vector<Box> parts(grid.size());
  for (std::size_t i = 0; i < parts.size(); ++i)
    parts[i] = {grid[i].target.shifted(tile.target.begin), grid[i].query.shifted(tile.query.begin)};
  return parts;
}

}  // namespace gpualign::search
