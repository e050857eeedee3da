#include "tuner/explore/tuning_session.hpp"

#include <algorithm>
#include <utility>

#include <weft/core/clock.hpp>

namespace weft::tuner {

TuningSession::TuningSession(std::shared_ptr<Tunable> tunable, const SearchOptions& options,
                             double max_sample_seconds, Store& store)
    : tunable_(std::move(tunable)),
      space_(tunable_->space()),
      options_(options),
      store_(store),
      starts_(tunable_->starts()),
      study_(tunable_->study()),
      runner_(tunable_->executor(),
              {study_.setup.objective, options.seed, options.sample_seconds, max_sample_seconds}) {
  study_.id = store.enrol(study_);
  load_new_trials();
  gained_at_ = resumed_ = tried_.size();
}

void TuningSession::load_new_trials() {
  constexpr double kGain = 0.98;
  for (Trial& trial : store_.trials_of(study_.id, seen_)) {
    seen_ = trial.id;
    const std::optional<Point> point = space_.find(trial.settings);
    if (!point) continue;
    if (tried_.insert(*point).second) {
      observations_.push_back({*point, trial.cost});
      if (search_) search_->tell(observations_.back());
    }
    if (!trial.succeeded()) failed_.insert(trial.settings);
    if (!failed_.contains(trial.settings)) {
      if (!baseline_ || *point == starts_.front()) baseline_ = {trial.settings, trial.cost};
      if (!best_ || trial.cost < kGain * best_->cost) gained_at_ = tried_.size();
      if (!best_ || trial.cost < best_->cost) best_ = trial;
    }
    study_.trials.push_back(std::move(trial));
  }
  replace_failed_baseline();
}

void TuningSession::replace_failed_baseline() {
  if (!baseline_ || !failed_.contains(baseline_->settings)) return;
  const auto sound = std::ranges::find_if(
      study_.trials, [&](const Trial& trial) { return !failed_.contains(trial.settings); });
  baseline_.reset();
  if (sound != study_.trials.end()) baseline_ = {sound->settings, sound->cost};
}

void TuningSession::record(std::span<Trial> trials) {
  for (Trial& trial : trials) {
    if (trial.succeeded()) build_model(trial.settings);
    trial.modelled = tunable_->modelled(*space_.find(trial.settings));
    if (trial.phase != Phase::finals || study_.setup.objective == Objective::memory) continue;
    // Finalists share a process, so their peak memory is taken from their trials in the search.
    const auto alone = std::ranges::find(study_.trials, trial.settings, &Trial::settings);
    trial.bytes = alone == study_.trials.end() ? std::nullopt : alone->bytes;
  }
  store_.add(study_.id, trials);
  load_new_trials();
}

void TuningSession::build_model(const Settings& point) {
  if (!tunable_->build_model(point, study_.traits)) return;
  store_.enrol(study_);
  search_.reset();  // so that the next search has the model as a prior
}

std::optional<Search::Proposal> TuningSession::propose(std::span<const Study> others) {
  for (const std::vector<Point>* given : {&starts_, &std::as_const(hints_)}) {
    for (const Point& point : *given) {
      if (!tried_.contains(point)) return Search::Proposal{point};
    }
  }
  if (!search_) {
    const bool guided = options_.strategy == Strategy::guided;
    search_ = make_search(options_.strategy, space_,
                          guided ? tunable_->priors(study_, others) : std::vector<Prior>(),
                          options_.seed);
    for (const Observation& observation : observations_) search_->tell(observation);
  }
  return search_->ask();
}

std::optional<Stop> TuningSession::reason_to_stop(double deadline) const {
  if (!tried_.contains(starts_.front())) return std::nullopt;
  if (options_.budget && tried_.size() >= *options_.budget) return Stop::budget;
  if (options_.plateau && tried_.size() - gained_at_ >= *options_.plateau) return Stop::plateau;
  const bool hints_tried =
      std::ranges::all_of(hints_, [&](const Point& hint) { return tried_.contains(hint); });
  if (now() >= deadline && hints_tried) return Stop::time;
  return std::nullopt;
}

void TuningSession::search(std::span<const Study> others, double deadline,
                           const Listener& listener) {
  for (const Settings& hint : tunable_->hints(study_, others)) {
    if (const std::optional<Point> point = space_.find(hint)) hints_.push_back(*point);
  }
  if (baseline_) build_model(baseline_->settings);
  for (;;) {
    const std::optional<Stop> reason = reason_to_stop(deadline);
    const std::optional<Search::Proposal> next = reason ? std::nullopt : propose(others);
    if (!next) {
      stop_ = reason.value_or(Stop::exhausted);
      return;
    }
    Trial trial = runner_.run_trial(settings_at(next->point, space_.axes()), baseline_,
                                    best_ ? best_->cost : kFailed);
    trial.expected = next->expected_cost;
    record({&trial, 1});
    listener(tried_.size(), trial, best_ ? &*best_ : nullptr);
  }
}

std::vector<Settings> TuningSession::leaders(std::size_t count) const {
  std::vector<Settings> found;
  for (Trial& trial : study_.standings()) {
    if (trial.succeeded() && found.size() < count) found.push_back(std::move(trial.settings));
  }
  return found;
}

std::vector<Settings> TuningSession::challengers(std::vector<Settings> wanted) const {
  if (std::optional<Settings> usual = tunable_->default_for(wanted.front()))
    wanted.push_back(std::move(*usual));
  for (const Point& start : starts_) wanted.push_back(settings_at(start, space_.axes()));
  for (const Point& hint : hints_) {
    if (tried_.contains(hint)) wanted.push_back(settings_at(hint, space_.axes()));
  }
  std::set<Settings> seen{baseline_->settings};
  std::erase_if(wanted, [&](const Settings& each) {
    return failed_.contains(each) || !space_.find(each) || !seen.insert(each).second;
  });
  return wanted;
}

TuningResult TuningSession::finals(const std::vector<Settings>& other_winners, std::size_t leaders,
                                   const FinalsTime& time) {
  // Slow points leave time for fewer leaders.
  constexpr double kMinLeaders = 3;
  constexpr double kMinSamples = 15;
  const double start = now();
  Verdict verdict;
  // If the baseline fails in the finals, they are run again with the next baseline.
  while (baseline_ && verdict.finalists.empty()) {
    const std::size_t known = failed_.size();
    const double affordable =
        std::max(kMinLeaders, time.longest / (kMinSamples * best_->seconds.value_or(0)));
    std::vector<Settings> wanted =
        this->leaders(static_cast<std::size_t>(std::min(affordable, static_cast<double>(leaders))));
    wanted.insert(wanted.end(), other_winners.begin(), other_winners.end());
    std::vector<Trial> trials = run_finals(runner_, *baseline_, challengers(wanted), time);
    record(trials);
    verdict = Verdict::of(trials);
    if (failed_.size() == known) break;
  }
  TuningResult result{std::move(verdict), study_, {space_.axes().begin(), space_.axes().end()}};
  result.resumed = resumed_;
  result.stop = stop_;
  result.sample_seconds = runner_.sample_seconds();
  result.finals_seconds = now() - start;
  return result;
}

}  // namespace weft::tuner
