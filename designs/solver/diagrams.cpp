#include <weft_designs/solver/diagrams.hpp>

#include <algorithm>
#include <utility>

namespace weft::designs {

Diagrams::Diagrams(std::vector<std::size_t> widths, Budget& steps)
    : widths_(std::move(widths)), steps_(steps) {}

Set Diagrams::where(std::size_t level, const std::function<bool(std::size_t)>& passes) {
  return make(level, [&](std::size_t value) { return passes(value) ? kAllPoints : kNoPoints; });
}

Set Diagrams::where(std::size_t level, std::size_t other,
                    const std::function<bool(std::size_t, std::size_t)>& pass) {
  if (level == other) return where(level, [&](std::size_t value) { return pass(value, value); });
  return make(std::min(level, other), [&](std::size_t upper) {
    return where(std::max(level, other), [&](std::size_t lower) {
      return level < other ? pass(upper, lower) : pass(lower, upper);
    });
  });
}

Set Diagrams::make(std::size_t level, const std::function<Set(std::size_t)>& child_for) {
  constexpr std::size_t kStepsToStore = 16;
  steps_.spend(widths_[level] + kStepsToStore);
  std::u32string node(1, static_cast<Set>(level));
  for (std::size_t value = 0; value < widths_[level]; ++value) node += child_for(value);
  if (node.find_first_not_of(node[1], 1) == std::u32string::npos) return node[1];
  const auto [entry, is_new] = unique_.emplace(std::move(node), static_cast<Set>(nodes_.size()));
  if (is_new) nodes_.emplace_back(entry->first);
  return entry->second;
}

Set Diagrams::apply(Operation operation, Set a, Set b) {
  if (a > b) std::swap(a, b);
  if (a == b) return operation == Operation::one_of ? kNoPoints : a;
  if (a == kNoPoints) return operation == Operation::both ? a : b;
  if (a == kAllPoints && operation != Operation::one_of)
    return operation == Operation::both ? b : a;

  const std::uint64_t question =
      (std::uint64_t{a} << 31 | b) << 2 | static_cast<std::uint64_t>(operation);
  if (const auto known = results_.find(question); known != results_.end()) return known->second;
  const std::size_t level = std::min(level_of(a), level_of(b));
  const Set result = make(level, [&](std::size_t value) {
    return apply(operation, child(a, level, value), child(b, level, value));
  });
  return results_[question] = result;
}

}  // namespace weft::designs
