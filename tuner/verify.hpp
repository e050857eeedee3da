#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include <weft/core/registry.hpp>
#include <weft/pipeline/oracle.hpp>
#include <weft_designs/space.hpp>

namespace weft::tuner {

/// Runs each point on one batch, and calls `report` with a line that gives its time,
/// occupancy and settings. Throws at the first point whose output differs from the scalar
/// reference's.
void verify(const designs::Space& space, std::span<const designs::Point> points,
            const Registry& registry, Sample batch,
            const std::function<void(const std::string&)>& report);

}  // namespace weft::tuner
