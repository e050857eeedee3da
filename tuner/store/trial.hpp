// What the store holds. A trial is a measurement of one point of a design's space. A study is all
// the trials of one design on one input.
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
#include "tuner/store/objective.hpp"

namespace weft::tuner {

/// How a trial ended. `uncompiled` is a failed build. `excluded` comes only from imported files.
enum class Outcome { correct, wrong, crashed, hung, uncompiled, excluded };
inline constexpr std::array<std::string_view, 6> kOutcomes{"correct", "wrong",      "crashed",
                                                           "hung",    "uncompiled", "excluded"};

/// When a trial was made. The search tries each point once. Trials in the finals that follow it,
/// and those made online by a running program, are more precise measurements.
enum class Phase { search, finals, online };
inline constexpr std::array<std::string_view, 3> kPhases{"search", "finals", "online"};

inline std::string_view name_of(Outcome value) { return kOutcomes[static_cast<int>(value)]; }
inline std::string_view name_of(Phase value) { return kPhases[static_cast<int>(value)]; }

/// The names of the two run settings: the thread count and the SIMD target. Every trial has them,
/// but they are not part of its design. The names of a design's own settings contain a dot.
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
  std::int64_t id = 0;  ///< assigned by the store, in increasing order
  Settings settings;
  Phase phase = Phase::search;
  Outcome outcome = Outcome::correct;
  std::string fault;

  /// The objective's cost for one batch or run. It is corrected for drift in the machine's speed,
  /// but `samples` are not.
  double cost = kFailed;
  std::vector<double> samples;
  std::optional<double> seconds;
  std::optional<double> bytes;
  std::optional<double> joules;
  std::optional<double> expected;  ///< the cost that the search forecast
  std::optional<double> modelled;  ///< the seconds that the machine model forecast
  std::vector<ModuleCount> counters;
  std::string time;  ///< when it was stored

  bool succeeded() const { return outcome == Outcome::correct; }

  /// Replaces this with a later trial of the same point, but keeps its samples in front of the new
  /// ones. A failure of either one stands.
  void extend(Trial later);
};

/// The conditions of a study. Trials can be compared only if their setups are equal.
struct Setup {
  std::string design;  ///< the design's name
  std::string digest;  ///< a digest of the design's graph and alternates
  std::string build;   ///< a digest of the kernels' code
  std::string machine;
  Objective objective;

  bool operator==(const Setup&) const = default;
};

/// The value of Setup::digest and Setup::build in a study that was imported from another tuner.
inline constexpr const char* kImported = "imported";

/// Setup::digest starts with this in a study of a program. Its settings are the program's own
/// parameters, and include no run settings.
inline constexpr std::string_view kOfProgram = "program ";

struct Study {
  std::int64_t id = 0;
  Setup setup;
  std::string input;   ///< the input's name; its first word names a family of inputs
  std::string source;  ///< distinguishes inputs that have the same name
  Traits traits;
  std::vector<Trial> trials;

  /// Returns one trial for each distinct set of settings: the first that failed, or the latest if
  /// none did. They are sorted by cost, lowest first.
  std::vector<Trial> standings() const;
};

/// Returns a Trial::time as seconds since 1970.
double seconds_at(const std::string& time);

/// Returns each module's mean counts for one batch, from a report that covers `runs` batches.
std::vector<ModuleCount> counters_of(const Report& report, double runs);

/// `line_of` formats settings as `a=1 b=2`, without the run settings. `settings_in` parses that.
std::string line_of(const Settings& settings);
Settings settings_in(std::string_view line);

/// Returns `NAME=VALUE`, with the value in quotes if the design language needs them.
std::string setting_text(std::string_view name, std::string_view value);

/// Returns the settings that are absent from `from` or differ in it, as `a=1 b=2`.
std::string changes_of(const Settings& settings, const Settings& from);

/// Adds to `traits` the thread count and vector width that a trial's run settings give.
void add_run(Traits& traits, const Settings& settings);

}  // namespace weft::tuner
