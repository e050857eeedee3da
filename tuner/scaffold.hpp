#pragma once

#include <filesystem>
#include <string>

namespace weft::tuner {

/// Implements `tuner new`: writes a project with one module into a new or empty folder. Returns the
/// project's name, which comes from the folder's. `prefix` is where the project will look for Weft.
std::string write_project(const std::filesystem::path& folder, const std::filesystem::path& prefix);

/// Returns the prefix where this program is installed, or its build folder. The library's CMake
/// package is there too.
inline std::filesystem::path install_prefix() {
  return std::filesystem::canonical("/proc/self/exe").parent_path().parent_path();
}

}  // namespace weft::tuner
