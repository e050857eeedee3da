// A saved index. docs/formats.md gives its format.
#pragma once

#include <string>

#include "align/index/database.hpp"
#include "align/io/output_file.hpp"

namespace gpualign {

/// The database must have its seeds. The caller commits the output.
void save_index(const Database& database, OutputFile& output);

/// False for a pipe, from which it reads nothing.
bool is_index_file(const std::string& path);

/// Maps the file into memory, and checks all of it on the threads of the current oneTBB arena.
/// Throws if it is cut short, damaged or of another version.
Database load_index(const std::string& path);

}  // namespace gpualign
