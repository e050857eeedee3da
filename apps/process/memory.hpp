#pragma once

#include <cstddef>
#include <filesystem>

namespace weft::process {

/// Returns the machine's bytes of memory, or the lowest limit of the process's cgroups if that is
/// less. /proc and /sys are looked for under `root`.
std::size_t available_memory(const std::filesystem::path& root = "/");

}  // namespace weft::process
