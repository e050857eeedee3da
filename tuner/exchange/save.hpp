#pragma once

#include <filesystem>
#include <string_view>

namespace weft::tuner {

/// A reader of the file finds the old text or the new, and never a part. "-" is standard output.
void save(const std::filesystem::path& file, std::string_view text);

}  // namespace weft::tuner
