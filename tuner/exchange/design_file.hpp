#pragma once

#include <filesystem>
#include <string>

#include <weft_designs/space.hpp>

namespace weft::tuner {

/// Returns the text of a design file, to be saved as `output`, that imports the space's design and
/// gives it these settings. Throws if the design's path cannot be written in an import.
std::string design_file_of(const designs::Space& space, const Settings& settings,
                           const std::filesystem::path& output);

}  // namespace weft::tuner
