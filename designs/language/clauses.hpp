#pragma once

#include <weft_designs/language/outline.hpp>

namespace weft::designs {

/// Looks up a clause's parameters and features. Throws at an unknown name, or a comparison of
/// things that cannot be compared.
Clause resolve(const syntax::Clause& clause, const Outline& design);

/// The clause of an inner design whose modules now start at `first_module`. Adds its comparisons to
/// `size`.
Clause relocated(Clause clause, std::size_t first_module, std::size_t& size);

}  // namespace weft::designs
