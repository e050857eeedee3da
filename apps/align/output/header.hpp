#pragma once

#include <string>
#include <string_view>

#include "align/index/reference.hpp"

namespace gpualign {

struct ReadGroup {
  std::string line;  ///< empty if there is no group
  std::string id;

  /// Takes an @RG line whose tabs may be written as `\t`. Throws unless it is valid, with an ID.
  static ReadGroup parse(std::string_view text);
};

/// What `-H` gives: header lines whose tabs may be written as `\t`, or the name of a file of them.
/// Each ends in a newline. Throws at one that is not valid.
std::string header_lines_in(const std::string& argument);

/// Among `more` lines, an @HD replaces the usual one, and so do @SQ lines. Throws unless those list
/// the reference's contigs in order, or if two read groups have one ID.
std::string sam_header(const Reference& reference, const ReadGroup& group, std::string_view more,
                       std::string_view command_line);

}  // namespace gpualign
