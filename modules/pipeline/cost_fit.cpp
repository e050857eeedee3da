#include <weft/pipeline/cost_fit.hpp>

#include <algorithm>
#include <cmath>

namespace weft {
namespace {

/// A piece has at most this many times the items of recent ones: the fit is not trusted further.
constexpr double kGrowth = 8;

/// The weight of a new piece in the moving averages, which smooth out noise but follow a drift.
constexpr double kWeight = 0.25;

/// If a piece's time differs from the prediction by more than this factor, the device's speed has
/// changed, and the piece replaces the moving averages.
constexpr double kChangeRatio = 2;

constexpr double kMaxFixedShare = 0.9;

}  // namespace

/// Returns the fixed cost implied by the line through this measurement and the average full piece.
double CostFit::intercept_with(double items, double seconds) const {
  const double slope = (seconds_ - seconds) / (items_ - items);
  return std::clamp(seconds - items * slope, 0.0, kMaxFixedShare * std::min(seconds, seconds_));
}

void CostFit::calibrate(double items, double seconds, double max_items) {
  constexpr double kLongEnough = 0.01;
  if (items <= items_) return;
  if (items_ > 0) fixed_ = intercept_with(items, seconds);
  const bool shows_rate = items_ > 0 && seconds > std::max(kLongEnough, 3 * fixed_);
  calibrated_ = shows_rate || seconds > 2 * kGrowth * kLongEnough || items >= max_items;
  items_ = items;
  seconds_ = seconds;
}

void CostFit::record_full(double items, double seconds) {
  const double ratio = seconds / seconds_for(items);
  const double weight = ratio > kChangeRatio || ratio < 1 / kChangeRatio ? 1 : kWeight;
  items_ = std::lerp(items_, items, weight);
  seconds_ = std::lerp(seconds_, seconds, weight);
  fixed_ = std::min(fixed_, kMaxFixedShare * seconds_);
}

void CostFit::record_probe(double items, double seconds) {
  if (2 * items < items_) fixed_ = std::lerp(fixed_, intercept_with(items, seconds), kWeight);
}

double CostFit::items_in(double seconds) const {
  const double max_items = std::max(kGrowth * items_, 1.0);
  return calibrated_ ? std::clamp((seconds - fixed_) / seconds_per_item(), 1.0, max_items)
                     : max_items;
}

}  // namespace weft
