#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "tuner/exchange/recorded.hpp"
#include "tuner/search/search.hpp"

namespace weft::tuner {

/// Searches a recorded space as if it ran each point: the search is told a time only when it has
/// spent a trial on it. It may know all of the `priors`, and throws at one that can tell it
/// nothing.
void replay(const Recorded& space, std::span<const Recorded> priors, Strategy strategy,
            std::size_t budget, std::uint64_t seed,
            const std::function<void(const Observation&)>& visit);

}  // namespace weft::tuner
