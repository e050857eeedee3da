// How points are run. A design runs in a forked child of the tuner, and a program as a command.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "tuner/store/trial.hpp"

namespace weft::tuner {

/// Stands for a cost that is too small for its counter to show, since a cost must be above 0.
inline constexpr double kLeastCost = 1e-9;

/// Takes repeated measurements of one point, and makes a Trial of them.
class Sampler {
 public:
  virtual ~Sampler() = default;

  /// Runs the point until `min_seconds` have passed, and returns the mean cost of one run. Returns
  /// kFailed if this or an earlier run failed.
  virtual double sample(double min_seconds) = 0;

  /// Returns the trial, whose cost is the median of the samples. `sample` must have been called.
  virtual Trial finish() = 0;
};

class Executor {
 public:
  /// Returns a trial for each point of the call to `supervise`.
  using Work = std::function<std::vector<Trial>()>;

  virtual ~Executor() = default;

  /// Runs `work`, which samples these points, so that no crash or hang can stop the tuner. The work
  /// may take `extra_seconds` more than a few runs of each point. If it fails as a whole, every
  /// point gets that outcome.
  virtual std::vector<Trial> supervise(std::span<const Settings> points, double extra_seconds,
                                       const Work& work) = 0;

  /// Only the work that is given to `supervise` may call this.
  virtual std::unique_ptr<Sampler> start(const Settings& point) = 0;

  /// Returns false if going from one of these points to the other needs a new build.
  virtual bool can_alternate(const Settings& /*a*/, const Settings& /*b*/) const { return true; }
};

}  // namespace weft::tuner
