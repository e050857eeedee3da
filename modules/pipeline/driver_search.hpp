#pragma once

#include <cstddef>

namespace weft {

/// Seeks the number of threads to drive one GPU: that at which they add most to what their cores
/// would do alone, which may be none. It holds the best that it knows, and now and then tries a
/// neighbour. Time goes in rounds, which are a piece for each of all the threads.
class DriverSearch {
 public:
  int drivers() const { return drivers_; }

  /// Of a full piece that began when the GPU had `drivers`. `core_rate` is in items a second.
  void record(int drivers, double items, double seconds, double core_rate);

  /// Starts a trial, if one is due.
  void advance(std::size_t round, int most);

 private:
  void change_to(int drivers);

  int drivers_ = 1;
  int held_ = 1;  ///< differs from `drivers_` during a trial
  double held_gain_ = 0;
  bool upward_ = true;
  bool climbing_ = true;  ///< the last trial won, so the next need not wait
  bool measured_ = false;
  std::size_t next_trial_ = 0;

  // Since the last verdict.
  int pieces_ = 0;
  double items_ = 0;
  double seconds_ = 0;
};

}  // namespace weft
