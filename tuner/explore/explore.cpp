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

/// The table compares every input with the default, even if a `prefer` has moved the baseline. And
/// with what the predictor would use as things stand among the finalists, exploring can only help.
std::vector<Settings> hints_for(const Subject& subject, const Inquiry& inquiry, const Brief& brief,
                                std::span<const Study> studies) {
  constexpr std::size_t kAdvised = 2;
  const Settings run{{kRunThreads, std::to_string(brief.threads.front())},
                     {kRunSimd, brief.targets.front()}};
  std::vector<Settings> hints;
  const auto add = [&](const designs::Space& space, const Point& point) {
    hints.push_back(settings_at(point, space.axes()));
    hints.back().insert(run.begin(), run.end());
  };
  if (subject.setup.objective != Objective::time) return hints;
  if (subject.space.size() > 0) add(subject.space, subject.space.default_point());
  if (brief.strategy != Strategy::guided) return hints;

  Traits traits = inquiry.study().traits;
  add_run(traits, run);
  const designs::Space& space = inquiry.space().space();
  if (const std::optional<Advice> advice = advise(space, studies, traits)) {
    for (const Advice::Option& option : advice->options | std::views::take(kAdvised))
      add(space, option.point);
  }
  return hints;
}

}  // namespace

std::vector<Finding> explore(const Subject& subject, std::span<const Input> inputs,
                             const Brief& brief, std::optional<double> seconds,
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

  std::deque<Inquiry> inquiries;
  std::vector<Settings> winners;
  for (const Input& input : inputs) {
    progress.begin(subject.setup, input.name, brief.budget);
    Inquiry& inquiry = inquiries.emplace_back(subject, input, brief, machine, store);
    const double deadline = now() + share_until(end_of_search, inquiries.size() - 1);
    inquiry.search(known, hints_for(subject, inquiry, brief, current), deadline,
                   std::bind_front(&Progress::advance, &progress));
    known.push_back(inquiry.study());
    std::ranges::move(inquiry.leaders(1), std::back_inserter(winners));
  }

  const double end =
      seconds ? start + *seconds : now() + std::clamp(0.25 * (now() - start), 1.0, 60.0);
  std::vector<Finding> findings;
  for (Inquiry& inquiry : inquiries) {
    progress.finals(inquiry.study().input);
    findings.push_back(
        inquiry.finals(winners, alone ? 6 : 1, 0.7 * share_until(end, findings.size())));
  }
  progress.end();
  return findings;
}

Settings overall_winner(std::span<const Finding> findings) {
  constexpr double kLeastGain = 0.03;
  struct Record {
    std::size_t inputs = 0;
    double log_ratios = 0;
  };
  std::map<Settings, Record> records;
  for (const Finding& finding : findings) {
    if (finding.finalists.empty())
      throw Error("no point of {} ran correctly on {}", finding.study.setup.design,
                  finding.study.input);
    for (const auto& [trial, ratio] : finding.finalists) {
      ++records[trial.settings].inputs;
      records[trial.settings].log_ratios += std::log(ratio.median);
    }
  }
  if (findings.size() == 1) return findings.front().winner().trial.settings;

  Settings winner = findings.front().baseline;
  double least = records[winner].inputs == findings.size() ? -kLeastGain : HUGE_VAL;
  for (const auto& [settings, record] : records) {
    const double mean = record.log_ratios / static_cast<double>(findings.size());
    if (record.inputs < findings.size() || mean >= least) continue;
    least = mean;
    winner = settings;
  }
  if (least == HUGE_VAL) throw Error("no finalist ran correctly on all the inputs");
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
