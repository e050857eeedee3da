// What the store holds: studies, each of one design on one input, and their trials.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <weft/core/parameter.hpp>
#include <weft/pipeline/graph.hpp>
#include <weft/select/traits.hpp>

#include "tuner/search/prior.hpp"

namespace weft::tuner {

enum class Objective { time, memory, energy };
inline constexpr std::array<std::string_view, 3> kObjectives{"time", "memory", "energy"};

/// The last two come only from imported files.
enum class Outcome { correct, wrong, crashed, hung, uncompiled, excluded };
inline constexpr std::array<std::string_view, 6> kOutcomes{"correct", "wrong",      "crashed",
                                                           "hung",    "uncompiled", "excluded"};

/// A point is tried once in the search. Its later trials are closer measurements.
enum class Phase { search, finals, online };
inline constexpr std::array<std::string_view, 3> kPhases{"search", "finals", "online"};

inline std::string_view name_of(Objective value) { return kObjectives[static_cast<int>(value)]; }
inline std::string_view name_of(Outcome value) { return kOutcomes[static_cast<int>(value)]; }
inline std::string_view name_of(Phase value) { return kPhases[static_cast<int>(value)]; }

/// Two settings of every trial that are no part of its design, whose own have a dot in their names.
inline constexpr const char* kRunThreads = "threads";
inline constexpr const char* kRunSimd = "simd";

/// What a module did in one batch.
struct ModuleCount {
  std::string module;
  double items = 0;
  double occupancy = 0;  ///< 0 if it ran no vector
  double seconds = 0;
};

struct Trial {
  std::int64_t id = 0;  ///< in the store; later trials have greater ones
  Settings settings;
  Phase phase = Phase::search;
  Outcome outcome = Outcome::correct;
  std::string fault;

  /// Of a batch, in seconds, bytes or joules. The machine's drift is taken out of it, but not out
  /// of the samples.
  double cost = kFailed;
  std::vector<double> samples;
  std::optional<double> seconds;
  std::optional<double> bytes;
  std::optional<double> joules;
  std::optional<double> expected;  ///< the cost, by the search's forecast
  std::optional<double> modelled;  ///< seconds, by the machine model
  std::vector<ModuleCount> counters;
  std::string time;  ///< when it was stored

  bool succeeded() const { return outcome == Outcome::correct; }
};

/// Trials can be compared only if all of this is the same.
struct Setup {
  std::string design;  ///< its name
  std::string digest;  ///< of its graph and its alternates
  std::string build;   ///< a digest of its kernels' code
  std::string machine;
  Objective objective = Objective::time;

  bool operator==(const Setup&) const = default;
};

/// The digest and the build of a study that another tuner made.
inline constexpr const char* kImported = "imported";

struct Study {
  std::int64_t id = 0;
  Setup setup;
  std::string input;   ///< its name, whose first word is its family
  std::string source;  ///< tells apart inputs of one name
  Traits traits;
  std::vector<Trial> trials;

  /// For each of the settings tried, its last trial, or else a failed one. The cheapest is first.
  std::vector<Trial> standings() const;
};

/// The best of many quick trials is partly luck, so one that was measured more closely goes first.
/// There must be a trial.
const Trial& best_of(std::span<const Trial> standings);

/// Of one run, where the report is of several.
std::vector<ModuleCount> counters_of(const Report& report, double runs);

/// As `a=1 b=2`, without the run's.
std::string line_of(const Settings& settings);
Settings settings_in(std::string_view line);

/// Those that `from` does not have, as `a=1 b=2`.
std::string changes_of(const Settings& settings, const Settings& from);

/// Adds the threads and the vector's width that a trial's settings give.
void add_run(Traits& traits, const Settings& settings);

/// A cost with its unit, such as `1.25 ms`.
std::string cost_text(double cost, Objective objective, int digits = 4);

}  // namespace weft::tuner
