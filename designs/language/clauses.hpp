#pragma once

#include <span>

#include <weft_designs/language/outline.hpp>

namespace weft::designs {

/// Looks up a clause's parameters and features. Throws at an unknown name, or a comparison of
/// things that cannot be compared.
Clause resolve(const syntax::Clause& clause, const Outline& design);

/// Renumbers the clause of an inner design whose modules start at `first_module` in the outer one.
/// Adds the number of its conditions to `size`.
Clause relocated(Clause clause, std::size_t first_module, std::size_t& size);

/// Returns the clause with each module index i replaced by `numbers[i]`.
Clause renumbered(Clause clause, std::span<const std::size_t> numbers);

}  // namespace weft::designs
