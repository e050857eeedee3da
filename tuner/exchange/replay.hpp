#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "tuner/exchange/recorded.hpp"
#include "tuner/search/search.hpp"

namespace weft::tuner {

/// Simulates a search on a recorded space: each trial looks up the recorded time instead of running
/// the point. `visit` is called with each trial. The search may use all the times in `priors`.
/// Throws if a prior has no successful trial that shares a setting with the space.
void replay(const Recorded& space, std::span<const Recorded> priors, Strategy strategy,
            std::size_t budget, std::uint64_t seed,
            const std::function<void(const Observation&)>& visit);

}  // namespace weft::tuner
