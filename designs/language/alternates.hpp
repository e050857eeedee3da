#pragma once

#include <weft_designs/language/budget.hpp>
#include <weft_designs/language/outline.hpp>

namespace weft::designs {

/// Adds to a module what `key = ...` lists, with all that is nested in it. It takes the place of an
/// inherited parameter. Throws at an unknown word, a value outside its domain, or a repetition.
void list_alternates(ModuleOutline& module, const Domain& domain,
                     const syntax::Assignment& assignment, Budget& parts);

}  // namespace weft::designs
