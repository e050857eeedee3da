#pragma once

#include <filesystem>
#include <string>

namespace weft::tuner {

/// Writes a project with one module into a new or empty folder, after which it is named, and
/// returns that name. `prefix` is where the project will look for Weft.
std::string write_project(const std::filesystem::path& folder, const std::filesystem::path& prefix);

}  // namespace weft::tuner
