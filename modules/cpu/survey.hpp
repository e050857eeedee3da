#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include <weft/cpu/plan.hpp>

namespace weft {

/// What `execute` saw of a kernel's items, for the machine model. It is for one thread.
struct Survey {
  static constexpr std::size_t kMostShapes = 1 << 16;

  std::vector<Shape> shapes;  ///< of the first items; none if their sizes are not known beforehand
  std::size_t items = 0;
  Plan::Costs costs;

  void add(std::size_t count, std::span<const Shape> seen, const Plan::Costs& stated) {
    seen = seen.first(std::min(seen.size(), kMostShapes - shapes.size()));
    shapes.insert(shapes.end(), seen.begin(), seen.end());
    items += count;
    costs = stated;
  }
};

}  // namespace weft
