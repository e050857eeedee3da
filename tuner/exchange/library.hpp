#pragma once

#include <filesystem>

#include <weft/select/table.hpp>
#include <weft_designs/space.hpp>

namespace weft::tuner {

/// Writes the CMake library NAME_designs, which holds the table's designs and chooses among them.
/// Designs that are not in `space` are left out. The default of `space` comes first; if the table
/// has no times for it, it is never chosen. Throws if the folder holds another project.
void write_library(const std::filesystem::path& folder, const designs::Space& space,
                   const Table& table);

}  // namespace weft::tuner
