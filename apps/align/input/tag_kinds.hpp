// Classifies SAM tags by what they describe, which decides how each is copied from the input to the
// output.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace gpualign {

/// The length of what precedes a tag's value, such as "NM:i:".
inline constexpr std::size_t kTagPrefixBytes = 5;

/// The field in a read's comment that represents BAM's QC-fail flag. No title of FASTQ or FASTA can
/// be mistaken for it, since a title is one line.
inline constexpr std::string_view kQcFailField = "\nQC-fail";

enum class TagKind : std::uint8_t {
  plain,         ///< Valid for any record of the read.
  alignment,     ///< Describes one alignment, and is wrong for any other.
  like_qual,     ///< Has a letter for each base, and is reversed and clipped with QUAL.
  like_seq,      ///< As `like_qual`, but also complemented with SEQ.
  whole_read,    ///< Refers to the whole read as it was sequenced, as PacBio's kinetics do.
  modification,  ///< MM, ML and MN, which also refer to the whole read as it was sequenced.
};

/// The kind of a tag in SAM's notation, such as "NM:i:3", on a read of this length.
TagKind kind_of_tag(std::string_view tag, std::size_t read_length);

/// Whether a tag of this kind is reversed on a record of the reverse strand.
constexpr bool follows_the_strand(TagKind kind) {
  return kind == TagKind::like_qual || kind == TagKind::like_seq;
}

/// Converts a tag's value to the other strand, in place. `follows_the_strand(kind)` must be true.
void reverse_tag_value(TagKind kind, std::span<char> value);

}  // namespace gpualign
