// The tuner's search, for a program that measures the points itself. Link weft::search.
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <weft/core/parameter.hpp>

namespace weft {

/// Searches for the settings with the lowest cost. It runs nothing: the caller asks for settings,
/// measures them, and tells their cost. One thread at a time may use it.
class Tuner {
 public:
  /// The cost of settings that failed to run, or gave a wrong answer.
  static constexpr double kFailed = std::numeric_limits<double>::infinity();

  /// A parameter and its values, the default first. If all are numbers, the search uses their
  /// order.
  struct Choice {
    std::string name;
    std::vector<std::string> values;
  };

  struct Result {
    Settings settings;
    double cost;
  };

  /// `space` has parameters and clauses in the design language, such as
  /// `tile = 4..512 times 2  way = push | pull  require tile <= 64 if way == pull`.
  /// Throws an Error that shows the place of a mistake.
  explicit Tuner(std::string_view space, std::uint64_t seed = 1);

  /// The same for parameters that are given as data, whose values may be any text.
  explicit Tuner(const std::vector<Choice>& choices, std::string_view clauses = "",
                 std::uint64_t seed = 1);

  Tuner(Tuner&&) noexcept;
  Tuner& operator=(Tuner&&) noexcept;
  ~Tuner();

  /// Returns settings that have been neither returned nor told before, or nullopt if none are left.
  /// The first are the default. It may be called again before their cost is told.
  std::optional<Settings> ask();

  /// Reports a cost, which is above 0 or is kFailed. The settings need not have come from `ask`.
  /// Throws if they are not a point of the space, or were told before.
  void tell(const Settings& settings, double cost);

  /// Returns the settings with the lowest cost that was told, or nullopt if none has succeeded.
  const std::optional<Result>& best() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft
