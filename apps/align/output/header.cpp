#include "align/output/header.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <iterator>
#include <ranges>
#include <set>

#include <weft/core/error.hpp>
#include <weft/core/text.hpp>

#include "align/files/printable.hpp"
#include "align/input/limits.hpp"
#include "align/input/line_reader.hpp"

namespace gpualign {
namespace {

bool is_control(unsigned char byte) { return std::iscntrl(byte) != 0; }

bool is_tagged_value(std::string_view field) {
  return field.size() > 3 && std::isalpha(static_cast<unsigned char>(field[0])) != 0 &&
         std::isalnum(static_cast<unsigned char>(field[1])) != 0 && field[2] == ':' &&
         std::ranges::none_of(field, is_control);
}

std::string with_tabs(std::string text) { return weft::replaced(std::move(text), "\\t", "\t"); }

bool is_header_line(std::string_view line) {
  if (line.starts_with("@CO\t")) return true;
  const std::vector<std::string_view> fields = weft::parts_of(line, '\t');
  constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kNeeds{
      {{"@HD", "VN"}, {"@SQ", "SN"}, {"@RG", "ID"}, {"@PG", "ID"}}};
  return std::ranges::all_of(fields | std::views::drop(1), is_tagged_value) &&
         std::ranges::any_of(kNeeds, [&](const auto& need) {
           return fields.front() == need.first && !header_value(need.second, line).empty();
         });
}

std::string contig_lines(const Reference& reference, const std::vector<std::string_view>& given) {
  const std::span<const Contig> contigs = reference.contigs();
  if (!given.empty() && given.size() != contigs.size())
    throw weft::Error("-H: there are {} @SQ lines, but {} contigs", given.size(), contigs.size());
  std::string text;
  for (std::size_t i = 0; i < contigs.size(); ++i) {
    const auto& [name, span, alt, description] = contigs[i];
    if (given.empty()) {
      fmt::format_to(std::back_inserter(text), "@SQ\tSN:{}\tLN:{}{}\n", name, span.length(),
                     alt ? "\tAH:*" : "");
    } else if (header_value("SN", given[i]) == name &&
               header_value("LN", given[i]) == std::to_string(span.length())) {
      text += fmt::format("{}\n", given[i]);
    } else {
      throw weft::Error("-H: @SQ line {} is not of the contig {}, of {} bases", i + 1,
                        excerpt(name), span.length());
    }
  }
  return text;
}

/// An @HD line that says that the records are sorted by position, whatever order it gave.
std::string as_sorted(std::string_view line) {
  std::string sorted;
  for (const std::string_view field : weft::parts_of(line, '\t')) {
    if (!field.starts_with("SO:") && !field.starts_with("GO:") && !field.starts_with("SS:"))
      sorted += fmt::format("{}\t", field);
  }
  return sorted + "SO:coordinate";
}

}  // namespace

std::string_view header_value(std::string_view tag, std::string_view line) {
  for (const std::string_view field : weft::parts_of(line, '\t')) {
    if (field.starts_with(tag) && is_tagged_value(field)) return field.substr(3);
  }
  return {};
}

ReadGroup ReadGroup::parse(std::string_view text) {
  constexpr std::string_view kStart = "@RG\t";
  ReadGroup group{.line = with_tabs(std::string(text))};
  group.line.erase(group.line.find_last_not_of(" \t\r\n") + 1);
  if (!group.line.starts_with(kStart)) {
    throw weft::Error(R"(-R: {} is not of the form '@RG\tID:name\t...')", excerpt(text));
  }
  std::set<std::string_view> tags;
  for (const std::string_view field :
       weft::parts_of(std::string_view(group.line).substr(kStart.size()), '\t')) {
    if (!is_tagged_value(field)) throw weft::Error("-R: {} is not TAG:value", excerpt(field));
    const std::string_view tag = field.substr(0, 2);
    if (!tags.insert(tag).second) throw weft::Error("-R: {} is given twice", tag);
    if (tag == "ID") group.id = field.substr(3);
  }
  if (group.id.empty()) throw weft::Error("-R: the read group has no ID");
  return group;
}

std::string header_lines_in(const std::string& argument) {
  std::string lines;
  const auto add = [&](std::string_view line) {
    if (line.empty()) return;
    if (!is_header_line(line))
      throw weft::Error("-H: {} is not a line of a SAM header", excerpt(line));
    lines += fmt::format("{}\n", line);
  };
  if (argument.starts_with('@')) {
    const std::string text = with_tabs(argument);
    std::ranges::for_each(weft::parts_of(text, '\n'), add);
    return lines;
  }
  LineReader file(InputFile(argument), kInputBufferBytes);
  for (std::string line; file.peek(); line.clear()) {
    if (!file.append_line(line, kMaxTitleLength))
      throw weft::Error("-H: a line is over the limit of {} bytes", kMaxTitleLength);
    add(with_tabs(line));
  }
  return lines;
}

std::string sam_header(const Reference& reference, std::string_view more,
                       std::string_view command_line, bool is_sorted) {
  std::string_view first = "@HD\tVN:1.6\tSO:unsorted\tGO:query";
  std::vector<std::string_view> contigs;
  std::string rest;
  std::set<std::string> ids;
  for (const std::string_view line : weft::parts_of(more, '\n')) {
    if (line.starts_with("@HD")) {
      first = line;
    } else if (line.starts_with("@SQ")) {
      contigs.push_back(line);
    } else if (!line.empty()) {
      rest += fmt::format("{}\n", line);
      const std::string id = fmt::format("{} {}", line.substr(0, 3), header_value("ID", line));
      if (!line.starts_with("@CO") && !ids.insert(id).second)
        throw weft::Error("the header would have {} twice", excerpt(id));
    }
  }
  std::string id = "gpualign";
  for (int i = 1; ids.contains("@PG " + id); ++i) id = fmt::format("gpualign.{}", i);
  std::string text = fmt::format("{}\n{}{}@PG\tID:{}\tPN:gpualign\tVN:" WEFT_VERSION "\tCL:",
                                 is_sorted ? as_sorted(first) : std::string(first),
                                 contig_lines(reference, contigs), rest, id);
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
