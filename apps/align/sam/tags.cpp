#include "align/sam/tags.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstdint>

#include <weft/core/text.hpp>

namespace gpualign {
namespace {

constexpr std::array<std::string_view, 10> kOfAnAlignment{"AS", "CG", "MC", "MD", "MQ",
                                                          "NM", "PG", "SA", "XA", "XS"};

/// `type` is that of an array's elements; a lone integer may be any of them.
bool is_number_of(char type, std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  const auto parses = [&](auto number) {
    const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), number);
    return fault == std::errc{} && end == text.data() + text.size();
  };
  switch (type) {
    case 'c': return parses(std::int8_t{});
    case 'C': return parses(std::uint8_t{});
    case 's': return parses(std::int16_t{});
    case 'S': return parses(std::uint16_t{});
    case 'i': return parses(std::int32_t{});
    case 'I': return parses(std::uint32_t{});
    default: return type == 'f' && parses(float{});
  }
}

bool is_array(std::string_view value) {
  if (value.size() < 2) return is_number_of(value.empty() ? '?' : value[0], "0");
  return value[1] == ',' && value.size() > 2 &&
         std::ranges::all_of(weft::parts_of(value.substr(2), ','), [&](std::string_view element) {
           return is_number_of(value[0], element);
         });
}

bool is_tag(std::string_view field) {
  const auto is_printable = [](char byte) { return byte >= ' ' && byte <= '~'; };
  if (field.size() < 5 || !std::ranges::all_of(field, is_printable) ||
      std::isalpha(field[0]) == 0 || std::isalnum(field[1]) == 0 || field[2] != ':' ||
      field[4] != ':') {
    return false;
  }
  const std::string_view value = field.substr(5);
  switch (field[3]) {
    case 'A': return value.size() == 1 && value != " ";
    case 'i': return is_number_of('i', value) || is_number_of('I', value);
    case 'f': return is_number_of('f', value);
    case 'H':
      return value.size() % 2 == 0 &&
             value.find_first_not_of("0123456789ABCDEF") == std::string_view::npos;
    case 'B': return is_array(value);
    default: return field[3] == 'Z';
  }
}

}  // namespace

void put_tags_of(std::string_view comment, bool has_read_group, TextCursor& out) {
  const char* const start = out.at;
  for (const std::string_view field : weft::parts_of(comment, '\t')) {
    if (!is_tag(field)) continue;
    const std::string_view name = field.substr(0, 2);
    const std::array opening{'\t', name[0], name[1]};
    if (std::ranges::count(kOfAnAlignment, name) > 0 || (has_read_group && name == "RG") ||
        !std::ranges::search(std::string_view(start, out.at), opening).empty()) {
      continue;
    }
    out << '\t' << field;
  }
}

}  // namespace gpualign
