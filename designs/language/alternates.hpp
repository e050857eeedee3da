#pragma once

#include <weft_designs/language/budget.hpp>
#include <weft_designs/language/outline.hpp>

namespace weft::designs {

/// Returns the alternate's value, or all the values of its range. Throws at one outside the domain.
std::vector<Value> expand(const syntax::Alternate& alternate, const Domain& domain);

/// Adds the alternates of `key = ...` to a module, with the parameters nested in them. They replace
/// any inherited alternates. Throws at an unknown word, a value outside its domain, or a
/// repetition.
void list_alternates(ModuleOutline& module, const Domain& domain,
                     const syntax::Assignment& assignment, Budget& parts);

}  // namespace weft::designs
