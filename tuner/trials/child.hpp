#pragma once

#include <functional>
#include <string>

#include "tuner/store/trial.hpp"

namespace weft::tuner {

struct Ending {
  Outcome outcome;   ///< correct, crashed or hung
  std::string text;  ///< what the work returned, or else what became of it
};

/// Does the work in a copy of this process, which ends when this one does. The caller may have used
/// oneTBB, but must be outside any arena, have no other thread, and never have used a GPU.
Ending in_child(const std::function<std::string()>& work, double seconds_allowed);

}  // namespace weft::tuner
