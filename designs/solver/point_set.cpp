#include <weft_designs/solver/point_set.hpp>

#include <limits>
#include <unordered_map>
#include <utility>

namespace weft::designs {

PointSet::PointSet(const Diagrams& sets, Set set, const Axes& axes, Budget& steps)
    : axes_(axes.entries.size()) {
  std::unordered_map<Set, Set> copies{{kNoPoints, kNoPoints}, {kAllPoints, kAllPoints}};
  const auto copy = [&](const auto& self, Set original) -> Set {
    if (const auto known = copies.find(original); known != copies.end()) return known->second;
    const std::size_t level = sets.level_of(original);
    Node node{.axis = axes.by_level[level]};
    node.children.resize(axes.entries[node.axis].values.size() + 1);
    for (std::size_t edge = 0; edge < node.children.size(); ++edge) {
      node.children[edge] = self(self, sets.child(original, level, edge));
      node.count += nodes_[node.children[edge]].count;
    }
    steps.spend(node.children.size());
    nodes_.push_back(std::move(node));
    return copies[original] = static_cast<Set>(nodes_.size() - 1);
  };
  root_ = copy(copy, set);
}

bool PointSet::contains(const Point& point) const {
  Set at = point.size() == axes_ ? root_ : kNoPoints;
  while (at > kAllPoints) {
    const Node& node = nodes_[at];
    const int value = point[node.axis];
    if (value < kAbsent || value + 1 >= std::ssize(node.children)) return false;
    at = node.children[node.edge(value)];
  }
  return at == kAllPoints;
}

Point PointSet::at(Count index) const {
  Point point(axes_);
  for (Set at = root_; at > kAllPoints;) {
    const Node& node = nodes_[at];
    std::size_t edge = 0;
    while (index >= nodes_[node.children[edge]].count) index -= nodes_[node.children[edge++]].count;
    point[node.axis] = node.value(edge);
    at = node.children[edge];
  }
  return point;
}

Count PointSet::index_of(const Point& point) const {
  Count index;
  for (Set at = root_; at > kAllPoints;) {
    const Node& node = nodes_[at];
    const std::size_t taken = node.edge(point[node.axis]);
    for (std::size_t edge = 0; edge < taken; ++edge) index += nodes_[node.children[edge]].count;
    at = node.children[taken];
  }
  return index;
}

// The shortest path through the diagram, where an edge costs 1 if it departs from the point.
std::optional<Point> PointSet::nearest(const Point& from, std::size_t axis, int value) const {
  Point point = from;
  point[axis] = value;
  if (contains(point)) return point;

  constexpr std::size_t kNoWay = std::numeric_limits<std::size_t>::max() / 2;
  struct Way {
    std::size_t changes = kNoWay;
    std::size_t edge = 0;
  };
  std::vector<Way> ways(nodes_.size());
  ways[kAllPoints].changes = 0;
  for (std::size_t at = kAllPoints + 1; at < nodes_.size(); ++at) {
    const Node& node = nodes_[at];
    for (std::size_t edge = 0; edge < node.children.size(); ++edge) {
      const bool departs = node.value(edge) != point[node.axis];
      if (departs && node.axis == axis) continue;
      const std::size_t changes = ways[node.children[edge]].changes + (departs ? 1 : 0);
      if (changes < ways[at].changes) ways[at] = {changes, edge};
    }
  }
  if (ways[root_].changes == kNoWay) return std::nullopt;
  for (Set at = root_; at > kAllPoints; at = nodes_[at].children[ways[at].edge]) {
    point[nodes_[at].axis] = nodes_[at].value(ways[at].edge);
  }
  return point;
}

}  // namespace weft::designs
