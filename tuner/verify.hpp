#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>

#include <weft/core/registry.hpp>
#include <weft_designs/space.hpp>

namespace weft::tuner {

/// Runs each point on one generated batch, and hands on a line with its time, its occupancy and its
/// settings. Throws at the first whose output is not the scalar reference's.
void verify(const designs::Space& space, std::span<const designs::Point> points,
            const Registry& registry, std::size_t items, std::uint64_t seed,
            const std::function<void(const std::string&)>& report);

}  // namespace weft::tuner
