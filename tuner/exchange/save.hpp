#pragma once

#include <filesystem>
#include <string_view>

namespace weft::tuner {

/// Writes `text` to `file`, or to standard output if `file` is "-". A regular file is replaced
/// atomically, so a reader sees either the old text or the new.
void save(const std::filesystem::path& file, std::string_view text);

}  // namespace weft::tuner
