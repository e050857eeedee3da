// The usual names of reads, on either device. input/mate_names.hpp knows the others too.
#pragma once

#include <cstddef>
#include <string_view>

#include "align/input/letter_rules.hpp"
#include "align/input/limits.hpp"

namespace gpualign::parsing {

/// The same as `read_name`, whose searches a GPU cannot run.
constexpr std::string_view name_in(std::string_view title) {
  std::size_t size = 0;
  while (size < title.size() && title[size] != ' ' && title[size] != '\t') ++size;
  if (size >= 2 && title[size - 2] == '/' && (title[size - 1] == '1' || title[size - 1] == '2'))
    size -= 2;
  title.remove_suffix(title.size() - size);
  return title;
}

/// Whether SAM can hold the name, and the read's mate has the same.
constexpr bool is_usual_name(std::string_view name, std::string_view of_mate) {
  if (name.empty() || name.size() > kMaxReadNameLength || name[0] == '@' ||
      name.size() != of_mate.size()) {
    return false;
  }
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (letter_rules::visible(name[i]) == 0 || name[i] != of_mate[i]) return false;
  }
  return true;
}

}  // namespace gpualign::parsing
