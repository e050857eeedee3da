#include "tuner/explore/tunable_design.hpp"

#include <algorithm>
#include <ranges>

#include <weft/core/clock.hpp>
#include <weft/cpu/target.hpp>
#include <weft_designs/language/outline.hpp>

#include "tuner/explore/priors.hpp"
#include "tuner/store/adviser.hpp"

namespace weft::tuner {
namespace {

Settings with_run_of(const Settings& run, const designs::Space& space, const Point& point) {
  Settings settings = settings_at(point, space.axes());
  for (const char* name : {kRunThreads, kRunSimd}) settings[name] = run.at(name);
  return settings;
}

}  // namespace

TunableDesign::TunableDesign(const Subject& subject, const Input& input,
                             const SearchOptions& options, const Machine& machine)
    : subject_(subject),
      options_(options),
      machine_(machine),
      start_time_(now()),
      workload_(input.make()),
      space_(subject.given(workload_.features), options),
      executor_(workload_, subject.registry,
                [this](const Settings& point) { return space_.candidate_at(*space_.find(point)); },
                {subject.setup.objective, options.trial_seconds, now() - start_time_}),
      study_{0, subject.setup, input.name, input.source, traits_of(workload_.features)} {}

std::vector<Point> TunableDesign::starts() const {
  std::vector<Point> points{space_.default_point()};
  for (const std::string& line : options_.starts) points.push_back(space_.starting_from(line));
  return points;
}

std::vector<Prior> TunableDesign::priors(const Study& study, std::span<const Study> others) const {
  const Settings first_run{{kRunThreads, std::to_string(options_.threads.front())},
                           {kRunSimd, options_.targets.front()}};
  std::vector<Prior> priors = priors_from(others, study, space_, first_run);
  const designs::Space& space = space_.space();
  if (const auto clauses =
          std::ranges::count(space.outline().clauses, false, &designs::Clause::required)) {
    priors.push_back(Prior::of_preferences(clauses, [&space](const Point& point) {
      return space.score(LiveSpace::without_run(point));
    }));
  }
  if (model_ && study.setup.objective != Objective::memory)
    priors.push_back(
        Prior::of_model(space_, [this](const Point& each) { return *modelled(each); }));
  return priors;
}

/// One hint is the default: the predictor's table compares every input with it, even if a `prefer`
/// clause has made another point the baseline. The others are the predictor's current choices, so
/// that exploring cannot end with a worse choice than before.
std::vector<Settings> TunableDesign::hints(const Study& study,
                                           std::span<const Study> others) const {
  constexpr std::size_t kAdvised = 2;
  const Settings run = settings_at(space_.default_point(), space_.axes());
  const std::optional<Settings> usual = default_for(run);
  if (!usual) return {};
  std::vector<Settings> hints{*usual};
  if (options_.strategy != Strategy::guided || study.setup.objective != Objective::time)
    return hints;

  std::vector<Study> current;
  std::ranges::copy_if(others, std::back_inserter(current),
                       [&](const Study& other) { return other.setup == study.setup; });
  Traits traits = study.traits;
  add_run(traits, run);
  if (const std::optional<Advice> advice = advise(space_.space(), current, traits)) {
    for (const Advice::Option& option : advice->options | std::views::take(kAdvised))
      hints.push_back(with_run_of(run, space_.space(), option.point));
  }
  return hints;
}

std::optional<Settings> TunableDesign::default_for(const Settings& point) const {
  if (subject_.space.size() == 0) return std::nullopt;
  return with_run_of(point, subject_.space, subject_.space.default_point());
}

/// Building the machine model runs the point in this process, which is why it must already have
/// succeeded in a child.
bool TunableDesign::build_model(const Settings& point, Traits& traits) {
  if (model_) return false;
  model_.emplace(machine_, workload_, space_.candidate_at(*space_.find(point)).design,
                 subject_.registry);
  add_survival(traits, model_->report());
  return true;
}

std::optional<double> TunableDesign::modelled(const Point& point) const {
  if (!model_) return std::nullopt;
  const Candidate candidate = space_.candidate_at(point);
  return model_->seconds(candidate.design, candidate.threads, vector_bytes_of(candidate.simd));
}

}  // namespace weft::tuner
