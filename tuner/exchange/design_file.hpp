#pragma once

#include <filesystem>
#include <string>

#include <weft_designs/space.hpp>

namespace weft::tuner {

/// The text of a design file that imports the space's design and gives it these settings. It is to
/// be saved as `output`. Throws if an import cannot name the design's file.
std::string design_file_of(const designs::Space& space, const Settings& settings,
                           const std::filesystem::path& output);

}  // namespace weft::tuner
