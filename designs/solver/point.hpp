#pragma once

#include <string>
#include <vector>

namespace weft::designs {

/// A parameter that a design lists.
struct Axis {
  std::string name;                 ///< such as `extend.binning.ratio`
  std::vector<std::string> values;  ///< as listed, so the default is first
  std::vector<double> numbers;      ///< the same values; empty if they are words
};

/// For each axis of a space, the index of one of its values, or kAbsent.
using Point = std::vector<int>;

/// The parameter does not exist at this point, as `binning.ratio` does not under `binning=sorted`.
inline constexpr int kAbsent = -1;

}  // namespace weft::designs
