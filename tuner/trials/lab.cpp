#include "tuner/trials/lab.hpp"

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

constexpr double kHopeless = 3;  ///< times the best: one unpaired sample is enough
constexpr double kBehind = 1.25;
constexpr int kPairs = 4;

constexpr int kHeats = 3;
constexpr int kLeastRounds = 5;  ///< in a heat
constexpr int kMostRounds = 20;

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

void settle(Trial& trial, double cost, Objective objective) {
  if (!trial.succeeded()) return;
  trial.cost = cost;
  std::array measures{&trial.seconds, &trial.bytes, &trial.joules};
  *measures[static_cast<int>(objective)] = cost;
}

/// Adds a heat to a candidate's earlier ones.
void merge(Trial& sum, Trial more) {
  if (more.succeeded())
    more.samples.insert(more.samples.begin(), sum.samples.begin(), sum.samples.end());
  sum = std::move(more);
  sum.phase = Phase::finals;
}

}  // namespace

Lab::Lab(const Workload& workload, const Registry& registry, const Rules& rules)
    : workload_(workload),
      registry_(registry),
      rules_(rules),
      usual_seconds_(rules.reference_seconds) {
  const auto look = [] {
    EnergyMeter meter;
    meter.add_gpus();
    return meter.empty() ? "" : "found";
  };
  if (rules.objective == Objective::energy && in_child(look, 60).text != "found") {
    throw Error(
        "energy cannot be measured here: no RAPL counter in /sys/class/powercap is readable "
        "(they often need root), and NVML shows no GPU that counts energy");
  }
}

std::vector<Trial> Lab::supervise(std::span<const Candidate> candidates, double extra_seconds,
                                  const Work& work) const {
  double allowed = extra_seconds;
  int threads = 1;
  for (const Candidate& candidate : candidates) {
    const double to_start = demand_of(candidate.design) == Device::cpu ? 3 : 20;
    allowed += rules_.trial_seconds.value_or(to_start + 30 * usual_seconds_);
    threads = std::max(threads, candidate.threads);
  }
  const auto in_there = [&] {
    const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
    EnergyMeter meter;
    if (rules_.objective == Objective::energy) meter.add_gpus();
    return encode(work(meter));
  };
  const auto [outcome, text] = in_child(in_there, allowed);
  std::vector<Trial> trials;
  for (const Candidate& candidate : candidates)
    trials.push_back({.settings = candidate.settings, .outcome = outcome, .fault = text});
  if (outcome != Outcome::correct) return trials;
  const nlohmann::json replies = nlohmann::json::parse(text);
  for (std::size_t i = 0; i < trials.size(); ++i) decode(replies[i], trials[i]);
  return trials;
}

Trial Lab::try_out(const Candidate& candidate, const std::optional<Yardstick>& yardstick,
                   double best) {
  const Objective objective = rules_.objective;
  const auto measure = [&](const EnergyMeter& meter) {
    Runner runner(candidate, workload_, registry_, objective, meter);
    if (runner.sample() > kHopeless * best || objective == Objective::memory)
      return std::vector{runner.finish()};
    if (!yardstick) {
      for (int i = 0; i < kPairs; ++i) runner.sample();
      return std::vector{runner.finish()};
    }
    Runner pacer(yardstick->candidate, workload_, registry_, objective, meter);
    std::vector<double> costs;
    while (costs.size() < kPairs &&
           (costs.size() < 2 || std::ranges::min(costs) < kBehind * best)) {
      const double pace = pacer.sample();
      costs.push_back(yardstick->cost * runner.sample() / pace);
    }
    Trial trial = runner.finish();
    settle(trial, median_of(costs), objective);
    return std::vector{trial};
  };
  const double start = now();
  Trial trial = supervise({&candidate, 1}, 0, measure).front();
  if (!yardstick && trial.succeeded()) usual_seconds_ = now() - start;
  return trial;
}

/// The order turns with each round, so that no candidate always follows the same one.
std::vector<Trial> Lab::heat(std::span<const Candidate> field, double seconds) {
  std::vector<Trial> trials;
  if (rules_.objective == Objective::memory) {
    trials.resize(field.size());
    for (std::size_t turn = 0; turn < kLeastRounds * field.size(); ++turn)
      merge(trials[turn % field.size()],
            try_out(field[turn % field.size()], std::nullopt, kFailed));
    return trials;
  }
  return supervise(field, seconds, [&](const EnergyMeter& meter) {
    const double deadline = now() + seconds;
    std::deque<Runner> runners;
    for (const Candidate& candidate : field)
      runners.emplace_back(candidate, workload_, registry_, rules_.objective, meter);
    for (int round = 0; round < kLeastRounds || (round < kMostRounds && now() < deadline);
         ++round) {
      for (std::size_t i = 0; i < runners.size(); ++i) {
        const std::size_t turn = round % 2 == 0 ? i : runners.size() - 1 - i;
        runners[(turn + round / 2) % runners.size()].sample();
      }
    }
    for (Runner& runner : runners) trials.push_back(runner.finish());
    return trials;
  });
}

std::vector<Trial> Lab::race(const Yardstick& yardstick, std::span<const Candidate> rivals,
                             double seconds) {
  std::vector<Candidate> all{yardstick.candidate};
  all.insert(all.end(), rivals.begin(), rivals.end());
  std::vector<Trial> trials(all.size());
  std::vector<std::size_t> running(all.size());
  std::iota(running.begin(), running.end(), 0);

  for (int heats = 0, attempts = 0; heats < kHeats && attempts < 2 * kHeats; ++attempts) {
    std::vector<Candidate> field(running.size());
    std::ranges::transform(running, field.begin(), [&](std::size_t i) { return all[i]; });
    std::vector<Trial> results = heat(field, seconds / kHeats);
    // If the whole heat failed, each runs alone, to find whose fault it was.
    const bool spoilt = std::ranges::none_of(results, &Trial::succeeded);
    heats += spoilt ? 0 : 1;
    for (std::size_t i = 0; i < field.size(); ++i) {
      if (spoilt) results[i] = try_out(field[i], std::nullopt, kFailed);
      if (!spoilt || !results[i].succeeded()) merge(trials[running[i]], std::move(results[i]));
    }
    if (!trials.front().succeeded()) break;
    for (const std::size_t i : running) {
      if (trials[i].samples.empty()) continue;
      const double ratio = Ratio::of(trials[i].samples, trials.front().samples).median;
      settle(trials[i], yardstick.cost * ratio, rules_.objective);
    }
    const double best = std::ranges::min(trials, {}, &Trial::cost).cost;
    std::erase_if(running, [&](std::size_t i) {
      return !trials[i].succeeded() || (i > 0 && trials[i].cost > kBehind * best);
    });
  }
  // What did not fail, but was never paired either, has no result.
  std::erase_if(trials, [paired = trials.front().succeeded()](const Trial& trial) {
    return trial.succeeded() && (trial.samples.empty() || !paired);
  });
  return trials;
}

}  // namespace weft::tuner
