#pragma once

#include <filesystem>
#include <string>

namespace weft::tuner {

/// Reads a plain or gzipped file that a Python tuner wrote, and repairs it into valid JSON. NaN and
/// Infinity become null. An unfinished cache, as Kernel Tuner's is until its run ends, is closed
/// after its last complete entry.
std::string read_python_json(const std::filesystem::path& file);

}  // namespace weft::tuner
