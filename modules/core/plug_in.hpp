#pragma once

#include <filesystem>

#include <weft/core/registry.hpp>

namespace weft {

/// Adds the kernels of a plug-in that `weft_add_module` built; it stays loaded until the program
/// ends. Throws, having run none of the file's code, unless it is a plug-in for this very version
/// of Weft. Throws, having added nothing, if one of its kernels' names is taken.
void load_plug_in(const std::filesystem::path& path, Registry& registry);

}  // namespace weft
