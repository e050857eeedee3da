#include "align/tuning/design_choice.hpp"

#include <chrono>
#include <ranges>
#include <utility>

#include <weft/core/error.hpp>
#include <weft/pipeline/placement.hpp>

#include "tuner/store/identity.hpp"
#include "tuner/store/store.hpp"

namespace gpualign {
namespace {

namespace tuner = weft::tuner;
using weft::designs::Rivals;
using weft::designs::Space;

/// Starts from the advised point, and tries the two that are forecast to be fastest early.
Rivals rivals_advised(const Space& space, const tuner::Advice& advice) {
  std::vector<weft::designs::Point> favourites;
  for (const tuner::Advice::Option& option : advice.options | std::views::take(2))
    favourites.push_back(option.point);
  return {space, advice.choice, std::move(favourites)};
}

}  // namespace

DesignHistory history_of(const weft::DesignSelector& selector, const Rivals& rivals) {
  const auto settings_of = [&](std::size_t number) {
    return rivals.space().settings_at(rivals.point_of(selector.design(number)));
  };
  return {.first = settings_of(0),
          .last = settings_of(selector.leader()),
          .rivals = selector.tried().size() - 1};
}

DesignChoice::DesignChoice(const TuningRequest& request, const DesignSpace& design_space,
                           const weft::Features& features, const std::function<bool()>& has_gpu,
                           Warn warn)
    : request_(request),
      warn_(std::move(warn)),
      setup_(tuner::setup_of(design_space.unpinned, code_digest())),
      traits_(weft::traits_here(features)),
      rivals_(choose(design_space, features, has_gpu)) {}

Rivals DesignChoice::choose(const DesignSpace& design_space, const weft::Features& features,
                            const std::function<bool()>& has_gpu) {
  const Space space = design_space.space_for(features);
  if (request_.fixed) return Rivals(space);
  std::vector<tuner::Study> studies;
  try {
    studies = tuner::stored_studies(request_.store, setup_);
  } catch (const weft::Error& error) {
    warn_(fmt::format("{}; going on without it", error.what()));
    store_is_readable_ = false;
  }

  // Only a store can advise a GPU: the shipped tables were measured without one.
  if (!studies.empty()) {
    weft::Features with_gpu = features;
    with_gpu.gpu = true;
    const Space wider = design_space.space.given(with_gpu);
    const std::optional<tuner::Advice> advice =
        wider.size() == space.size() ? std::nullopt : tuner::advise(wider, studies, traits_);
    if (advice && weft::demand_of(wider.design_at(advice->choice)) != weft::Device::cpu &&
        has_gpu()) {
      source_ = advice->source;
      return rivals_advised(wider, *advice);
    }
  }
  const std::optional<tuner::Advice> advice = tuner::advise(space, studies, traits_);
  if (!advice) return Rivals(space);
  source_ = advice->source;
  return rivals_advised(space, *advice);
}

weft::DesignSelector::Rivals DesignChoice::rivals() {
  if (request_.fixed) return {};
  return std::ref(rivals_);
}

DesignHistory DesignChoice::history(const weft::DesignSelector& selector) const {
  DesignHistory history = history_of(selector, rivals_);
  history.source = source_;
  return history;
}

// Each job is a study of its own, since its times cannot be compared with another job's.
void DesignChoice::learn(const weft::DesignSelector& selector,
                         const std::vector<std::string>& files, const weft::Report& report) const {
  if (!request_.learn || !store_is_readable_) return;
  tuner::Study study{
      0, setup_, tuner::name_of_files(files),
      fmt::format("job {}", std::chrono::system_clock::now().time_since_epoch().count()), traits_};
  weft::add_survival(study.traits, report);
  for (const weft::DesignSelector::TriedDesign& tried : selector.tried()) {
    if (tried.batch_seconds.empty()) continue;
    tuner::Trial trial{
        .settings = tuner::settings_at(rivals_.point_of(tried.design), rivals_.space().axes()),
        .phase = tuner::Phase::online};
    trial.settings.merge(tuner::run_here());
    trial.samples = tried.batch_seconds;
    trial.seconds = trial.cost = tried.mean_seconds;
    study.trials.push_back(std::move(trial));
  }
  if (study.trials.empty()) return;
  study.trials.front().counters = tuner::counters_of(report, 1);
  try {
    tuner::Store store = tuner::Store::open_or_create(request_.store);
    store.add(store.enrol(study), study.trials);
  } catch (const weft::Error& error) {
    warn_(fmt::format("{}; nothing is learnt", error.what()));
  }
}

}  // namespace gpualign
