#include "tuner/predict/predict.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include <weft/cpu/target.hpp>
#include <weft/select/model.hpp>
#include <weft_designs/language/text.hpp>

#include "tuner/store/adviser.hpp"
#include "tuner/store/verdict.hpp"

namespace weft::tuner {
namespace {

using Cost = std::function<double(const Point&)>;

std::string by_neighbours(const designs::Space& space, const Advice& advice) {
  const Settings usual = settings_at(space.default_point(), space.axes());
  const auto chosen = std::ranges::find(advice.options, advice.choice, &Advice::Option::point);
  std::string text = fmt::format(
      "{}\n# From the {}, which forecasts {:.2f}x the default's speed.\n"
      "# distance weight  input: how its winner differs from the default\n",
      space.settings_at(advice.choice), advice.source, std::exp(-chosen->slowdown));
  for (const auto& [input, distance, weight, winner] : advice.neighbours) {
    const std::string changes = changes_of(settings_in(winner), usual);
    text += fmt::format("# {:8.2f} {:6.2f}  {}: {}\n", distance, weight, designs::printable(input),
                        changes.empty() ? "it does not" : changes);
  }
  return text;
}

std::string by_model(const designs::Space& space, const Cost& cost) {
  constexpr std::size_t kRanked = 512;
  const double usual = cost(space.default_point());
  Point best = space.default_point();
  double lowest_cost = usual * std::exp(-Forecast::kWorthwhile);
  for (const Point& point : space.sample(kRanked, 0)) {
    if (cost(point) >= lowest_cost) continue;
    lowest_cost = cost(point);
    best = point;
  }
  return fmt::format(
      "{}\n# No neighbours: the store knows no similar input. The machine model forecasts {:.2f}x "
      "the default's speed.\n",
      space.settings_at(best), usual / cost(best));
}

/// Says whether trials on this very input back the prediction.
std::string evidence_for(const Input* input, std::span<const Study> studies) {
  const auto study = std::ranges::find_if(studies, [&](const Study& each) {
    return input != nullptr && each.input == input->name && each.source == input->source;
  });
  if (study == studies.end()) return "# No trial on this input has confirmed the forecast.\n";
  return fmt::format("# Measured on this input: {}\n", verdict_text(*study));
}

}  // namespace

std::string predict(const Subject& subject, const Input* input, std::span<const Study> studies,
                    const Machine& machine) {
  const Workload workload = input == nullptr ? Workload() : input->make();
  const designs::Space space = subject.given(workload.features);
  Traits traits = traits_here(subject.stated);
  traits.merge(traits_of(workload.features));

  std::optional<Model> model;
  Cost cost;
  if (input != nullptr) {
    model.emplace(machine, workload, space.design(), subject.registry);
    add_survival(traits, model->report());
    cost = [&, threads = static_cast<std::size_t>(traits[kThreads])](const Point& point) {
      return model->seconds(space.design_at(point), threads, vector_bytes());
    };
  }
  std::string text;
  if (const std::optional<Advice> advice = advise(space, studies, traits, cost)) {
    text = by_neighbours(space, *advice);
  } else {
    text = cost ? by_model(space, cost)
                : space.settings_at(space.default_point()) +
                      "\n# No neighbours, and no input to model: this is the default.\n";
  }
  text += evidence_for(input, studies);
  text += fmt::format("# For {}:",
                      input == nullptr ? "the features given" : designs::printable(input->name));
  for (const auto& [name, value] : traits) text += fmt::format(" {}={:.4g}", name, value);
  return text + '\n';
}

}  // namespace weft::tuner
