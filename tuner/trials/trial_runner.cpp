#include "tuner/trials/trial_runner.hpp"

#include <oneapi/tbb/global_control.h>

#include <algorithm>
#include <deque>
#include <numeric>

#include <weft/core/clock.hpp>
#include <weft/core/error.hpp>
#include <weft/pipeline/placement.hpp>

#include "tuner/store/json.hpp"
#include "tuner/trials/child.hpp"
#include "tuner/trials/statistics.hpp"

namespace weft::tuner {
namespace {

/// A candidate whose first sample costs more than this times the best cost gets no more samples.
constexpr double kMuchSlower = 3;
/// A candidate that costs more than this times the best cost gets fewer samples.
constexpr double kSlower = 1.25;
constexpr int kPairs = 4;

/// The number of child processes over which the finals are spread.
constexpr int kProcesses = 3;
/// In each process, a round samples every candidate once.
constexpr int kMinRounds = 5;
constexpr int kMaxRounds = 20;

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

void set_cost(Trial& trial, double cost, Objective objective) {
  if (!trial.succeeded()) return;
  trial.cost = cost;
  std::array measures{&trial.seconds, &trial.bytes, &trial.joules};
  *measures[static_cast<int>(objective)] = cost;
}

/// Replaces a candidate's trial with its result from a later process, and keeps the earlier samples
/// unless that result is a failure.
void merge(Trial& sum, Trial more) {
  if (more.succeeded())
    more.samples.insert(more.samples.begin(), sum.samples.begin(), sum.samples.end());
  sum = std::move(more);
  sum.phase = Phase::finals;
}

}  // namespace

TrialRunner::TrialRunner(const Workload& workload, const Registry& registry, const Options& options)
    : workload_(workload),
      registry_(registry),
      options_(options),
      typical_seconds_(options.reference_seconds) {
  const auto find_counters = [] {
    EnergyMeter meter;
    meter.add_gpu();
    return meter.empty() ? "" : "found";
  };
  if (options.objective == Objective::energy && in_child(find_counters, 60).text != "found") {
    throw Error(
        "energy cannot be measured here: no RAPL counter in /sys/class/powercap is readable "
        "(they often need root), and NVML shows no GPU that counts energy");
  }
}

std::vector<Trial> TrialRunner::supervise(std::span<const Candidate> candidates,
                                          double extra_seconds, const Work& work) const {
  double allowed = extra_seconds;
  int threads = 1;
  for (const Candidate& candidate : candidates) {
    const double to_start = demand_of(candidate.design) == Device::cpu ? 3 : 20;
    allowed += options_.trial_seconds.value_or(to_start + 30 * typical_seconds_);
    threads = std::max(threads, candidate.threads);
  }
  const auto child_work = [&] {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    return encode(work());
  };
  const auto [outcome, text] = in_child(child_work, allowed);
  std::vector<Trial> trials;
  for (const Candidate& candidate : candidates)
    trials.push_back({.settings = candidate.settings, .outcome = outcome, .fault = text});
  if (outcome != Outcome::correct) return trials;
  const nlohmann::json replies = nlohmann::json::parse(text);
  for (std::size_t i = 0; i < trials.size(); ++i) decode(replies[i], trials[i]);
  return trials;
}

Trial TrialRunner::run_trial(const Candidate& candidate, const std::optional<Baseline>& baseline,
                             double best) {
  const Objective objective = options_.objective;
  const auto measure = [&] {
    Sampler sampler(candidate, workload_, registry_, objective);
    if (sampler.sample() > kMuchSlower * best || objective == Objective::memory)
      return std::vector{sampler.finish()};
    if (!baseline) {
      for (int i = 0; i < kPairs; ++i) sampler.sample();
      return std::vector{sampler.finish()};
    }
    Sampler baseline_sampler(baseline->candidate, workload_, registry_, objective);
    std::vector<double> costs;
    while (costs.size() < kPairs &&
           (costs.size() < 2 || std::ranges::min(costs) < kSlower * best)) {
      const double baseline_sample = baseline_sampler.sample();
      costs.push_back(baseline->cost * sampler.sample() / baseline_sample);
    }
    Trial trial = sampler.finish();
    set_cost(trial, median_of(costs), objective);
    return std::vector{trial};
  };
  const double start = now();
  Trial trial = supervise({&candidate, 1}, 0, measure).front();
  if (!baseline && trial.succeeded()) typical_seconds_ = now() - start;
  return trial;
}

/// The order changes with each round, so that no candidate always follows the same one.
std::vector<Trial> TrialRunner::sample_in_turn(std::span<const Candidate> candidates,
                                               double seconds) {
  std::vector<Trial> trials;
  if (options_.objective == Objective::memory) {
    trials.resize(candidates.size());
    for (std::size_t turn = 0; turn < kMinRounds * candidates.size(); ++turn)
      merge(trials[turn % candidates.size()],
            run_trial(candidates[turn % candidates.size()], std::nullopt, kFailed));
    return trials;
  }
  return supervise(candidates, seconds, [&] {
    const double deadline = now() + seconds;
    std::deque<Sampler> samplers;
    for (const Candidate& candidate : candidates)
      samplers.emplace_back(candidate, workload_, registry_, options_.objective);
    for (int round = 0; round < kMinRounds || (round < kMaxRounds && now() < deadline); ++round) {
      for (std::size_t i = 0; i < samplers.size(); ++i) {
        const std::size_t turn = round % 2 == 0 ? i : samplers.size() - 1 - i;
        samplers[(turn + round / 2) % samplers.size()].sample();
      }
    }
    for (Sampler& sampler : samplers) trials.push_back(sampler.finish());
    return trials;
  });
}

std::vector<Trial> TrialRunner::compare(const Baseline& baseline,
                                        std::span<const Candidate> challengers, double seconds) {
  std::vector<Candidate> all{baseline.candidate};
  all.insert(all.end(), challengers.begin(), challengers.end());
  std::vector<Trial> trials(all.size());
  std::vector<std::size_t> running(all.size());
  std::iota(running.begin(), running.end(), 0);

  for (int processes = 0, attempts = 0; processes < kProcesses && attempts < 2 * kProcesses;
       ++attempts) {
    std::vector<Candidate> candidates(running.size());
    std::ranges::transform(running, candidates.begin(), [&](std::size_t i) { return all[i]; });
    std::vector<Trial> results = sample_in_turn(candidates, seconds / kProcesses);
    // If every candidate failed, each is run alone, to find which of them caused the failure.
    const bool all_failed = std::ranges::none_of(results, &Trial::succeeded);
    processes += all_failed ? 0 : 1;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      if (all_failed) results[i] = run_trial(candidates[i], std::nullopt, kFailed);
      if (!all_failed || !results[i].succeeded()) merge(trials[running[i]], std::move(results[i]));
    }
    if (!trials.front().succeeded()) break;
    for (const std::size_t i : running) {
      if (trials[i].samples.empty()) continue;
      const double ratio = Ratio::of(trials[i].samples, trials.front().samples).median;
      set_cost(trials[i], baseline.cost * ratio, options_.objective);
    }
    const double best = std::ranges::min(trials, {}, &Trial::cost).cost;
    std::erase_if(running, [&](std::size_t i) {
      return !trials[i].succeeded() || (i > 0 && trials[i].cost > kSlower * best);
    });
  }
  // A candidate that did not fail, but has no samples paired with the baseline's, has no result.
  std::erase_if(trials, [paired = trials.front().succeeded()](const Trial& trial) {
    return trial.succeeded() && (trial.samples.empty() || !paired);
  });
  return trials;
}

}  // namespace weft::tuner
