#pragma once

#include <weft/core/registry.hpp>
#include <weft_designs/language/budget.hpp>
#include <weft_designs/language/outline.hpp>

namespace weft::designs {

/// Looks up all that a design names. A design in the library hides a kernel of the same name, and
/// its modules become `outer.inner`.
Outline flatten(const syntax::Design& design, const Library& library, const Registry& registry,
                Budget& parts);

}  // namespace weft::designs
