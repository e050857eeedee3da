#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "tuner/search/prior.hpp"

namespace weft::tuner {

/// Says which point to try next. It knows no cost but those that it is told.
class Search {
 public:
  struct Proposal {
    Point point;
    std::optional<double> expected_cost;
  };

  virtual ~Search() = default;

  /// A point that it has not been told of; nothing once there is none.
  virtual std::optional<Proposal> ask() = 0;

  /// Of any point of the territory, whoever chose it, but only once.
  virtual void tell(const Observation& trial) = 0;
};

/// `guided` tries the point with the greatest expected improvement, by the forecast of the nearest
/// trials and the priors. The other two take the points in a random order, and differ in when the
/// caller stops.
enum class Strategy { guided, random, exhaustive };
inline constexpr std::array<std::string_view, 3> kStrategies{"guided", "random", "exhaustive"};

inline constexpr std::size_t kUsualBudget = 100;  ///< of trials

/// The territory must outlive it.
std::unique_ptr<Search> make_search(Strategy strategy, const Territory& territory,
                                    std::vector<Prior> priors, std::uint64_t seed);

}  // namespace weft::tuner
