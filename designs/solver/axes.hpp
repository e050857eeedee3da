#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <weft_designs/language/outline.hpp>

namespace weft::designs {

/// The listed parameters of a design, each with a level in its diagrams. At that level a point
/// takes one of the axis's values, or one extra value that means "absent".
struct Axes {
  struct Entry {
    std::size_t module;
    const ParameterOutline* parameter;
    std::vector<Value> values;  ///< the values of all the parameter's listings
    std::size_t level = 0;
  };

  /// Sorted by module. Within a module the link and the variants come first, because they decide
  /// which other parameters exist.
  std::vector<Entry> entries;
  std::vector<std::size_t> by_level;  ///< the index in `entries` of each level's axis

  /// Modules that clauses tie together get neighbouring levels, which keeps diagrams small.
  explicit Axes(const Outline& outline);

  const Entry* find(std::size_t module, const std::string& key) const;
  std::vector<std::size_t> widths() const;

 private:
  std::map<std::pair<std::size_t, std::string>, std::size_t> numbers_;
};

}  // namespace weft::designs
