#pragma once

#include <optional>

#include <weft_designs/language/outline.hpp>

namespace weft::designs {

/// Applies check_graph's rules for columns and arenas to a flattened design. Throws a Mistake if
/// two modules disagree on a column's type. Returns the first read that has no writer upstream,
/// which is no mistake yet: another design may use this one as a module, after a writer.
std::optional<UnwrittenRead> check_columns(const Outline& outline);

}  // namespace weft::designs
