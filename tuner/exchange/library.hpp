#pragma once

#include <filesystem>

#include <weft/select/table.hpp>
#include <weft_designs/space.hpp>

namespace weft::tuner {

/// Writes the CMake library NAME_designs, which holds the table's designs and chooses among them.
/// Those that are not in the space are left out. Throws if the folder has another project.
void write_library(const std::filesystem::path& folder, const designs::Space& space,
                   const Table& table);

}  // namespace weft::tuner
