#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace weft::process {

/// Returns the folders of the cgroups (v1 or v2) that limit the process through `controller`: its
/// own, and their ancestors. Some may not exist, since a container may be given the host's paths.
/// /proc and /sys are looked for under `root`.
std::vector<std::filesystem::path> cgroups_of(const std::string& controller,
                                              const std::filesystem::path& root);

}  // namespace weft::process
