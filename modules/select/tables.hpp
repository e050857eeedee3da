// Where the tables of designs come from.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include <weft/select/table.hpp>

namespace weft {

/// A digest of the library's sources, its compiler and its flags.
std::string_view build_digest();

/// $WEFT_STORE, or else weft/trials.db in the user's data folder. Empty if there is no such folder.
std::filesystem::path default_store();

/// Where the tuner keeps a store's table for the plain call of a kernel of this build.
std::filesystem::path table_beside(const std::filesystem::path& store, std::string_view kernel);

/// The table in data/tables for one of the shipped designs.
std::optional<Table> shipped_table(std::string_view design);

}  // namespace weft
