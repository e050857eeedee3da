#include "align/tuning/design_selector.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <random>
#include <ranges>

#include <weft/core/error.hpp>
#include <weft/pipeline/placement.hpp>

#include "tuner/store/identity.hpp"
#include "tuner/store/store.hpp"

namespace gpualign {
namespace {

namespace tuner = weft::tuner;
using weft::designs::Point;

double geometric_mean(const std::vector<double>& values) {
  double sum = 0;
  for (const double value : values) sum += std::log(value);
  return std::exp(sum / static_cast<double>(values.size()));
}

}  // namespace

DesignSelector::DesignSelector(const TuningRequest& request, const DesignSpace& design_space,
                               weft::Features features, const std::function<bool()>& has_gpu,
                               Warn warn)
    : request_(request),
      design_space_(design_space),
      warn_(std::move(warn)),
      traits_(weft::traits_here(features)),
      space_(design_space.space_for(features)) {
  if (!request.fixed) choose(features, has_gpu);
  number_of(advice_ ? advice_->choice : space_.default_point());
  entries_.front().costs = {1};
}

void DesignSelector::choose(const weft::Features& features, const std::function<bool()>& has_gpu) {
  std::vector<tuner::Study> studies;
  try {
    studies = tuner::stored_studies(request_.store, design_space_.setup);
  } catch (const weft::Error& error) {
    warn_(fmt::format("{}; going on without it", error.what()));
    store_is_sound_ = false;
  }
  advice_ = tuner::advise(space_, studies, traits_);
  if (studies.empty()) return;  // the shipped tables know no GPU

  weft::Features with_gpu = features;
  with_gpu.gpu = true;
  const weft::designs::Space wider = design_space_.space.given(with_gpu);
  if (wider.size() == space_.size()) return;
  const std::optional<tuner::Advice> advice = tuner::advise(wider, studies, traits_);
  if (!advice || weft::demand_of(wider.design_at(advice->choice)) == weft::Device::cpu ||
      !has_gpu())
    return;
  space_ = wider;
  advice_ = advice;
}

std::size_t DesignSelector::number_of(const Point& point) {
  const std::size_t number = std::ranges::find(entries_, point, &Entry::point) - entries_.begin();
  if (number == entries_.size()) entries_.push_back({point, space_.design_at(point)});
  return number;
}

/// The default goes first, and then what is forecast to do well, and then the points one move away.
std::optional<std::size_t> DesignSelector::rival(std::size_t leader, std::size_t nth) {
  constexpr std::size_t kAdvised = 2;
  std::vector<Point> points = space_.neighbours(entries_[leader].point);
  std::ranges::shuffle(points, std::mt19937(static_cast<unsigned>(leader)));
  if (advice_) {
    for (const tuner::Advice::Option& option : advice_->options | std::views::take(kAdvised))
      points.insert(points.begin(), option.point);
  }
  std::erase(points, space_.default_point());
  points.insert(points.begin(), space_.default_point());
  std::erase(points, entries_[leader].point);
  if (points.empty()) return std::nullopt;
  return number_of(points[nth % points.size()]);
}

const weft::Design& DesignSelector::design(std::size_t number) {
  const std::scoped_lock lock(mutex_);
  return entries_[number].design;
}

std::size_t DesignSelector::leader() {
  const std::scoped_lock lock(mutex_);
  return tuner_.leader();
}

std::size_t DesignSelector::next() {
  const std::scoped_lock lock(mutex_);
  return tuner_.next();
}

void DesignSelector::record(double seconds, std::size_t bases) {
  constexpr double kLeastSeconds = 5e-4;  // that can be timed, and that pay for a rival's graph
  const std::scoped_lock lock(mutex_);
  if (bases == 0) return;
  if (tuner_.next() == 0) {
    seconds_ += seconds;
    ++batches_;
  }
  // With a GPU in the design, the split between the sides adapts instead.
  if (request_.fixed || seconds_ < kLeastSeconds * batches_ ||
      weft::demand_of(entries_.front().design) != weft::Device::cpu)
    return;
  const std::optional<weft::OnlineTuner::Round> round =
      tuner_.record(seconds / static_cast<double>(bases));
  if (round)
    entries_[round->rival].costs.push_back(round->ratio *
                                           geometric_mean(entries_[round->leader].costs));
}

DesignHistory DesignSelector::history() {
  const std::scoped_lock lock(mutex_);
  return {advice_ ? advice_->source : "default", space_.settings_at(entries_.front().point),
          space_.settings_at(entries_[tuner_.leader()].point), entries_.size() - 1};
}

/// Each job is a study of its own, since its costs are on no other's scale.
void DesignSelector::learn(const std::vector<std::string>& files, const weft::Report& report) {
  if (!request_.learn || !store_is_sound_ || batches_ == 0) return;
  tuner::Study study{
      0, design_space_.setup, tuner::name_of_files(files),
      fmt::format("job {}", std::chrono::system_clock::now().time_since_epoch().count()), traits_};
  weft::add_survival(study.traits, report);
  for (const auto& [point, design, costs] : entries_) {
    if (costs.empty()) continue;
    tuner::Trial trial{.settings = tuner::settings_at(point, space_.axes()),
                       .phase = tuner::Phase::online};
    trial.settings.merge(tuner::run_here());
    for (const double cost : costs) trial.samples.push_back(cost * seconds_ / batches_);
    trial.seconds = trial.cost = geometric_mean(trial.samples);
    study.trials.push_back(std::move(trial));
  }
  study.trials.front().counters = tuner::counters_of(report, 1);
  try {
    tuner::Store store = tuner::Store::open_or_create(request_.store);
    store.add(store.enrol(study), study.trials);
  } catch (const weft::Error& error) {
    warn_(fmt::format("{}; nothing is learnt", error.what()));
  }
}

}  // namespace gpualign
