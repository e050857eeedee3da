// Follows an input that drifts, by trying a rival design on a few batches of a long run.
//
//   leader ... leader | rival  rival  leader  rival  leader ... | leader ...
//         rest         warm-up  \___ a round ___/
//
// A rival's batch is judged against the leader's on either side of it, so a slow change in the
// input or in the machine cancels. It must win every round, and goes home at its first loss.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <utility>

namespace weft {

/// It steers one thread's batches. Designs are numbers, which mean something only to the caller.
class OnlineTuner {
 public:
  /// The `nth` rival to try against this leader, if it has any.
  using Rivals = std::function<std::optional<std::size_t>(std::size_t leader, std::size_t nth)>;

  struct Round {
    std::size_t rival;
    std::size_t leader;
    double ratio;  ///< of the rival's cost to the leader's
  };

  OnlineTuner(std::size_t leader, Rivals rivals) : rivals_(std::move(rivals)), leader_(leader) {}

  std::size_t leader() const { return leader_; }

  /// The design for the next batch.
  std::size_t next() const {
    return phase_ == Phase::warm_up || phase_ == Phase::rival ? rival_ : leader_;
  }

  /// What that batch cost for each unit of its work. It returns the round that this ends, if any.
  std::optional<Round> record(double cost);

 private:
  enum class Phase { rest, warm_up, rival, leader };

  static constexpr double kMinRest = 24;  ///< in batches
  static constexpr double kLossAllowed = 0.005;
  static constexpr double kWinningRatio = 0.98;
  static constexpr int kRounds = 4;

  void challenge();
  Round judge(double after);

  Rivals rivals_;
  std::size_t leader_;
  std::size_t rival_ = 0;
  std::size_t challenges_ = 0;  ///< since the lead changed
  Phase phase_ = Phase::rest;
  double rest_ = kMinRest;
  int wins_ = 0;
  double leaders_cost_ = 0;
  double rivals_cost_ = 0;
  double lost_ = 0;  ///< to this rival, in batches
};

}  // namespace weft
