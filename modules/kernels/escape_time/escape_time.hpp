#pragma once

#include <complex>
#include <cstdint>
#include <span>

#include <weft/core/error.hpp>
#include <weft/core/write_once.hpp>

namespace weft {

/// Counts the iterations of z -> z^2 + c, from z = 0, until |z| > 2 or the limit is reached. It is
/// the smallest kernel whose cost shows only while it runs.
struct EscapeTime : WriteOnce<12, 0> {
  std::span<const std::complex<float>> points;
  std::span<std::uint32_t> iterations;
  std::uint32_t limit;

  EscapeTime(std::span<const std::complex<float>> c, std::span<std::uint32_t> results,
             std::uint32_t most)
      : points(c), iterations(results), limit(most) {
    if (c.size() != results.size()) {
      throw Error("there are {} points, but room for {} results", c.size(), results.size());
    }
    if (most == 0) throw Error("the limit on iterations must be at least 1");
  }

  std::size_t size() const { return points.size(); }
  void arrays(auto& visit) { visit(points, iterations); }
  void run(ItemList items, const Schedule& schedule, Counters& counters) const;
};

}  // namespace weft
