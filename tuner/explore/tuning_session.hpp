#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include <weft/select/model.hpp>

#include "tuner/explore/live_space.hpp"
#include "tuner/explore/subject.hpp"
#include "tuner/store/store.hpp"
#include "tuner/trials/statistics.hpp"
#include "tuner/trials/trial_runner.hpp"

namespace weft::tuner {

/// Why a search ended.
enum class Stop { budget, time, plateau, exhausted };

/// The outcome of a TuningSession.
struct TuningResult {
  struct Finalist {
    Trial trial;
    Ratio ratio;  ///< of its cost to the baseline's
  };

  Study study;  ///< with only the trials that lie in the space
  std::vector<Axis> axes;
  std::size_t resumed = 0;  ///< the number of points that the store already had
  Stop stop = Stop::budget;
  Settings baseline;                ///< the default, or if that failed, the first point that ran
  std::vector<Finalist> finalists;  ///< the cheapest first, with the baseline among them

  /// Returns the cheapest finalist that significantly beats the baseline, or else the baseline.
  /// `finalists` must not be empty.
  const Finalist& winner() const;
};

/// Tunes one design on one input, in two phases: a search that measures many points quickly, and
/// finals that measure the best few precisely. Every trial is stored as it ends, and trials that
/// another tuner stores meanwhile are used too.
class TuningSession {
 public:
  /// Called after each trial of the search. `best` is null until a trial has succeeded.
  using Listener = std::function<void(std::size_t tried, const Trial& last, const Trial* best)>;

  /// `subject`, `options`, `machine` and `store` must outlive the session.
  TuningSession(const Subject& subject, const Input& input, const SearchOptions& options,
                const Machine& machine, Store& store);

  /// Runs trials until the deadline or another limit is reached. `others` are studies of the same
  /// design, for priors. The `hints` that lie in the space are tried after the start points, even
  /// if the deadline has passed.
  void search(std::span<const Study> others, const std::vector<Settings>& hints, double deadline,
              const Listener& listener);

  /// Returns the settings of the `count` cheapest successful points.
  std::vector<Settings> leaders(std::size_t count) const;

  /// Compares these with the baseline, for about `seconds`: the `leaders` cheapest points, the
  /// start points, the hints that were tried, and the `other_winners` that lie in the space.
  TuningResult finals(const std::vector<Settings>& other_winners, std::size_t leaders,
                      double seconds);

  const LiveSpace& space() const { return space_; }
  const Study& study() const { return study_; }

 private:
  void load_new_trials();
  void record(std::span<Trial> trials);
  void build_model(const Design& design);
  double modelled(const Point& point) const;
  std::optional<Stop> reason_to_stop(double deadline) const;
  std::optional<Search::Proposal> propose(std::span<const Study> others);

  const Subject& subject_;
  const SearchOptions& options_;
  const Machine& machine_;
  Store& store_;
  const double start_time_;
  const Workload workload_;
  const LiveSpace space_;
  std::vector<Point> starts_;  ///< the default first
  std::vector<Point> hints_;
  TrialRunner runner_;

  Study study_;
  std::int64_t seen_ = 0;  ///< the id of the last trial read from the store
  std::vector<Observation> observations_;
  std::set<Point> tried_;
  std::size_t resumed_ = 0;
  std::size_t gained_at_ = 0;  ///< the number of points tried when the last gain was made
  std::optional<Trial> best_;
  std::optional<Baseline> baseline_;
  std::optional<Model> model_;
  std::unique_ptr<Search> search_;
  Stop stop_ = Stop::budget;
};

}  // namespace weft::tuner
