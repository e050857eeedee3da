#pragma once

#include <filesystem>
#include <string>

namespace weft::tuner {

/// The text of a file, plain or gzipped, that a Python tuner wrote, mended into JSON. NaN and
/// Infinity become null. A cache that was left open, as Kernel Tuner's is until its run ends, is
/// closed after its last whole entry.
std::string read_python_json(const std::filesystem::path& file);

}  // namespace weft::tuner
