#pragma once

#include <cstddef>

namespace weft {

/// Finds how many CPU threads should drive (send work to) one GPU, by hill climbing. The best
/// number adds the most throughput over what those threads would compute on their own cores, and
/// may be 0. The search keeps the best number so far, and now and then tries a nearby one. Time is
/// counted in rounds: a round is one piece of work for each thread of the program.
class DriverSearch {
 public:
  /// `drivers` is the number to start with.
  explicit DriverSearch(int drivers = 1) : drivers_(drivers), held_(drivers) {}

  int drivers() const { return drivers_; }

  /// Records the time of a full-sized piece that began when the GPU had `drivers` threads.
  /// `core_rate` is the throughput of one CPU core, in items per second.
  void record(int drivers, double items, double seconds, double core_rate);

  /// Starts a trial of another number of drivers, at most `max_drivers`, if a trial is due.
  void advance(std::size_t round, int max_drivers);

 private:
  void change_to(int drivers);

  int drivers_;
  int held_;  ///< the best number so far; `drivers_` differs from it during a trial
  double held_gain_ = 0;
  bool upward_ = true;
  bool climbing_ = true;  ///< the last trial won, so the next need not wait
  bool measured_ = false;
  std::size_t next_trial_ = 0;

  // Totals since the last comparison.
  int pieces_ = 0;
  double items_ = 0;
  double seconds_ = 0;
};

}  // namespace weft
