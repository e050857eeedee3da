#include <weft/pipeline/online_tuner.hpp>

#include <algorithm>
#include <cmath>

namespace weft {

std::optional<OnlineTuner::Round> OnlineTuner::record(double cost) {
  if (!(cost > 0)) return std::nullopt;
  switch (phase_) {
    case Phase::rest:
      leaders_cost_ = cost;
      if (--rest_ <= 0) challenge();
      return std::nullopt;
    case Phase::leader: return judge(cost);
    default:
      rivals_cost_ = cost;
      lost_ += cost / leaders_cost_ - 1;
      phase_ = phase_ == Phase::warm_up ? Phase::rival : Phase::leader;
      return std::nullopt;
  }
}

void OnlineTuner::challenge() {
  rest_ = kMinRest;
  const std::optional<std::size_t> rival = rivals_(leader_, challenges_++);
  if (!rival) return;
  rival_ = *rival;
  wins_ = 0;
  lost_ = 0;
  phase_ = Phase::warm_up;
}

/// The rest is long enough to pay for what a slow rival cost, unless one stall made it look so.
OnlineTuner::Round OnlineTuner::judge(double after) {
  const Round round{rival_, leader_, rivals_cost_ / std::sqrt(leaders_cost_ * after)};
  leaders_cost_ = after;
  phase_ = Phase::rest;
  if (round.ratio > kWinningRatio) {
    rest_ = std::clamp(lost_ / kLossAllowed, kMinRest, 16 * kMinRest);
  } else if (++wins_ < kRounds) {
    phase_ = Phase::rival;
  } else {
    leader_ = rival_;
    challenges_ = 0;
  }
  return round;
}

}  // namespace weft
