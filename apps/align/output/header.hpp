// Builds the SAM header, with the lines that -R and -H add.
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

/// Returns the header lines of one `-H` argument, each ending in a newline. The argument is either
/// the lines themselves or the name of a file of them, and tabs may be written as `\t`. Throws at a
/// line that is not valid.
std::string header_lines_in(const std::string& argument);

/// Returns the whole header. `more` holds further lines: an @HD line among them replaces the
/// default one, and @SQ lines replace the generated ones. Throws if those @SQ lines do not list the
/// reference's contigs in order, or if two read groups have the same ID.
std::string sam_header(const Reference& reference, std::string_view more,
                       std::string_view command_line, bool is_sorted);

/// The value of a header line's field with this tag, or an empty string if there is none.
std::string_view header_value(std::string_view tag, std::string_view line);

}  // namespace gpualign
