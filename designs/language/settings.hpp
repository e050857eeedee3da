#pragma once

#include <string>
#include <vector>

#include <weft_designs/language/outline.hpp>

namespace weft::designs {

/// Makes each `MODULE.PARAMETER=VALUE` the only alternate of its parameter. One that is nested also
/// chooses the alternate that it is under. Throws at an unknown name or a value outside its domain.
void pin(Outline& outline, const std::vector<std::string>& settings);

/// Adds a `require` against each.
void forbid(Outline& outline, const std::vector<std::string>& settings);

}  // namespace weft::designs
