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

std::string sam_header(const Reference& reference, const ReadGroup& group,
                       std::string_view command_line);

}  // namespace gpualign
