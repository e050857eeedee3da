#pragma once

#include <functional>
#include <memory>
#include <string>

#include <weft/core/features.hpp>
#include <weft/pipeline/graph.hpp>

namespace weft {

/// One point of a design, ready to run one batch over and over.
class Harness {
 public:
  virtual ~Harness() = default;

  /// Its outputs are dropped.
  virtual void run() = 0;

  /// Runs it once more, and says how its outputs differ from the reference's; empty if they agree.
  /// Call it once.
  virtual std::string check() = 0;

  /// Of all its runs.
  virtual Report report() const = 0;
};

/// A batch and the right answer to it, as the tuner sees them.
struct Workload {
  /// The registry must outlive the harness, which runs on the threads of the current oneTBB arena.
  std::function<std::unique_ptr<Harness>(const Design&, const Registry&)> harness;
  Features features;
  bool graph_for_each_thread = false;  ///< if not, the threads share each firing
};

}  // namespace weft
