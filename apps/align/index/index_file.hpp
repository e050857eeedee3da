// Saves and loads index files. docs/formats.md gives their format.
#pragma once

#include <string>

#include "align/files/output_file.hpp"
#include "align/index/database.hpp"

namespace gpualign {

/// The database must have its seeds. The caller commits the output.
void save_index(const Database& database, OutputFile& output);

/// Whether the file starts with the signature of an index. Returns false for a pipe, without
/// reading from it.
bool is_index_file(const std::string& path);

/// Maps the file into memory, and checks all of it on the threads of the current oneTBB arena.
/// Throws if it is cut short, damaged or of a later version. The seeds of version 1 are built
/// again, with a warning.
Database load_index(const std::string& path, const Warn& warn = [](const std::string&) {});

/// Like load_index, but returns only the reference.
Reference load_saved_reference(const std::string& path);

}  // namespace gpualign
