#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "tuner/explore/search_options.hpp"
#include "tuner/explore/tunable.hpp"
#include "tuner/store/store.hpp"
#include "tuner/store/verdict.hpp"
#include "tuner/trials/finals.hpp"

namespace weft::tuner {

/// Why a search ended.
enum class Stop { budget, time, plateau, exhausted };

/// The outcome of a TuningSession. It has no finalists if no point ran correctly.
struct TuningResult : Verdict {
  Study study;  ///< with only the trials that lie in the space
  std::vector<Axis> axes;
  std::size_t resumed = 0;  ///< the number of points that the store already had
  Stop stop = Stop::budget;
  double sample_seconds = 0;  ///< the minimum length of a sample
  double finals_seconds = 0;
};

/// Tunes a Tunable in two phases: a search that measures many points quickly, and finals that
/// measure the best few precisely. Every trial is stored as it ends, and trials that another tuner
/// stores meanwhile are used too.
class TuningSession {
 public:
  /// Called after each trial of the search. `best` is null until a trial has succeeded.
  using Listener = std::function<void(std::size_t tried, const Trial& last, const Trial* best)>;

  /// `options` and `store` must outlive the session.
  TuningSession(std::shared_ptr<Tunable> tunable, const SearchOptions& options,
                double max_sample_seconds, Store& store);

  /// Runs trials until the deadline or another limit is reached. `others` are studies of the same
  /// name and objective, for priors. The tunable's hints are tried even if the deadline has passed.
  void search(std::span<const Study> others, double deadline, const Listener& listener);

  /// Returns the settings of the `count` cheapest successful points.
  std::vector<Settings> leaders(std::size_t count) const;

  /// Compares these with the baseline: up to `leaders` of the cheapest points, the start points,
  /// the hints that were tried, and the `other_winners` that lie in the space.
  TuningResult finals(const std::vector<Settings>& other_winners, std::size_t leaders,
                      const FinalsTime& time);

  const Study& study() const { return study_; }

 private:
  void load_new_trials();
  void replace_failed_baseline();
  void record(std::span<Trial> trials);
  void build_model(const Settings& point);
  std::optional<Stop> reason_to_stop(double deadline) const;
  std::optional<Search::Proposal> propose(std::span<const Study> others);
  std::vector<Settings> challengers(std::vector<Settings> wanted) const;

  const std::shared_ptr<Tunable> tunable_;
  const SearchSpace& space_;
  const SearchOptions& options_;
  Store& store_;
  const std::vector<Point> starts_;  ///< the default first
  std::vector<Point> hints_;
  Study study_;
  TrialRunner runner_;

  std::int64_t seen_ = 0;  ///< the id of the last trial read from the store
  std::vector<Observation> observations_;
  std::set<Point> tried_;
  std::set<Settings> failed_;
  std::size_t resumed_ = 0;
  std::size_t gained_at_ = 0;  ///< the number of points tried when the last gain was made
  std::optional<Trial> best_;
  std::optional<Baseline> baseline_;
  std::unique_ptr<Search> search_;
  Stop stop_ = Stop::budget;
};

}  // namespace weft::tuner
