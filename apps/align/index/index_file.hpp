// A saved index is a header and five sections. Numbers are little-endian.
//
//   header     signature (8 bytes), version (4), checksum (4), and each section's bytes (8 each)
//   contigs    text: a line of "NAME LENGTH" for each
//   ambiguous  for each run, its begin, its end and its letter (8 each)
//   bases      as PackedBases has them
//   starts     as SeedIndex has them
//   entries    likewise
//
// Each part is followed by 1 to 64 zeros, up to a multiple of 64 bytes. The checksum is the CRC-32
// of a list of CRC-32s: of the sections' sizes, and of each 16 MiB of each section. It guards
// against accidents, and not against a forger. A change to the seeds' shape or hash needs a new
// version too.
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
