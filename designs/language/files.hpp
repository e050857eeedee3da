#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include <weft_designs/language/place.hpp>
#include <weft_designs/sources.hpp>

namespace weft::designs {

/// Reads the file that `name` means when written at `from`: one beside the file that it is written
/// in, or else a built-in one. Throws if there is none, or it is too large or not UTF-8 text.
std::shared_ptr<const Source> read_source(std::string_view name, const Place& from,
                                          const Sources& sources);

/// Returns a key that is the same for every name of one file.
std::string identity(const Source& source);

bool is_plug_in(std::string_view name);

/// The canonical path of the plug-in that an import at `from` names. Throws if there is none.
std::filesystem::path find_plug_in(std::string_view name, const Place& from);

}  // namespace weft::designs
