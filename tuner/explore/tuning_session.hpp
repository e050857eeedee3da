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
#include "tuner/trials/lab.hpp"
#include "tuner/trials/statistics.hpp"

namespace weft::tuner {

enum class Stop { budget, time, plateau, exhausted };

/// What an inquiry has found.
struct Finding {
  struct Finalist {
    Trial trial;
    Ratio ratio;  ///< to the baseline
  };

  Study study;  ///< with only the trials that lie in the space
  std::vector<Axis> axes;
  std::size_t resumed = 0;  ///< points that the store already had
  Stop stop = Stop::budget;
  Settings baseline;                ///< the default, or if that failed, the first point that ran
  std::vector<Finalist> finalists;  ///< the cheapest first, with the baseline among them

  /// The cheapest that surely beats the baseline, or else the baseline. There must be finalists.
  const Finalist& winner() const;
};

/// The search of one design on one input. Every trial is stored as it ends, and those that another
/// tuner stores meanwhile count too.
class Inquiry {
 public:
  /// It is called after each trial of the search, with the best so far, if any has run.
  using Listener = std::function<void(std::size_t tried, const Trial& last, const Trial* best)>;

  /// The references must outlive it.
  Inquiry(const Subject& subject, const Input& input, const Brief& brief, const Machine& machine,
          Store& store);

  /// `others` are studies of the same design, for priors. The `hints` that lie in the space are
  /// tried after the starts, even if the time is up.
  void search(std::span<const Study> others, const std::vector<Settings>& hints, double deadline,
              const Listener& listener);

  /// The cheapest of the search.
  std::vector<Settings> leaders(std::size_t count) const;

  /// Races its leaders, the starts, the hints that were tried, and those of the guests that lie in
  /// its space.
  Finding finals(const std::vector<Settings>& guests, std::size_t leaders, double seconds);

  const LiveSpace& space() const { return space_; }
  const Study& study() const { return study_; }

 private:
  void catch_up();
  void record(std::span<Trial> trials);
  void survey(const Design& design);
  double modelled(const Point& point) const;
  std::optional<Stop> reason_to_stop(double deadline) const;
  std::optional<Search::Proposal> propose(std::span<const Study> others);

  const Subject& subject_;
  const Brief& brief_;
  const Machine& machine_;
  Store& store_;
  const double born_;
  const Workload workload_;
  const LiveSpace space_;
  std::vector<Point> starts_;  ///< the default first
  std::vector<Point> hints_;
  Lab lab_;

  Study study_;
  std::int64_t seen_ = 0;  ///< the id of the last trial that it has read
  std::vector<Observation> observations_;
  std::set<Point> tried_;
  std::size_t resumed_ = 0;
  std::size_t gained_at_ = 0;  ///< the points tried, at the last gain
  std::optional<Trial> best_;
  std::optional<Yardstick> yardstick_;
  std::optional<Model> model_;
  std::unique_ptr<Search> search_;
  Stop stop_ = Stop::budget;
};

}  // namespace weft::tuner
