#include "align/output/bam_tag.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>

#include "align/input/tag_kinds.hpp"
#include "align/output/bam_sink.hpp"

namespace gpualign {
namespace {

/// Removes the number at the start of the text, and returns it.
template <class Number>
Number take_number(std::string_view& text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  Number number{};
  text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), number).ptr -
                     text.data());
  return number;
}

/// Each of the values follows a comma.
template <class Stored, class Parsed = std::int64_t>
void put_elements(TextCursor& out, std::string_view values) {
  out.put_binary<std::uint32_t>(static_cast<std::uint32_t>(std::ranges::count(values, ',')));
  while (!values.empty()) {
    values.remove_prefix(1);
    out.put_binary<Stored>(static_cast<Stored>(take_number<Parsed>(values)));
  }
}

void put_array(TextCursor& out, char type, std::string_view values) {
  out << 'B' << type;
  switch (type) {
    case 'c':
    case 'C': return put_elements<std::uint8_t>(out, values);
    case 's':
    case 'S': return put_elements<std::uint16_t>(out, values);
    case 'f': return put_elements<float, float>(out, values);
    default: return put_elements<std::uint32_t>(out, values);
  }
}

}  // namespace

void put_bam_tag(TextCursor& out, std::string_view tag) {
  const char type = tag[3];
  std::string_view value = tag.substr(kTagPrefixBytes);
  out << tag.substr(0, 2);
  if (type == 'B') return put_array(out, value.front(), value.substr(1));
  if (type == 'i') {
    const bool is_signed = value.find('-') != std::string_view::npos;
    return put_bam_integer(out, take_number<std::int64_t>(value), is_signed);
  }
  out << type;
  if (type == 'f') {
    out.put_binary<float>(take_number<float>(value));
  } else {
    out << value;
    if (type != 'A') out << '\0';
  }
}

}  // namespace gpualign
