#include "tuner/trials/trial_runner.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <weft/core/clock.hpp>

#include "tuner/store/statistics.hpp"

namespace weft::tuner {
namespace {

/// A point that costs more than this times the best cost is not paired with the baseline.
constexpr double kMuchSlower = 3;
/// A point that costs more than this times the best cost gets two pairs in place of kPairs.
constexpr double kSlower = 1.25;
constexpr int kPairs = 4;
/// Sampling one point in the search stops after this long, since long runs are not very noisy.
constexpr double kMaxTrialSeconds = 3;

/// Returns the mean relative difference between consecutive samples. Unlike a median, it shows the
/// few samples in which another process took the core.
double noise_in(std::span<const double> samples) {
  double sum = 0;
  for (std::size_t i = 1; i < samples.size(); ++i)
    sum += std::abs(std::log(samples[i] / samples[i - 1]));
  return sum / static_cast<double>(std::max<std::size_t>(samples.size(), 2) - 1);
}

/// The time that samples may take beyond the runs themselves, with room for a slow machine.
double allowance_for(double samples, double seconds) {
  return seconds > TrialRunner::kMinSampleSeconds ? 4 * samples * seconds : 0;
}

}  // namespace

TrialRunner::TrialRunner(Executor& executor, Options options)
    : executor_(executor),
      options_(std::move(options)),
      sample_seconds_(options_.sample_seconds),
      random_(options_.seed) {}

void TrialRunner::set_cost(Trial& trial, double cost) const {
  if (!trial.succeeded()) return;
  trial.cost = cost;
  if (options_.objective == Objective::time) trial.seconds = cost;
  if (options_.objective == Objective::memory) trial.bytes = cost;
  if (options_.objective == Objective::energy) trial.joules = cost;
}

void TrialRunner::choose_sample_seconds(const Settings& baseline) {
  constexpr int kSamples = 8;
  constexpr double kQuiet = 0.05;
  if (sample_seconds_) return;
  double seconds = kMinSampleSeconds;
  while (seconds < options_.max_sample_seconds) {
    const Trial trial = sample_alone(baseline, kSamples, seconds);
    if (!trial.succeeded() || noise_in(trial.samples) < kQuiet) break;
    seconds = std::min(4 * std::max(seconds, *trial.seconds), options_.max_sample_seconds);
  }
  sample_seconds_ = seconds;
}

Trial TrialRunner::sample_alone(const Settings& point, int samples, double seconds) {
  const auto measure = [&] {
    const std::unique_ptr<Sampler> sampler = executor_.start(point);
    const double deadline = now() + kMaxTrialSeconds;
    for (int taken = 1; sampler->sample(seconds) != kFailed && taken < samples; ++taken) {
      if (now() > deadline) break;
    }
    return std::vector{sampler->finish()};
  };
  return executor_.supervise({&point, 1}, allowance_for(samples, seconds), measure).front();
}

/// The first sample warms the point up. It alone marks a point as much slower only if the machine
/// is quiet.
Trial TrialRunner::sample_in_pairs(const Settings& point, const Baseline& baseline, double best) {
  const double seconds = sample_seconds();
  const std::unique_ptr<Sampler> sampler = executor_.start(point);
  const auto is_much_slower = [&] { return sampler->sample(seconds) > kMuchSlower * best; };
  if (is_much_slower() && (seconds == kMinSampleSeconds || is_much_slower()))
    return sampler->finish();

  const std::unique_ptr<Sampler> baseline_sampler = executor_.start(baseline.settings);
  const double deadline = now() + kMaxTrialSeconds;
  std::vector<double> costs;
  do {
    const double baseline_sample = baseline_sampler->sample(seconds);
    if (baseline_sample == kFailed) return sampler->finish();
    costs.push_back(baseline.cost * sampler->sample(seconds) / baseline_sample);
  } while (costs.size() < kPairs && now() < deadline &&
           (costs.size() < 2 || std::ranges::min(costs) < kSlower * best));
  Trial trial = sampler->finish();
  set_cost(trial, median_of(costs));
  return trial;
}

Trial TrialRunner::run_trial(const Settings& point, const std::optional<Baseline>& baseline,
                             double best) {
  if (options_.objective == Objective::memory) return sample_alone(point, 1, kMinSampleSeconds);
  if (baseline) choose_sample_seconds(baseline->settings);
  if (!baseline || !executor_.can_alternate(point, baseline->settings))
    return sample_alone(point, kPairs + 1, sample_seconds());
  const auto measure = [&] { return std::vector{sample_in_pairs(point, *baseline, best)}; };
  return executor_.supervise({&point, 1}, allowance_for(2 * kPairs + 2, sample_seconds()), measure)
      .front();
}

std::vector<Trial> TrialRunner::sample_in_turn(std::span<const Settings> points, int min_rounds,
                                               int max_rounds, double seconds) {
  std::vector<Trial> trials(points.size());
  // A process has only one peak of memory, so each sample of it needs a process of its own.
  if (options_.objective == Objective::memory) {
    for (std::size_t turn = 0; turn < min_rounds * points.size(); ++turn)
      trials[turn % points.size()].extend(run_trial(points[turn % points.size()], {}, kFailed));
    return trials;
  }

  if (points.size() > 1) choose_sample_seconds(points.front());
  const auto measure = [&, seed = random_()] {
    const double deadline = now() + seconds;
    std::mt19937_64 random(seed);
    std::vector<std::size_t> order(points.size());
    std::iota(order.begin(), order.end(), 0);
    // The order of starting decides where each point's memory lies, so it is random too.
    std::ranges::shuffle(order, random);
    std::vector<std::unique_ptr<Sampler>> samplers(points.size());
    for (const std::size_t i : order) samplers[i] = executor_.start(points[i]);
    for (int round = 0; round < min_rounds || (round < max_rounds && now() < deadline); ++round) {
      std::ranges::shuffle(order, random);
      for (const std::size_t i : order) samplers[i]->sample(sample_seconds());
    }
    std::ranges::transform(samplers, trials.begin(), &Sampler::finish);
    return trials;
  };
  const auto samples = static_cast<double>(min_rounds * points.size());
  trials = executor_.supervise(points, seconds + allowance_for(samples, sample_seconds()), measure);
  if (std::ranges::any_of(trials, &Trial::succeeded) || points.size() == 1) return trials;

  // Each point is run alone, to find which of them caused the failure.
  for (Trial& trial : trials) {
    trial = run_trial(trial.settings, std::nullopt, kFailed);
    trial.samples.clear();
  }
  return trials;
}

}  // namespace weft::tuner
