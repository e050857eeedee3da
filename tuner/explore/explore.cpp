#include "tuner/explore/explore.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <ranges>

#include <weft/core/clock.hpp>
#include <weft/core/error.hpp>
#include <weft/select/tables.hpp>
#include <weft_designs/language/outline.hpp>

#include "tuner/exchange/save.hpp"
#include "tuner/store/adviser.hpp"
#include "tuner/store/tabulate.hpp"

namespace weft::tuner {
namespace {

/// Returns the points that are always tried, and included in the finals. One is the default: the
/// predictor's table compares every input with it, even if a `prefer` clause has made another point
/// the baseline. The others are the predictor's current choices, so that exploring cannot end with
/// a worse choice than before.
std::vector<Settings> hints_for(const Subject& subject, const TuningSession& session,
                                const SearchOptions& options, std::span<const Study> studies) {
  constexpr std::size_t kAdvised = 2;
  const Settings run{{kRunThreads, std::to_string(options.threads.front())},
                     {kRunSimd, options.targets.front()}};
  std::vector<Settings> hints;
  const auto add = [&](const designs::Space& space, const Point& point) {
    hints.push_back(settings_at(point, space.axes()));
    hints.back().insert(run.begin(), run.end());
  };
  if (subject.setup.objective != Objective::time) return hints;
  if (subject.space.size() > 0) add(subject.space, subject.space.default_point());
  if (options.strategy != Strategy::guided) return hints;

  Traits traits = session.study().traits;
  add_run(traits, run);
  const designs::Space& space = session.space().space();
  if (const std::optional<Advice> advice = advise(space, studies, traits)) {
    for (const Advice::Option& option : advice->options | std::views::take(kAdvised))
      add(space, option.point);
  }
  return hints;
}

}  // namespace

std::vector<TuningResult> explore(const Subject& subject, std::span<const Input> inputs,
                                  const SearchOptions& options, std::optional<double> seconds,
                                  const Machine& machine, Store& store, Progress& progress) {
  const bool alone = inputs.size() == 1;
  const double start = now();
  const double end_of_search = start + (alone ? 0.8 : 0.5) * seconds.value_or(HUGE_VAL);
  const auto share_until = [&](double deadline, std::size_t done) {
    return (deadline - now()) / static_cast<double>(inputs.size() - done);
  };

  std::vector<Study> known = store.studies([&](const Study& study) {
    return study.setup.design == subject.setup.design &&
           study.setup.objective == subject.setup.objective;
  });
  std::vector<Study> current;
  std::ranges::copy_if(known, std::back_inserter(current),
                       [&](const Study& study) { return study.setup == subject.setup; });

  std::deque<TuningSession> sessions;
  std::vector<Settings> winners;
  for (const Input& input : inputs) {
    progress.begin(subject.setup, input.name, options.budget);
    TuningSession& session = sessions.emplace_back(subject, input, options, machine, store);
    const double deadline = now() + share_until(end_of_search, sessions.size() - 1);
    session.search(known, hints_for(subject, session, options, current), deadline,
                   std::bind_front(&Progress::advance, &progress));
    known.push_back(session.study());
    std::ranges::move(session.leaders(1), std::back_inserter(winners));
  }

  const double end =
      seconds ? start + *seconds : now() + std::clamp(0.25 * (now() - start), 1.0, 60.0);
  std::vector<TuningResult> results;
  for (TuningSession& session : sessions) {
    progress.finals(session.study().input);
    results.push_back(
        session.finals(winners, alone ? 6 : 1, 0.7 * share_until(end, results.size())));
  }
  progress.end();
  return results;
}

Settings overall_winner(std::span<const TuningResult> results) {
  constexpr double kMinGain = 0.03;
  struct Record {
    std::size_t inputs = 0;
    double log_ratios = 0;
  };
  std::map<Settings, Record> records;
  for (const TuningResult& result : results) {
    if (result.finalists.empty())
      throw Error("no point of {} ran correctly on {}", result.study.setup.design,
                  result.study.input);
    for (const auto& [trial, ratio] : result.finalists) {
      ++records[trial.settings].inputs;
      records[trial.settings].log_ratios += std::log(ratio.median);
    }
  }
  if (results.size() == 1) return results.front().winner().trial.settings;

  Settings winner = results.front().baseline;
  double lowest_mean = records[winner].inputs == results.size() ? -kMinGain : HUGE_VAL;
  for (const auto& [settings, record] : records) {
    const double mean = record.log_ratios / static_cast<double>(results.size());
    if (record.inputs < results.size() || mean >= lowest_mean) continue;
    lowest_mean = mean;
    winner = settings;
  }
  if (lowest_mean == HUGE_VAL) throw Error("no finalist ran correctly on all the inputs");
  return winner;
}

void publish_table(const Subject& subject, const Store& store, const std::filesystem::path& file) {
  const auto& modules = subject.whole.outline().modules;
  const std::string& kernel = modules.front().vocabulary->kernel();
  if (modules.size() > 1 || modules.front().name != kernel || subject.whole.size() == 0) return;
  if (subject.setup.objective != Objective::time) return;
  const std::optional<Table> table =
      tabulate(store.studies_of(subject.setup), default_line(subject.whole));
  if (!table) return;
  create_directories(table_beside(file, kernel).parent_path());
  save(table_beside(file, kernel), table->text());
}

}  // namespace weft::tuner
