// Reads search spaces that other tuners have measured: Kernel Tuner's cache files, and results in
// T4, the JSON format that auto-tuners share.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tuner/store/trial.hpp"

namespace weft::tuner {

/// What the user says of a file's objective. The file, or the objective's name, decides the rest.
struct ObjectiveChoice {
  std::optional<std::string> name;
  std::optional<bool> maximised;
};

struct Recorded {
  struct Entry {
    Point point;
    Outcome outcome = Outcome::correct;
    double cost = kFailed;  ///< of the objective
    std::optional<double> seconds;
    std::vector<double> samples;  ///< only if the objective is time
  };

  std::string kernel;
  std::string device;
  std::string problem;
  Objective objective;
  std::string digest;  ///< a digest of the file's text

  /// Each value is held as its JSON text. A string has no quotes, unless it would then parse as
  /// JSON, as "7" would.
  std::vector<Axis> axes;
  std::vector<Entry> entries;  ///< a point may have several entries

  /// Reads either format, plain or gzipped. Otherwise throws an Error with the file and the cause.
  static Recorded read(const std::filesystem::path& file, const ObjectiveChoice& choice = {});

  Study as_study() const;
};

/// Returns a setting's value as JSON text: unchanged if it is valid JSON, and otherwise quoted.
std::string typed(const std::string& value);

/// Returns the point's settings as a JSON object, in the order of the axes.
std::string configuration_at(std::span<const Axis> axes, const Point& point);

}  // namespace weft::tuner
