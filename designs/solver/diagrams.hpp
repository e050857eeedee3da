// Sets of points as reduced, ordered decision diagrams. A point takes one value at each level. A
// node stands for a set, and has a child for each value of its level: the set that remains. Equal
// sets are one node, so independent parameters cost their sum and not their product.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <weft_designs/language/budget.hpp>

namespace weft::designs {

/// The index of a node. It is a character type so that the standard library can hash a sequence of
/// nodes as a string.
using Set = char32_t;

inline constexpr Set kNoPoints = 0;
inline constexpr Set kAllPoints = 1;

class Diagrams {
 public:
  /// `widths` has the number of values at each level. All work is charged to the budget.
  Diagrams(std::vector<std::size_t> widths, Budget& steps);
  Diagrams(const Diagrams&) = delete;
  Diagrams& operator=(const Diagrams&) = delete;

  /// The points whose value at a level passes a test.
  Set where(std::size_t level, const std::function<bool(std::size_t)>& passes);

  /// The points whose values at two levels pass a test together.
  Set where(std::size_t level, std::size_t other,
            const std::function<bool(std::size_t, std::size_t)>& pass);

  Set both(Set a, Set b) { return apply(Operation::both, a, b); }
  Set either(Set a, Set b) { return apply(Operation::either, a, b); }
  Set all_but(Set a) { return apply(Operation::one_of, a, kAllPoints); }
  Set implies(Set a, Set b) { return either(all_but(a), b); }

  /// The first level that the set depends on.
  std::size_t level_of(Set set) const {
    return set <= kAllPoints ? widths_.size() : nodes_[set][0];
  }

  /// The set that remains when `level` has this value. `level` must be at most `level_of(set)`.
  Set child(Set set, std::size_t level, std::size_t value) const {
    return level_of(set) == level ? nodes_[set][1 + value] : set;
  }

 private:
  enum class Operation : std::uint8_t { both, either, one_of };

  Set make(std::size_t level, const std::function<Set(std::size_t)>& child_for);
  Set apply(Operation operation, Set a, Set b);

  std::vector<std::size_t> widths_;
  Budget& steps_;
  std::unordered_map<std::u32string, Set> unique_;  ///< key: a node's level, then its children
  std::vector<std::u32string_view> nodes_{{}, {}};  ///< the keys of `unique_`
  std::unordered_map<std::uint64_t, Set> results_;
};

}  // namespace weft::designs
