#include "tuner/store/verdict.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <set>

namespace weft::tuner {
namespace {

/// A running program switches to a rival that wins this many comparisons in a row.
constexpr std::size_t kOnlineComparisons = 4;

/// A running program's samples are not paired, but each is already relative to the baseline's cost.
/// Their interval is the range of the latest few.
Ratio online_ratio(const Trial& trial, const Trial& baseline) {
  const double median = trial.cost / baseline.cost;
  if (trial.samples.size() < kOnlineComparisons) return {median};
  const auto [lowest, highest] =
      std::ranges::minmax(std::span(trial.samples).last(kOnlineComparisons));
  return {median, std::min(lowest / baseline.cost, median),
          std::max(highest / baseline.cost, median)};
}

/// The trials of a round are stored together, so they have consecutive ids and nearly one time.
bool continues(std::span<const Trial> round, const Trial& next) {
  constexpr double kMaxGapSeconds = 0.02;
  return next.id == round.back().id + 1 &&
         std::abs(seconds_at(next.time) - seconds_at(round.back().time)) < kMaxGapSeconds &&
         std::ranges::count(round, next.settings, &Trial::settings) == 0;
}

}  // namespace

Verdict Verdict::of(std::span<const Trial> finals) {
  if (finals.empty() || !finals.front().succeeded()) return {};
  const Trial& first = finals.front();
  Verdict verdict{first.settings, {{first, {1, 1, 1}}}};
  for (const Trial& trial : finals.subspan(1)) {
    if (!trial.succeeded()) continue;
    verdict.finalists.push_back(
        {trial, trial.phase == Phase::online
                    ? online_ratio(trial, first)
                    : Ratio::of(trial.samples, first.samples, finals.size() - 1)});
  }
  std::ranges::stable_sort(verdict.finalists, {},
                           [](const Finalist& each) { return each.ratio.median; });
  return verdict;
}

const Verdict::Finalist& Verdict::winner() const {
  const auto gains = std::ranges::find_if(finalists, &Ratio::is_a_gain, &Finalist::ratio);
  return gains == finalists.end() ? *find(baseline) : *gains;
}

const Verdict::Finalist* Verdict::find(const Settings& settings) const {
  const auto found = std::ranges::find_if(
      finalists, [&](const Finalist& each) { return each.trial.settings == settings; });
  return found == finalists.end() ? nullptr : &*found;
}

double Verdict::trusted_ratio(const Finalist& finalist) const {
  constexpr double kTieBreak = 1.001;  // so that the winner stays ahead in a table
  const Finalist& best = winner();
  if (&finalist == &best) return best.ratio.median;
  return std::max(finalist.ratio.weighed(), kTieBreak * best.ratio.median);
}

std::optional<double> Verdict::hidden_gain() const {
  if (winner().ratio.is_a_gain()) return std::nullopt;
  std::optional<double> greatest;
  for (const auto& [trial, ratio] : finalists) {
    // A finalist without an interval was dropped early. That hides nothing if it was slower.
    if (ratio.may_hide_a_gain() && (ratio.is_bounded() || ratio.median < 1))
      greatest = std::max(greatest.value_or(1), 1 / ratio.at_least);
  }
  return greatest;
}

std::string Verdict::text() const {
  if (finalists.size() == 1) return "No gain: no other point was compared with the baseline.";
  const auto& [trial, ratio] = winner();
  if (ratio.is_a_gain()) {
    return fmt::format(
        "The winner gains {:.2f}x, and at least {:.2f}x {}.", 1 / ratio.median, 1 / ratio.at_most,
        trial.phase == Phase::online ? "in its last comparisons while the program ran"
                                     : "with 99% confidence");
  }
  const std::optional<double> hidden = hidden_gain();
  if (!hidden) return "No gain: no point beats the baseline by more than the noise.";
  if (!std::isfinite(*hidden)) return "No gain is confirmed: there are too few samples to tell.";
  return fmt::format("No gain is confirmed, but noise may hide up to {:.0f}%.",
                     100 * (*hidden - 1));
}

std::vector<Verdict> verdicts_of(const Study& study) {
  std::set<Settings> failed;
  std::vector<std::vector<Trial>> rounds;
  for (const Trial& trial : study.trials) {
    if (!trial.succeeded()) failed.insert(trial.settings);
    if (trial.phase == Phase::search) continue;
    if (rounds.empty() || !continues(rounds.back(), trial)) rounds.emplace_back();
    rounds.back().push_back(trial);
  }
  std::vector<Verdict> verdicts;
  for (const std::vector<Trial>& round : std::views::reverse(rounds)) {
    if (failed.contains(round.front().settings)) continue;
    std::erase_if(verdicts.emplace_back(Verdict::of(round)).finalists,
                  [&](const auto& each) { return failed.contains(each.trial.settings); });
  }
  return verdicts;
}

std::string verdict_text(const Study& study) {
  const std::vector<Verdict> verdicts = verdicts_of(study);
  if (!verdicts.empty()) return verdicts.front().text();
  if (std::ranges::none_of(study.trials, &Trial::succeeded)) return "No point ran correctly.";
  return study.setup.build == kImported
             ? "Not confirmed: another tuner measured these points."
             : "Not confirmed: the search has had no finals. Run tuner explore again.";
}

}  // namespace weft::tuner
