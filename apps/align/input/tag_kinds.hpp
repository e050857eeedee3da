// What the tags of SAM describe, which decides how each is carried from the input to the output.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace gpualign {

/// The length of what precedes a tag's value, such as "NM:i:".
inline constexpr std::size_t kTagPrefixBytes = 5;

/// The field in a read's comment that stands for BAM's QC-fail flag. No title of FASTQ or FASTA
/// can be mistaken for it, since a title is one line.
inline constexpr std::string_view kQcFailField = "\nQC-fail";

enum class TagKind : std::uint8_t {
  plain,         ///< It holds for any record of the read.
  alignment,     ///< It describes an alignment, and is wrong for any other.
  like_qual,     ///< It has a letter for each base, and is reversed and clipped with QUAL.
  like_seq,      ///< The same, but it is also complemented with SEQ.
  whole_read,    ///< It counts along the whole read as it was sequenced, as PacBio's kinetics do.
  modification,  ///< MM, ML and MN, which count in that way too.
};

/// The kind of a tag in SAM's notation, such as "NM:i:3", on a read of this length.
TagKind kind_of_tag(std::string_view tag, std::size_t read_length);

constexpr bool follows_the_strand(TagKind kind) {
  return kind == TagKind::like_qual || kind == TagKind::like_seq;
}

/// Turns the value of a tag that follows the strand into its value on the other strand.
void reverse_tag_value(TagKind kind, std::span<char> value);

}  // namespace gpualign
