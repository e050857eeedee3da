// The stable sort behind `sort::segments` with values. It knows the values only through a function
// that moves them, so that it is compiled once for all their types.
#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include <weft/kernels/sort/kernel.hpp>

namespace weft::sort::detail {

/// The number of keys or values that one task packs or moves, when threads share a long segment.
inline constexpr std::size_t kCopyRange = 1 << 16;

/// Reorders a range of values: the one at `first + sources[i]` moves to `first + i`. Several
/// threads may call it at once, with disjoint ranges.
using MoveValues = std::function<void(std::size_t first, std::span<const std::uint32_t> sources)>;

template <class Word>
Counters sort_stably(const Segments<Word>& batch, const MoveValues& move_values,
                     const Schedule& schedule);

}  // namespace weft::sort::detail
