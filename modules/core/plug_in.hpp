#pragma once

#include <filesystem>

#include <weft/core/registry.hpp>

namespace weft {

/// Adds the kernels of a plug-in that `weft_add_module` built. The plug-in stays loaded until the
/// program ends. Throws, before running any of the file's code, unless the file is a plug-in for
/// exactly this version of Weft. Throws, and adds nothing, if a kernel's name is already taken.
void load_plug_in(const std::filesystem::path& path, Registry& registry);

}  // namespace weft
