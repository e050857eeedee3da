#pragma once

#include <string>
#include <vector>

#include <weft_designs/language/outline.hpp>

namespace weft::designs {

/// Makes each `MODULE.PARAMETER=VALUE` the only alternate of its parameter. A nested parameter,
/// such as `binning.ratio`, also selects the alternate that it is under. Throws at an unknown name
/// or a value outside its domain.
void pin(Outline& outline, const std::vector<std::string>& settings);

/// Adds `require MODULE.PARAMETER != VALUE` for each setting.
void forbid(Outline& outline, const std::vector<std::string>& settings);

}  // namespace weft::designs
