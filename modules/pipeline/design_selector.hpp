#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <vector>

#include <weft/core/design.hpp>
#include <weft/pipeline/online_tuner.hpp>

namespace weft {

/// Chooses the design for each batch of a job on the CPU. One thread, the tuning thread, times its
/// batches and runs a few of them under rival designs. The other threads use the leader, which is
/// the fastest design so far. All threads may call it at once.
class DesignSelector {
 public:
  /// Returns the `nth` design to try against this leader, or nullopt if there is none to try. A
  /// design that uses a GPU is passed over.
  using Rivals = std::function<std::optional<Design>(const Design& leader, std::size_t nth)>;

  struct TriedDesign {
    Design design;
    /// Estimates of its time for an average batch, one from each comparison with a leader.
    std::vector<double> batch_seconds;
    double mean_seconds = 0;  ///< their geometric mean
  };

  /// If `rivals` is empty, every batch runs under `first`.
  DesignSelector(Design first, Rivals rivals);

  /// Designs are numbered from 0, which is `first`. The reference stays valid.
  const Design& design(std::size_t number) const;
  std::size_t leader() const;

  /// The number of the design for the tuning thread's next batch.
  std::size_t next() const;

  /// Takes the time of that batch, and its amount of work in any fixed unit.
  void record(double seconds, std::size_t work);

  /// Every design that was chosen for a batch, by number.
  std::vector<TriedDesign> tried() const;

 private:
  struct Entry {
    Design design;
    std::vector<double> relative_costs;  ///< its cost over that of design 0, from each comparison
  };

  std::optional<std::size_t> rival(std::size_t leader, std::size_t nth);

  const Rivals rivals_;
  mutable std::mutex mutex_;
  std::deque<Entry> entries_;
  OnlineTuner tuner_{0, std::bind_front(&DesignSelector::rival, this)};
  double first_seconds_ = 0;  ///< the tuning thread's time under design 0
  double first_batches_ = 0;  ///< and its number of batches
};

}  // namespace weft
