#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include <weft/cpu/plan.hpp>

namespace weft {

/// A record of the items that `execute` gave a kernel, from which the machine model
/// (select/model.hpp) predicts run times. It is not thread-safe.
struct ShapeLog {
  static constexpr std::size_t kMaxShapes = 1 << 16;

  /// Of the first items, up to kMaxShapes; empty if sizes are not known beforehand.
  std::vector<Shape> shapes;
  std::size_t items = 0;
  Plan::Costs costs;

  void add(std::size_t count, std::span<const Shape> seen, const Plan::Costs& stated) {
    seen = seen.first(std::min(seen.size(), kMaxShapes - shapes.size()));
    shapes.insert(shapes.end(), seen.begin(), seen.end());
    items += count;
    costs = stated;
  }
};

}  // namespace weft
