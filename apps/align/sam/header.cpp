#include "align/sam/header.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <iterator>
#include <ranges>
#include <set>

#include <weft/core/error.hpp>

#include "align/io/printable.hpp"

namespace gpualign {
namespace {

bool is_control(unsigned char byte) { return std::iscntrl(byte) != 0; }

bool is_tagged_value(std::string_view field) {
  return field.size() > 3 && std::isalpha(static_cast<unsigned char>(field[0])) != 0 &&
         std::isalnum(static_cast<unsigned char>(field[1])) != 0 && field[2] == ':' &&
         std::ranges::none_of(field, is_control);
}

}  // namespace

ReadGroup ReadGroup::parse(std::string_view text) {
  constexpr std::string_view kStart = "@RG\t";
  ReadGroup group{.line = std::string(text)};
  for (std::size_t at = 0; (at = group.line.find("\\t", at)) != std::string::npos;) {
    group.line.replace(at, 2, 1, '\t');
  }
  group.line.erase(group.line.find_last_not_of(" \t\r\n") + 1);
  if (!group.line.starts_with(kStart)) {
    throw weft::Error(R"(-R: {} is not of the form '@RG\tID:name\t...')", excerpt(text));
  }
  std::set<std::string_view> tags;
  for (const auto part :
       std::string_view(group.line).substr(kStart.size()) | std::views::split('\t')) {
    const std::string_view field(part.begin(), part.end());
    if (!is_tagged_value(field)) throw weft::Error("-R: {} is not TAG:value", excerpt(field));
    const std::string_view tag = field.substr(0, 2);
    if (!tags.insert(tag).second) throw weft::Error("-R: {} is given twice", tag);
    if (tag == "ID") group.id = field.substr(3);
  }
  if (group.id.empty()) throw weft::Error("-R: the read group has no ID");
  return group;
}

std::string sam_header(const Reference& reference, const ReadGroup& group,
                       std::string_view command_line) {
  std::string text = "@HD\tVN:1.6\tSO:unsorted\tGO:query\n";
  const auto out = std::back_inserter(text);
  for (const Contig& contig : reference.contigs()) {
    fmt::format_to(out, "@SQ\tSN:{}\tLN:{}\n", contig.name, contig.span.length());
  }
  if (!group.line.empty()) text += group.line + '\n';
  text += "@PG\tID:gpualign\tPN:gpualign\tVN:" WEFT_VERSION "\tCL:";
  for (const char byte : command_line) {
    if (byte == '\t') {
      text += "\\t";
    } else {
      text += is_control(byte) ? ' ' : byte;
    }
  }
  return text + '\n';
}

}  // namespace gpualign
