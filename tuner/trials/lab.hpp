// Measures candidates on a machine whose speed wanders, each time in a child process.
//
// A sample means little alone, so it is paired with one of a yardstick: a candidate whose cost is
// already fixed. The candidate's cost is the yardstick's, times their median ratio.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "tuner/trials/runner.hpp"

namespace weft::tuner {

struct Yardstick {
  Candidate candidate;
  double cost;
};

class Lab {
 public:
  struct Rules {
    Objective objective = Objective::time;
    std::optional<double> trial_seconds;  ///< after which a trial has hung
    double reference_seconds = 0;         ///< the scale of that limit, if none is given
  };

  /// The references must outlive it. Throws if the objective cannot be measured here.
  Lab(const Workload& workload, const Registry& registry, const Rules& rules);

  /// Takes fewer samples of a candidate that is clearly behind `best`.
  Trial try_out(const Candidate& candidate, const std::optional<Yardstick>& yardstick, double best);

  /// Runs the yardstick and its rivals in turn, in several processes, for about this long. It gives
  /// a trial of each, in that order, whose samples pair up as far as they go. If the yardstick
  /// fails, it gives only the failures.
  std::vector<Trial> race(const Yardstick& yardstick, std::span<const Candidate> rivals,
                          double seconds);

 private:
  using Work = std::function<std::vector<Trial>(const EnergyMeter&)>;

  /// If the child fails, that is the outcome of all the candidates.
  std::vector<Trial> supervise(std::span<const Candidate> candidates, double extra_seconds,
                               const Work& work) const;
  std::vector<Trial> heat(std::span<const Candidate> field, double seconds);

  const Workload& workload_;
  const Registry& registry_;
  Rules rules_;
  double usual_seconds_;  ///< of a whole trial
};

}  // namespace weft::tuner
