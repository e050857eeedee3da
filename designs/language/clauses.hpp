#pragma once

#include <span>

#include <weft_designs/language/outline.hpp>

namespace weft::designs {

/// Looks up a clause's parameters and features. Throws at an unknown name, or a comparison of
/// things that cannot be compared.
Clause resolve(const syntax::Clause& clause, const Outline& design);

/// The clause of an inner design whose modules now start at `first_module`. Adds its comparisons to
/// `size`.
Clause relocated(Clause clause, std::size_t first_module, std::size_t& size);

/// The clause of a design whose module i is now module `numbers[i]`.
Clause renumbered(Clause clause, std::span<const std::size_t> numbers);

}  // namespace weft::designs
