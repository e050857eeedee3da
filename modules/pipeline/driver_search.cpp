#include <weft/pipeline/driver_search.hpp>

#include <algorithm>

namespace weft {
namespace {

constexpr int kPiecesForEachDriver = 2;  ///< the pieces timed for each comparison
constexpr std::size_t kRoundsBetweenTrials = 32;

int more_than(int drivers) { return drivers + std::max(drivers / 2, 1); }
int fewer_than(int drivers) { return drivers - std::max(drivers / 3, 1); }

}  // namespace

void DriverSearch::record(int drivers, double items, double seconds, double core_rate) {
  if (drivers != drivers_) return;
  items_ += items;
  seconds_ += seconds;
  if (++pieces_ < kPiecesForEachDriver * drivers) return;

  const double gain = drivers * (items_ / seconds_ - core_rate);
  if (drivers != held_) {
    climbing_ = gain > held_gain_;
    if (!climbing_) upward_ = !upward_;
  } else if (measured_ && (gain > 1.5 * held_gain_ || 1.5 * gain < held_gain_)) {
    climbing_ = true;  // the speed of the GPU or of the CPU has changed
    upward_ = gain > held_gain_;
  }
  if (drivers == held_ || climbing_) {
    held_ = gain > 0 ? drivers : drivers / 2;
    held_gain_ = std::max(gain, 0.0);
    measured_ = gain > 0 || held_ == 0;
    climbing_ &= held_ > 0;
  }
  change_to(held_);
}

void DriverSearch::advance(std::size_t round, int max_drivers) {
  if (drivers_ != held_ || !measured_ || (!climbing_ && round < next_trial_)) return;
  next_trial_ = round + kRoundsBetweenTrials;
  if (held_ == 0 || (held_ == 1 && !climbing_)) upward_ = true;
  const int tried = std::clamp(upward_ ? more_than(held_) : fewer_than(held_), 1, max_drivers);
  if (tried != held_) return change_to(tried);
  climbing_ = false;
  upward_ = !upward_;
}

void DriverSearch::change_to(int drivers) {
  drivers_ = drivers;
  pieces_ = 0;
  items_ = 0;
  seconds_ = 0;
}

}  // namespace weft
