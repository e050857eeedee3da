#pragma once

#include <filesystem>
#include <string>

namespace weft::tuner {

/// Writes a project with one module into a new or empty folder, after which it is named, and
/// returns that name. `prefix` is where the project will look for Weft.
std::string write_project(const std::filesystem::path& folder, const std::filesystem::path& prefix);

/// Where this program is installed, or was built. The library's CMake package is there too.
inline std::filesystem::path install_prefix() {
  return std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
}

}  // namespace weft::tuner
