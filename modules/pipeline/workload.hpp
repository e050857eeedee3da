#pragma once

#include <functional>
#include <memory>
#include <string>

#include <weft/core/features.hpp>
#include <weft/pipeline/graph.hpp>

namespace weft {

/// A graph built for one point of a design (one choice of its settings), which can run the same
/// batch many times.
class Harness {
 public:
  virtual ~Harness() = default;

  /// Runs the batch, and discards the outputs.
  virtual void run() = 0;

  /// Runs the batch once more, and describes how its outputs differ from the reference's. Returns
  /// an empty string if they agree. Call this at most once.
  virtual std::string check() = 0;

  /// Returns the counters, summed over all runs.
  virtual Report report() const = 0;
};

/// A batch and the right answer to it, as the tuner sees them.
struct Workload {
  /// The registry must outlive the harness, which runs on the threads of the current oneTBB arena.
  std::function<std::unique_ptr<Harness>(const Design&, const Registry&)> harness;
  Features features;
  /// If false, the threads share each run of a module in one graph.
  bool graph_for_each_thread = false;
};

}  // namespace weft
