#include "tuner/explore/tuning_session.hpp"

#include <algorithm>
#include <utility>

#include <weft/core/clock.hpp>
#include <weft/cpu/target.hpp>

#include "tuner/explore/priors.hpp"

namespace weft::tuner {

const TuningResult::Finalist& TuningResult::winner() const {
  const auto gains = std::ranges::find_if(finalists, &Ratio::is_a_gain, &Finalist::ratio);
  if (gains != finalists.end()) return *gains;
  return *std::ranges::find(finalists, baseline,
                            [](const Finalist& each) { return each.trial.settings; });
}

TuningSession::TuningSession(const Subject& subject, const Input& input,
                             const SearchOptions& options, const Machine& machine, Store& store)
    : subject_(subject),
      options_(options),
      machine_(machine),
      store_(store),
      start_time_(now()),
      workload_(input.make()),
      space_(subject.given(workload_.features), options),
      starts_{space_.default_point()},
      runner_(workload_, subject.registry,
              {subject.setup.objective, options.trial_seconds, now() - start_time_}),
      study_{0, subject.setup, input.name, input.source, traits_of(workload_.features)} {
  for (const std::string& line : options.starts) starts_.push_back(space_.starting_from(line));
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
    if (trial.succeeded() && (!baseline_ || *point == starts_.front()))
      baseline_ = {space_.candidate_at(*point), trial.cost};
    if (trial.succeeded() && (!best_ || trial.cost < best_->cost)) {
      if (!best_ || trial.cost < kGain * best_->cost) gained_at_ = tried_.size();
      best_ = trial;
    }
    study_.trials.push_back(std::move(trial));
  }
}

void TuningSession::record(std::span<Trial> trials) {
  for (Trial& trial : trials) {
    const Point point = *space_.find(trial.settings);
    if (trial.succeeded()) build_model(space_.candidate_at(point).design);
    if (model_) trial.modelled = modelled(point);
    if (trial.phase != Phase::finals || study_.setup.objective == Objective::memory) continue;
    // Finalists share a process, so their peak memory is taken from their trials in the search.
    const auto alone = std::ranges::find(study_.trials, trial.settings, &Trial::settings);
    trial.bytes = alone == study_.trials.end() ? std::nullopt : alone->bytes;
  }
  store_.add(study_.id, trials);
  load_new_trials();
}

/// Building the machine model runs `design` in this process, so the design must already have
/// succeeded in a child process.
void TuningSession::build_model(const Design& design) {
  if (model_) return;
  model_.emplace(machine_, workload_, design, subject_.registry);
  add_survival(study_.traits, model_->report());
  store_.enrol(study_);
  search_.reset();  // so that the next search has the model as a prior
}

double TuningSession::modelled(const Point& point) const {
  const Candidate candidate = space_.candidate_at(point);
  return model_->seconds(candidate.design, candidate.threads, vector_bytes_of(candidate.simd));
}

std::optional<Search::Proposal> TuningSession::propose(std::span<const Study> others) {
  for (const std::vector<Point>* given : {&starts_, &hints_}) {
    for (const Point& point : *given) {
      if (!tried_.contains(point)) return Search::Proposal{point};
    }
  }
  if (!search_) {
    std::vector<Prior> priors;
    if (options_.strategy == Strategy::guided) {
      priors = priors_for(space_, study_, others);
      if (model_ && study_.setup.objective != Objective::memory)
        priors.push_back(
            Prior::of_model(space_, [this](const Point& each) { return modelled(each); }));
    }
    search_ = make_search(options_.strategy, space_, std::move(priors), options_.seed);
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

void TuningSession::search(std::span<const Study> others, const std::vector<Settings>& hints,
                           double deadline, const Listener& listener) {
  for (const Settings& hint : hints) {
    if (const std::optional<Point> point = space_.find(hint)) hints_.push_back(*point);
  }
  if (baseline_) build_model(baseline_->candidate.design);
  for (;;) {
    const std::optional<Stop> reason = reason_to_stop(deadline);
    const std::optional<Search::Proposal> next = reason ? std::nullopt : propose(others);
    if (!next) {
      stop_ = reason.value_or(Stop::exhausted);
      return;
    }
    Trial trial = runner_.run_trial(space_.candidate_at(next->point), baseline_,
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

TuningResult TuningSession::finals(const std::vector<Settings>& other_winners, std::size_t leaders,
                                   double seconds) {
  TuningResult result{
      .axes = {space_.axes().begin(), space_.axes().end()}, .resumed = resumed_, .stop = stop_};
  if (baseline_) {
    result.baseline = baseline_->candidate.settings;
    std::set<Point> points(starts_.begin(), starts_.end());
    for (const Point& hint : hints_) {
      if (tried_.contains(hint)) points.insert(hint);
    }
    for (const std::vector<Settings>& some : {this->leaders(leaders), other_winners}) {
      for (const Settings& settings : some) {
        if (const std::optional<Point> point = space_.find(settings)) points.insert(*point);
      }
    }
    for (const Trial& trial : study_.trials) {
      if (!trial.succeeded() || trial.settings == result.baseline)
        points.erase(*space_.find(trial.settings));
    }
    std::vector<Candidate> challengers;
    challengers.reserve(points.size());
    for (const Point& point : points) challengers.push_back(space_.candidate_at(point));

    std::vector<Trial> trials = runner_.compare(*baseline_, challengers, seconds);
    record(trials);
    for (const Trial& trial : trials) {
      if (trial.succeeded())
        result.finalists.push_back({trial, Ratio::of(trial.samples, trials.front().samples)});
    }
    std::ranges::stable_sort(result.finalists, {},
                             [](const auto& each) { return each.trial.cost; });
  }
  result.study = study_;
  return result;
}

}  // namespace weft::tuner
