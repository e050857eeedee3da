#include "tuner/trials/design_executor.hpp"

#include <oneapi/tbb/global_control.h>

#include <algorithm>
#include <utility>

#include <weft/core/clock.hpp>
#include <weft/core/error.hpp>
#include <weft/pipeline/placement.hpp>

#include "tuner/store/json.hpp"
#include "tuner/trials/child.hpp"
#include "tuner/trials/design_sampler.hpp"

namespace weft::tuner {
namespace {

std::string encode(const std::vector<Trial>& trials) {
  nlohmann::json all = nlohmann::json::array();
  for (const Trial& trial : trials) {
    all.push_back(std::tuple(trial.outcome, trial.fault, trial.succeeded() ? trial.cost : 0,
                             trial.samples, trial.seconds.value_or(0), trial.bytes.value_or(0),
                             trial.joules.value_or(0), trial.counters));
  }
  return dumped(all);
}

void decode(const nlohmann::json& fields, Trial& trial) {
  const auto measured = [&](int i) {
    return fields[i] > 0 ? std::optional(fields[i].get<double>()) : std::nullopt;
  };
  fields[0].get_to(trial.outcome);
  fields[1].get_to(trial.fault);
  trial.cost = measured(2).value_or(kFailed);
  fields[3].get_to(trial.samples);
  trial.seconds = measured(4);
  trial.bytes = measured(5);
  trial.joules = measured(6);
  fields[7].get_to(trial.counters);
}

}  // namespace

DesignExecutor::DesignExecutor(const Workload& workload, const Registry& registry,
                               std::function<Candidate(const Settings&)> candidate_for,
                               Options options)
    : workload_(workload),
      registry_(registry),
      candidate_for_(std::move(candidate_for)),
      options_(std::move(options)) {
  const auto find_counters = [] {
    EnergyMeter meter;
    meter.add_gpu();
    return meter.empty() ? "" : "found";
  };
  if (options_.objective == Objective::energy && in_child(find_counters, 60).text != "found")
    throw Error("{}", kNoEnergyCounters);
}

std::unique_ptr<Sampler> DesignExecutor::start(const Settings& point) {
  return std::make_unique<DesignSampler>(candidate_for_(point), workload_, registry_,
                                         options_.objective);
}

std::vector<Trial> DesignExecutor::supervise(std::span<const Settings> points, double extra_seconds,
                                             const Work& work) {
  const double typical_seconds = first_trial_seconds_.value_or(options_.reference_seconds);
  double allowed = extra_seconds;
  int threads = 1;
  for (const Settings& point : points) {
    const Candidate candidate = candidate_for_(point);
    const double to_start = demand_of(candidate.design) == Device::cpu ? 3 : 20;
    allowed += options_.trial_seconds.value_or(to_start + 30 * typical_seconds);
    threads = std::max(threads, candidate.threads);
  }
  const auto child_work = [&] {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    return encode(work());
  };
  const double start = now();
  const auto [outcome, text] = in_child(child_work, allowed);
  std::vector<Trial> trials;
  for (const Settings& point : points)
    trials.push_back({.settings = point, .outcome = outcome, .fault = text});
  if (outcome != Outcome::correct) return trials;
  const nlohmann::json replies = nlohmann::json::parse(text);
  for (std::size_t i = 0; i < trials.size(); ++i) decode(replies[i], trials[i]);
  if (!first_trial_seconds_ && trials.front().succeeded()) first_trial_seconds_ = now() - start;
  return trials;
}

}  // namespace weft::tuner
