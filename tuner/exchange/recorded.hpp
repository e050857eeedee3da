// Spaces that other tuners have measured: Kernel Tuner's caches, and T4 results.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tuner/store/trial.hpp"

namespace weft::tuner {

struct Recorded {
  struct Entry {
    Point point;
    Outcome outcome = Outcome::correct;
    double seconds = kFailed;
    std::vector<double> samples;
  };

  std::string kernel;
  std::string device;
  std::string problem;
  std::string digest;  ///< of the file's text

  /// A value is its JSON. A string has no quotes, unless it would then be JSON of another type.
  std::vector<Axis> axes;
  std::vector<Entry> entries;  ///< a point may have several

  /// Of either format, plain or gzipped. Throws, naming the file and the cause, at anything else.
  static Recorded read(const std::filesystem::path& file);

  Study as_study() const;
};

/// The value of a setting, as JSON.
std::string typed(const std::string& value);

/// As a JSON object, in the order of the axes.
std::string configuration_at(std::span<const Axis> axes, const Point& point);

}  // namespace weft::tuner
