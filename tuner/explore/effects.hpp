#pragma once

#include <span>
#include <string>
#include <vector>

#include "tuner/store/trial.hpp"

namespace weft::tuner {

/// What one parameter does to the cost, when the others are allowed for.
struct Effect {
  struct Level {
    std::string value;
    double factor = 1;  ///< of the cost, against the parameter's best value
    std::size_t trials = 0;
  };

  std::string parameter;
  std::vector<Level> levels;  ///< the best first

  double spread() const { return levels.back().factor; }
};

/// Fits log(cost) as a sum of a term for each setting, to the trials that succeeded. A search
/// crowds its trials around good points, so plain means would credit a value with its company. It
/// gives the parameters that varied, the greatest spread first.
std::vector<Effect> effects_in(std::span<const Trial> trials);

}  // namespace weft::tuner
