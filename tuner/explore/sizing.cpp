#include "tuner/explore/sizing.hpp"

#include <algorithm>

#include <weft/core/clock.hpp>

#include "tuner/explore/tunable_design.hpp"
#include "tuner/trials/trial_runner.hpp"

namespace weft::tuner {
namespace {

/// An input grows by this factor at each step, up to kMaxScale times its size.
constexpr std::size_t kGrowth = 4;
constexpr std::size_t kMaxScale = 64;

}  // namespace

std::optional<Input> sized_as_before(const Subject& subject, const Input& input,
                                     std::span<const Study> studies) {
  if (!input.scaled) return input;
  for (std::size_t scale = kMaxScale; scale > 0; scale /= kGrowth) {
    Input scaled = input.scaled(scale);
    const auto is_of_it = [&](const Study& study) {
      return study.setup == subject.setup && study.input == scaled.name &&
             study.source == scaled.source;
    };
    if (std::ranges::any_of(studies, is_of_it)) return scaled;
  }
  return std::nullopt;
}

Input sized_by_timing(const Subject& subject, Input input, const SearchOptions& options) {
  constexpr double kMinRunSeconds = 2e-3;
  constexpr double kMaxSecondsToMake = 4;  // with the reference answer
  if (!input.scaled) return input;
  const Machine no_model{};
  const double start = now();
  TunableDesign design(subject, input, options, no_model);
  const double seconds_to_make = now() - start;
  const Settings usual = settings_at(design.starts().front(), design.space().axes());
  const Trial trial =
      TrialRunner(design.executor(), {subject.setup.objective}).run_trial(usual, {}, kFailed);
  if (!trial.succeeded()) return input;

  std::size_t scale = 1;
  const auto at_scale = [&](double seconds) { return seconds * static_cast<double>(scale); };
  while (scale < kMaxScale && at_scale(*trial.seconds) < kMinRunSeconds &&
         at_scale(kGrowth * seconds_to_make) < kMaxSecondsToMake)
    scale *= kGrowth;
  return input.scaled(scale);
}

}  // namespace weft::tuner
