#include "tuner/explore/tuning_session.hpp"

#include <algorithm>
#include <utility>

#include <weft/core/clock.hpp>
#include <weft/cpu/target.hpp>

#include "tuner/explore/priors.hpp"

namespace weft::tuner {

const Finding::Finalist& Finding::winner() const {
  const auto gains = std::ranges::find_if(finalists, &Ratio::is_a_gain, &Finalist::ratio);
  if (gains != finalists.end()) return *gains;
  return *std::ranges::find(finalists, baseline,
                            [](const Finalist& each) { return each.trial.settings; });
}

Inquiry::Inquiry(const Subject& subject, const Input& input, const Brief& brief,
                 const Machine& machine, Store& store)
    : subject_(subject),
      brief_(brief),
      machine_(machine),
      store_(store),
      born_(now()),
      workload_(input.make()),
      space_(subject.given(workload_.features), brief),
      starts_{space_.default_point()},
      lab_(workload_, subject.registry,
           {subject.setup.objective, brief.trial_seconds, now() - born_}),
      study_{0, subject.setup, input.name, input.source, traits_of(workload_.features)} {
  for (const std::string& line : brief.starts) starts_.push_back(space_.starting_from(line));
  study_.id = store.enrol(study_);
  catch_up();
  gained_at_ = resumed_ = tried_.size();
}

void Inquiry::catch_up() {
  constexpr double kGain = 0.98;
  for (Trial& trial : store_.trials_of(study_.id, seen_)) {
    seen_ = trial.id;
    const std::optional<Point> point = space_.find(trial.settings);
    if (!point) continue;
    if (tried_.insert(*point).second) {
      observations_.push_back({*point, trial.cost});
      if (search_) search_->tell(observations_.back());
    }
    if (trial.succeeded() && (!yardstick_ || *point == starts_.front()))
      yardstick_ = {space_.candidate_at(*point), trial.cost};
    if (trial.succeeded() && (!best_ || trial.cost < best_->cost)) {
      if (!best_ || trial.cost < kGain * best_->cost) gained_at_ = tried_.size();
      best_ = trial;
    }
    study_.trials.push_back(std::move(trial));
  }
}

void Inquiry::record(std::span<Trial> trials) {
  for (Trial& trial : trials) {
    const Point point = *space_.find(trial.settings);
    if (trial.succeeded()) survey(space_.candidate_at(point).design);
    if (model_) trial.modelled = modelled(point);
    if (trial.phase != Phase::finals || study_.setup.objective == Objective::memory) continue;
    // Finalists share a process, and so only a trial of the search tells their memory.
    const auto alone = std::ranges::find(study_.trials, trial.settings, &Trial::settings);
    trial.bytes = alone == study_.trials.end() ? std::nullopt : alone->bytes;
  }
  store_.add(study_.id, trials);
  catch_up();
}

/// The model runs a design in this process, so it waits for one that has passed in a child.
void Inquiry::survey(const Design& design) {
  if (model_) return;
  model_.emplace(machine_, workload_, design, subject_.registry);
  add_survival(study_.traits, model_->report());
  store_.enrol(study_);
  search_.reset();  // for one that has the model as a prior
}

double Inquiry::modelled(const Point& point) const {
  const Candidate candidate = space_.candidate_at(point);
  return model_->seconds(candidate.design, candidate.threads, vector_bytes_of(candidate.simd));
}

std::optional<Search::Proposal> Inquiry::propose(std::span<const Study> others) {
  for (const std::vector<Point>* given : {&starts_, &hints_}) {
    for (const Point& point : *given) {
      if (!tried_.contains(point)) return Search::Proposal{point};
    }
  }
  if (!search_) {
    std::vector<Prior> priors;
    if (brief_.strategy == Strategy::guided) {
      priors = priors_for(space_, study_, others);
      if (model_ && study_.setup.objective != Objective::memory)
        priors.push_back(
            Prior::of_model(space_, [this](const Point& each) { return modelled(each); }));
    }
    search_ = make_search(brief_.strategy, space_, std::move(priors), brief_.seed);
    for (const Observation& observation : observations_) search_->tell(observation);
  }
  return search_->ask();
}

std::optional<Stop> Inquiry::reason_to_stop(double deadline) const {
  if (!tried_.contains(starts_.front())) return std::nullopt;
  if (brief_.budget && tried_.size() >= *brief_.budget) return Stop::budget;
  if (brief_.plateau && tried_.size() - gained_at_ >= *brief_.plateau) return Stop::plateau;
  const bool hints_tried =
      std::ranges::all_of(hints_, [&](const Point& hint) { return tried_.contains(hint); });
  if (now() >= deadline && hints_tried) return Stop::time;
  return std::nullopt;
}

void Inquiry::search(std::span<const Study> others, const std::vector<Settings>& hints,
                     double deadline, const Listener& listener) {
  for (const Settings& hint : hints) {
    if (const std::optional<Point> point = space_.find(hint)) hints_.push_back(*point);
  }
  if (yardstick_) survey(yardstick_->candidate.design);
  for (;;) {
    const std::optional<Stop> reason = reason_to_stop(deadline);
    const std::optional<Search::Proposal> next = reason ? std::nullopt : propose(others);
    if (!next) {
      stop_ = reason.value_or(Stop::exhausted);
      return;
    }
    Trial trial =
        lab_.try_out(space_.candidate_at(next->point), yardstick_, best_ ? best_->cost : kFailed);
    trial.expected = next->expected_cost;
    record({&trial, 1});
    listener(tried_.size(), trial, best_ ? &*best_ : nullptr);
  }
}

std::vector<Settings> Inquiry::leaders(std::size_t count) const {
  std::vector<Settings> found;
  for (Trial& trial : study_.standings()) {
    if (trial.succeeded() && found.size() < count) found.push_back(std::move(trial.settings));
  }
  return found;
}

Finding Inquiry::finals(const std::vector<Settings>& guests, std::size_t leaders, double seconds) {
  Finding finding{
      .axes = {space_.axes().begin(), space_.axes().end()}, .resumed = resumed_, .stop = stop_};
  if (yardstick_) {
    finding.baseline = yardstick_->candidate.settings;
    std::set<Point> field(starts_.begin(), starts_.end());
    for (const Point& hint : hints_) {
      if (tried_.contains(hint)) field.insert(hint);
    }
    for (const std::vector<Settings>& some : {this->leaders(leaders), guests}) {
      for (const Settings& settings : some) {
        if (const std::optional<Point> point = space_.find(settings)) field.insert(*point);
      }
    }
    for (const Trial& trial : study_.trials) {
      if (!trial.succeeded() || trial.settings == finding.baseline)
        field.erase(*space_.find(trial.settings));
    }
    std::vector<Candidate> rivals;
    rivals.reserve(field.size());
    for (const Point& point : field) rivals.push_back(space_.candidate_at(point));

    std::vector<Trial> trials = lab_.race(*yardstick_, rivals, seconds);
    record(trials);
    for (const Trial& trial : trials) {
      if (trial.succeeded())
        finding.finalists.push_back({trial, Ratio::of(trial.samples, trials.front().samples)});
    }
    std::ranges::stable_sort(finding.finalists, {},
                             [](const auto& each) { return each.trial.cost; });
  }
  finding.study = study_;
  return finding;
}

}  // namespace weft::tuner
