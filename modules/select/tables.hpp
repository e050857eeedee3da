// Locates the tables of measured times (see table.hpp): the user's own, and those shipped with
// Weft.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include <weft/select/table.hpp>

namespace weft {

/// A digest of the library's sources, its compiler and its flags.
std::string_view build_digest();

/// The path of the tuner's database of trials: $WEFT_STORE, or else weft/trials.db in the user's
/// data folder. Empty if there is no such folder.
std::filesystem::path default_store();

/// The path of the table that the tuner writes next to `store`, for direct calls of `kernel` in
/// this build of the library.
std::filesystem::path table_beside(const std::filesystem::path& store, std::string_view kernel);

/// Returns the built-in table from data/tables for a shipped design, or nullopt if it has none.
std::optional<Table> shipped_table(std::string_view design);

}  // namespace weft
