#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <weft_designs/solver/axes.hpp>
#include <weft_designs/solver/count.hpp>
#include <weft_designs/solver/diagrams.hpp>
#include <weft_designs/solver/point.hpp>

namespace weft::designs {

/// One finished diagram, with the number of points below each node. Its points are in the order of
/// their alternates, level by level.
class PointSet {
 public:
  PointSet(const Diagrams& sets, Set set, const Axes& axes, Budget& steps);

  /// This and the functions below, except `contains`, are valid only if every level of the diagram
  /// is constrained, as in a whole space.
  const Count& size() const { return nodes_[root_].count; }

  bool contains(const Point& point) const;
  Point at(Count index) const;
  Count index_of(const Point& point) const;

  /// The point with this value of one axis that differs from `from` in the fewest others.
  std::optional<Point> nearest(const Point& from, std::size_t axis, int value) const;

 private:
  struct Node {
    std::size_t axis = 0;
    std::vector<Set> children;  ///< one for each value, and a last one for kAbsent
    Count count;

    std::size_t edge(int value) const { return value == kAbsent ? children.size() - 1 : value; }
    int value(std::size_t edge) const {
      return edge + 1 == children.size() ? kAbsent : static_cast<int>(edge);
    }
  };

  std::size_t axes_;
  std::vector<Node> nodes_{{}, {.count = 1}};  ///< children come before their parents
  Set root_;
};

}  // namespace weft::designs
