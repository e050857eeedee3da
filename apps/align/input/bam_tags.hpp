#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace gpualign {

/// Appends the tags of a BAM record in SAM's notation, each after a tab. Floats get the digits that
/// they need to be read back exactly. If the record is on the reverse strand, tags such as OQ,
/// which are reversed with SEQ, are restored to the order of sequencing. Throws if the bytes are
/// damaged.
void append_bam_tags(std::string_view bytes, std::size_t read_length, bool reverse,
                     std::string& text);

}  // namespace gpualign
