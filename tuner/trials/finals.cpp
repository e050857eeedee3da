#include "tuner/trials/finals.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <weft/core/clock.hpp>

#include "tuner/store/statistics.hpp"

namespace weft::tuner {
namespace {

/// A heat is the rounds of one process. All the finalists run in the first few heats.
constexpr int kHeats = 3;
constexpr int kMinRoundsInHeat = 5;
constexpr int kMaxRoundsInHeat = 20;
/// When the time is up, this many points that seem to gain may still go on to this many rounds,
/// since fewer can rarely confirm a gain.
constexpr std::size_t kMaxInOvertime = 2;
constexpr std::size_t kRoundsInOvertime = 40;

enum class TimeLeft { plenty, some, none };

/// The less time is left, the more promising a challenger has to be.
bool is_worth_more(const Ratio& ratio, TimeLeft time) {
  const bool seems_to_gain = ratio.moved_by(1) < 0.98;
  const bool may_gain_much = ratio.moved_by(-3) < 1 / 1.15;
  return seems_to_gain || (time != TimeLeft::none && may_gain_much) ||
         (time == TimeLeft::plenty && (ratio.median < 0.98 || ratio.may_hide_a_gain()));
}

class Finals {
 public:
  Finals(TrialRunner& runner, const Baseline& baseline, std::span<const Settings> challengers)
      : runner_(runner), baseline_cost_(baseline.cost), running_(challengers.size()) {
    trials_.push_back({.settings = baseline.settings});
    for (const Settings& settings : challengers) trials_.push_back({.settings = settings});
    std::iota(running_.begin(), running_.end(), 1);
  }

  std::size_t rounds() const { return trials_.front().samples.size(); }

  /// Samples the baseline and the challengers that are still running. Returns false if a failure
  /// has left it without samples.
  bool run_heat(int min_rounds, double seconds) {
    std::vector<Settings> points{trials_.front().settings};
    for (const std::size_t i : running_) points.push_back(trials_[i].settings);
    std::vector<Trial> heat = runner_.sample_in_turn(points, min_rounds, kMaxRoundsInHeat, seconds);
    const bool sampled = !heat.front().samples.empty();
    trials_.front().extend(std::move(heat.front()));
    for (std::size_t i = 0; i < running_.size(); ++i)
      trials_[running_[i]].extend(std::move(heat[i + 1]));
    std::erase_if(running_, [&](std::size_t i) { return !trials_[i].succeeded() || failed(); });
    std::ranges::stable_sort(running_, {}, [&](std::size_t i) { return ratio_of(i).median; });
    return sampled;
  }

  bool failed() const { return !trials_.front().succeeded(); }

  /// Drops each challenger that is well behind the leader. One that may beat the baseline stays
  /// until it has an interval.
  void drop_the_slow() {
    constexpr double kWellBehind = 1.15;
    if (running_.empty()) return;
    const double leader = std::min(ratio_of(running_.front()).median, 1.0);
    std::erase_if(running_, [&](std::size_t i) {
      const Ratio ratio = ratio_of(i);
      return ratio.moved_by(-3) > kWellBehind * (ratio.is_bounded() ? leader : 1);
    });
  }

  /// Keeps the challengers that are worth more samples and are ahead of any confirmed gain. Returns
  /// false if none is left.
  bool keep_the_open(TimeLeft time) {
    const auto confirmed =
        std::ranges::find_if(running_, [&](std::size_t i) { return ratio_of(i).is_a_gain(); });
    running_.erase(confirmed, running_.end());
    std::erase_if(running_, [&](std::size_t i) { return !is_worth_more(ratio_of(i), time); });
    if (time == TimeLeft::none) running_.resize(std::min(running_.size(), kMaxInOvertime));
    return !running_.empty();
  }

  std::vector<Trial> results() const {
    std::vector<Trial> results;
    for (std::size_t i = 0; i < trials_.size(); ++i) {
      if (trials_[i].succeeded() && (failed() || trials_[i].samples.empty())) continue;
      Trial& trial = results.emplace_back(trials_[i]);
      trial.phase = Phase::finals;
      runner_.set_cost(trial, baseline_cost_ * ratio_of(i).median);
    }
    return results;
  }

 private:
  Ratio ratio_of(std::size_t i) const {
    return Ratio::of(trials_[i].samples, trials_.front().samples, trials_.size() - 1);
  }

  TrialRunner& runner_;
  const double baseline_cost_;
  std::vector<Trial> trials_;         ///< the baseline's first
  std::vector<std::size_t> running_;  ///< the challengers that are still sampled, the best first
};

}  // namespace

std::vector<Trial> run_finals(TrialRunner& runner, const Baseline& baseline,
                              std::span<const Settings> challengers, const FinalsTime& time) {
  const double start = now();
  Finals finals(runner, baseline, challengers);
  int spoilt = 0;  // heats that a failure left without samples
  for (int heats = 0; heats < kHeats && spoilt < kHeats && !finals.failed();) {
    if (finals.run_heat(kMinRoundsInHeat, challengers.empty() ? 0 : time.usual / kHeats)) {
      finals.drop_the_slow();
      ++heats;
    } else {
      ++spoilt;
    }
  }
  while (spoilt < kHeats && std::cmp_less(finals.rounds(), time.max_rounds)) {
    TimeLeft left = now() - start < time.patient ? TimeLeft::plenty : TimeLeft::some;
    if (now() - start >= time.longest) left = TimeLeft::none;
    if (left == TimeLeft::none && finals.rounds() >= kRoundsInOvertime) break;
    if (!finals.keep_the_open(left)) break;
    spoilt += finals.run_heat(kMinRoundsInHeat, 0) ? 0 : 1;
  }
  return finals.results();
}

}  // namespace weft::tuner
