#pragma once

#include <weft/core/registry.hpp>
#include <weft_designs/language/budget.hpp>
#include <weft_designs/language/outline.hpp>
#include <weft_designs/migration/migration.hpp>

namespace weft::designs {

/// Resolves every name in a design, and expands its inner designs. A design in the library hides a
/// kernel of the same name, and its modules become `outer.inner`. The graph of an earlier release
/// is migrated.
Outline flatten(const syntax::Design& design, const Library& library, const Registry& registry,
                Budget& parts, const FindBuiltIn& find_built_in);

}  // namespace weft::designs
