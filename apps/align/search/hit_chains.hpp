// The hits of a long query are extended in narrow bands, so an alignment with long gaps, such as
// that of a transcript to its gene, is first found as several hits. Chaining finds the hits that
// one alignment might join, so that a wide band is needed only where they lie.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "align/search/items.hpp"

namespace gpualign::search {

/// A range of diagonals, with both ends included. A diagonal is a position in the target minus a
/// position in the query.
struct Diagonals {
  std::int64_t lowest;
  std::int64_t highest;
};

Diagonals diagonals_of(const weft::sw::Alignment& alignment);

/// Two or more hits on one strand that chains connect.
struct ChainedHits {
  Hit best;
  Box box;  ///< the smallest box that contains all the hits
  Diagonals diagonals;
};

/// Returns the groups of hits that are linked. Two hits are linked if one follows the other in both
/// sequences, and the chains on both sides score more than the link costs. That cost is a low
/// estimate, so only an alignment can confirm a link. The hits must be in the order of their ends
/// in the target.
std::vector<ChainedHits> chain(std::span<const Hit* const> hits, const weft::sw::Scoring& scoring);

}  // namespace gpualign::search
