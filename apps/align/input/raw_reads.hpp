// Reads as their files have them, before anything has checked their names and letters.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "align/input/letters.hpp"

namespace gpualign {

class TextChunk;

/// How a read's name is derived from the first word of its title.
enum class Naming : std::uint8_t {
  fragment,       ///< the word without a mate's suffix, such as /1
  whole_for_sam,  ///< the whole word, unless the read is one of a pair
  whole,          ///< the whole word, even if SAM could not hold it
};

/// Options for how the records of a file become reads.
struct ReadOptions {
  bool interleaved = false;  ///< neighbours whose names match are mates
  bool comments = false;     ///< keep each title's comment
  Alphabet alphabet = Alphabet::dna;
  Naming naming = Naming::fragment;
  bool pairs_are_optional = false;  ///< interleaved input with no pair gets no warning
};

/// What it takes to parse the reads of a source, and to word its errors.
struct ReadOrigin {
  std::vector<std::string> file_names;  ///< one for each read of a fragment
  ReadOptions options;
};

/// The fields of one record. `kReadPadding` bytes past the end of `qualities` are readable.
struct RawRead {
  std::string_view title;
  std::string_view bases;
  std::string_view qualities;  ///< empty for FASTA
  std::uint64_t record = 0;    ///< its number in its file, from 1; 0 for an absent mate

  /// The chunk in which the fields lie as the file has them, or null if they are copies.
  const TextChunk* chunk = nullptr;

  bool is_absent() const { return record == 0; }
};

/// A view of fragments, which a weft::Runner may cut into slices. See `Reads` for the members.
struct RawReads {
  std::span<const RawRead> all;
  const ReadOrigin* origin = nullptr;
  std::uint64_t first_fragment = 0;
  std::uint32_t stride = 1;

  bool paired() const { return reads_per_fragment() == 2; }
  std::size_t reads_per_fragment() const { return origin->file_names.size(); }
  std::uint64_t number_of(std::size_t fragment) const { return first_fragment + fragment * stride; }

  /// The number of fragments.
  std::size_t size() const { return all.size() / reads_per_fragment(); }

  /// The number of bases.
  std::size_t work() const {
    std::size_t bases = 0;
    for (const RawRead& read : all) bases += read.bases.size();
    return bases;
  }

  RawReads subspan(std::size_t first, std::size_t count) const {
    const std::size_t each = reads_per_fragment();
    return {all.subspan(first * each, count * each), origin, number_of(first), stride};
  }

  void append_to(std::vector<RawRead>& reads) const {
    reads.insert(reads.end(), all.begin(), all.end());
  }
};

}  // namespace gpualign
