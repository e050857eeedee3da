#pragma once

#include <string>
#include <vector>

#include <weft/select/table.hpp>

namespace weft::tuner {

/// A design's time over the row's best, as a logarithm. One with no time counts as the slowest.
double slowdown_in(const Table::Row& row, std::size_t design);

struct Score {
  std::string method;
  double share;  ///< of the oracle's speed, as a geometric mean over the rows
};

/// Predicts each family of inputs from the others, and among the designs that won on those. The
/// oracle knows all the designs. Throws unless there are two families.
std::vector<Score> assess(const Table& table);

}  // namespace weft::tuner
