#include "tuner/explore/explore.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>

#include <weft/core/clock.hpp>
#include <weft/core/error.hpp>
#include <weft/select/tables.hpp>
#include <weft_designs/language/outline.hpp>

#include "tuner/exchange/save.hpp"
#include "tuner/explore/sizing.hpp"
#include "tuner/explore/tunable_design.hpp"
#include "tuner/store/adviser.hpp"
#include "tuner/store/tabulate.hpp"

namespace weft::tuner {
namespace {

/// Returns the time for the finals of all the inputs, after a search that took `searched` seconds.
FinalsTime finals_time(const SearchOptions& options, std::optional<double> seconds,
                       double searched) {
  constexpr int kMostRounds = 5000;
  const double usual = seconds ? *seconds - searched : std::clamp(0.25 * searched, 1.0, 60.0);
  if (const std::optional<double> limit = options.finals_seconds)
    return {std::min(usual, *limit), *limit, *limit, kMostRounds};
  if (seconds) return {usual, usual, usual};
  return {usual, std::max(usual, 5.0), std::max(searched, 120.0)};
}

}  // namespace

std::vector<TuningResult> explore_each(
    std::size_t count, const std::function<std::shared_ptr<Tunable>(std::size_t)>& make,
    const SearchOptions& options, std::optional<double> seconds, Store& store, Progress& progress) {
  constexpr double kSamplesInTime = 1000;  // samples are kept so short that this many fit
  const bool alone = count == 1;
  const double start = now();
  const double end_of_search = start + (alone ? 0.8 : 0.5) * seconds.value_or(HUGE_VAL);
  const auto share_until = [&](double deadline, std::size_t done) {
    return (deadline - now()) / static_cast<double>(count - done);
  };
  const double max_sample_seconds =
      std::min(share_until(start + seconds.value_or(HUGE_VAL), 0) / kSamplesInTime,
               TrialRunner::kMaxSampleSeconds);

  std::vector<Study> known;
  std::deque<TuningSession> sessions;
  std::vector<Settings> winners;
  for (std::size_t i = 0; i < count; ++i) {
    TuningSession& session = sessions.emplace_back(make(i), options, max_sample_seconds, store);
    const auto is_related = [&own = session.study().setup](const Study& study) {
      return study.setup.design == own.design && study.setup.objective == own.objective;
    };
    if (i == 0) known = store.studies(is_related);
    session.search(known, now() + share_until(end_of_search, i),
                   std::bind_front(&Progress::advance, &progress));
    known.push_back(session.study());
    std::ranges::move(session.leaders(1), std::back_inserter(winners));
  }

  const FinalsTime total = finals_time(options, seconds, now() - start);
  const double finals_start = now();
  std::vector<TuningResult> results;
  for (TuningSession& session : sessions) {
    progress.finals(session.study());
    const auto share_of = [&](double all) {
      return std::max(share_until(finals_start + all, results.size()), 0.0);
    };
    results.push_back(session.finals(winners, alone ? 8 : 1,
                                     {0.7 * share_of(total.usual), share_of(total.patient),
                                      share_of(total.longest), total.max_rounds}));
  }
  progress.end();
  return results;
}

std::vector<TuningResult> explore(const Subject& subject, std::span<const Input> inputs,
                                  const SearchOptions& options, std::optional<double> seconds,
                                  const Machine& machine, Store& store, Progress& progress) {
  const auto make = [&](std::size_t i) {
    progress.begin(subject.setup, inputs[i].name, options.budget);
    std::optional<Input> input = inputs[i];
    if (input->scaled) input = sized_as_before(subject, *input, store.studies_of(subject.setup));
    return std::make_shared<TunableDesign>(
        subject, input ? *input : sized_by_timing(subject, inputs[i], options), options, machine);
  };
  return explore_each(inputs.size(), make, options, seconds, store, progress);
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
    for (const Verdict::Finalist& finalist : result.finalists) {
      Record& record = records[finalist.trial.settings];
      ++record.inputs;
      record.log_ratios += std::log(result.trusted_ratio(finalist));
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
