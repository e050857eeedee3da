#pragma once

#include <string>
#include <vector>

#include <weft/select/table.hpp>

namespace weft::tuner {

/// Returns log(the design's time / the row's best time). A design with no time counts as the row's
/// slowest.
double slowdown_in(const Table::Row& row, std::size_t design);

/// How well one method of choosing designs does, against an oracle that always chooses the fastest.
struct Score {
  std::string method;
  double share;  ///< its speed / the oracle's, as a geometric mean over the rows
};

/// Cross-validates the predictor and some simpler methods. Each family of inputs is predicted from
/// the other families, choosing only among the default and the designs that won on those. The
/// oracle may choose any design. Throws if there are fewer than two families.
std::vector<Score> assess(const Table& table);

}  // namespace weft::tuner
