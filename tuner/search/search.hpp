#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "tuner/search/prior.hpp"

namespace weft::tuner {

/// Chooses which point to try next. It runs nothing: the caller measures each point and reports the
/// cost through `tell`.
class Search {
 public:
  struct Proposal {
    Point point;
    std::optional<double> expected_cost;
  };

  virtual ~Search() = default;

  /// Returns a point that has been neither returned nor told, or nullopt if none is left.
  virtual std::optional<Proposal> ask() = 0;

  /// Reports a point's cost. It may be any point of the space, even one that `ask` did not propose,
  /// but each point may be reported only once.
  virtual void tell(const Observation& trial) = 0;
};

/// `guided` tries the point with the greatest expected improvement, as forecast from the nearest
/// trials and the priors. `random` and `exhaustive` both take the points in a random order, and
/// differ only in when the caller stops.
enum class Strategy { guided, random, exhaustive };
inline constexpr std::array<std::string_view, 3> kStrategies{"guided", "random", "exhaustive"};

inline constexpr std::size_t kDefaultBudget = 100;  ///< in trials

/// `space` must outlive the search.
std::unique_ptr<Search> make_search(Strategy strategy, const SearchSpace& space,
                                    std::vector<Prior> priors, std::uint64_t seed);

}  // namespace weft::tuner
