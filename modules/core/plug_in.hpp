#pragma once

#include <filesystem>
#include <functional>

#include <weft/core/registry.hpp>

namespace weft {

struct PlugIn {
  /// Calls `work()`, during which the plug-in's kernels use at most `threads` threads. Only a
  /// program that holds a private copy of oneTBB needs this, as the Python wheel does. In any
  /// other, the kernels follow the caller's arena.
  void (*run_on_threads)(int threads, const std::function<void()>& work);
};

/// Adds the kernels of a plug-in that `weft_add_module` built. The plug-in stays loaded until the
/// program ends. Throws, before running any of the file's code, unless the file is a plug-in for
/// exactly this version of Weft. Throws, and adds nothing, if a kernel's name is already taken.
PlugIn load_plug_in(const std::filesystem::path& path, Registry& registry);

}  // namespace weft
