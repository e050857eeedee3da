// A design file may hold a copy of a built-in design's graph from an earlier release. Run as it is
// written, it would lack the modules that were added since, and give other answers. So it becomes
// the current built-in design, with the file's parameters and clauses.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <weft_designs/language/outline.hpp>

namespace weft::designs {

/// Returns the design in the built-in file NAME.design, or null if the program has no such file.
using FindBuiltIn = std::function<std::shared_ptr<const Outline>(const std::string& name)>;

struct Migration {
  std::shared_ptr<const Outline> built_in;
  std::vector<std::size_t> modules;  ///< the index in `built_in` of each of the file's modules

  /// The built-in design, with the name, parameters and clauses of the file's design.
  Outline apply(const Outline& written) const;
};

/// Returns nullopt unless these are the kernels and links of a released design whose graph has
/// changed. The modules' names and the order of modules and links do not matter.
std::optional<Migration> find_migration(const std::vector<ModuleOutline>& modules,
                                        const std::vector<Link>& links,
                                        const FindBuiltIn& find_built_in);

}  // namespace weft::designs
