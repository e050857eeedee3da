#pragma once

#include <functional>
#include <string>

#include "tuner/store/trial.hpp"

namespace weft::tuner {

/// How work in a child process ended.
struct ChildResult {
  Outcome outcome;   ///< correct, crashed or hung
  std::string text;  ///< what the work returned, or else why it failed
};

/// Runs `work` in a forked child, which is killed after `seconds_allowed` or when this process
/// ends. The caller may have used oneTBB, but must be outside any arena, have no other thread, and
/// never have used a GPU.
ChildResult in_child(const std::function<std::string()>& work, double seconds_allowed);

}  // namespace weft::tuner
