#pragma once

#include <span>
#include <string>
#include <vector>

#include "tuner/store/trial.hpp"

namespace weft::tuner {

/// The effect of one parameter on the cost, adjusted for the effects of the other parameters.
struct Effect {
  struct Level {
    std::string value;
    double factor = 1;  ///< the cost with this value, relative to the parameter's best value
    std::size_t trials = 0;
  };

  std::string parameter;
  std::vector<Level> levels;  ///< the best first

  double spread() const { return levels.back().factor; }
};

/// Fits log(cost) of the successful trials as a sum of one term for each setting. A search clusters
/// its trials around good points, so plain means would credit a value with the effects of the
/// values that it was tried with. Returns the parameters that varied, greatest spread first. It
/// leaves out those that seem to have an effect, but only one that noise could explain.
std::vector<Effect> effects_in(std::span<const Trial> trials);

}  // namespace weft::tuner
