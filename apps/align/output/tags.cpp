#include "align/output/tags.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cstdint>

#include "align/output/bam_tag.hpp"
#include "align/output/modifications.hpp"

namespace gpualign {
namespace {

/// Removes the text up to the first separator, or all of it, and returns that. The separator stays.
std::string_view take_until(char separator, std::string_view& text) {
  const std::string_view front = text.substr(0, text.find(separator));
  text.remove_prefix(front.size());
  return front;
}

/// Whether the text is a number of this type, which is a type letter of SAM's B arrays.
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
  const std::string_view type = take_until(',', value);
  if (type.size() != 1 || !is_number_of(type[0], "0")) return false;
  while (!value.empty()) {
    value.remove_prefix(1);
    if (!is_number_of(type[0], take_until(',', value))) return false;
  }
  return true;
}

bool is_tag(std::string_view field) {
  const auto is_printable = [](char byte) { return byte >= ' ' && byte <= '~'; };
  if (field.size() < kTagPrefixBytes || !std::ranges::all_of(field, is_printable) ||
      std::isalpha(field[0]) == 0 || std::isalnum(field[1]) == 0 || field[2] != ':' ||
      field[4] != ':') {
    return false;
  }
  const std::string_view value = field.substr(kTagPrefixBytes);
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

void ReadTags::assign(const Read& read) {
  tags_.clear();
  read_length_ = read.bases.size();
  failed_qc_ = lost_modifications_ = need_whole_read_ = false;
  if (read.comment.empty()) return;
  for (std::string_view rest = read.comment;; rest.remove_prefix(1)) {
    add(take_until('\t', rest));
    if (rest.empty()) break;
  }
  check_modifications(read.bases);
  need_whole_read_ = std::ranges::any_of(tags_, &Tag::needs_whole_read);
}

void ReadTags::add(std::string_view field) {
  if (field == kQcFailField) failed_qc_ = true;
  if (!is_tag(field)) return;
  const std::string_view name = field.substr(0, 2);
  const auto has_the_name = [&](const Tag& tag) { return tag.text.starts_with(name); };
  if ((has_read_group_ && name == "RG") || std::ranges::any_of(tags_, has_the_name)) return;
  const TagKind kind = kind_of_tag(field, read_length_);
  if (kind != TagKind::alignment) tags_.push_back({field, kind});
}

void ReadTags::check_modifications(std::string_view bases) {
  modifications_.clear();
  for (const auto& [text, kind] : tags_) {
    if (kind == TagKind::modification) modifications_.push_back(text);
  }
  if (modifications_fit(modifications_, bases)) return;
  lost_modifications_ = std::ranges::any_of(
      modifications_, [](std::string_view tag) { return !tag.starts_with("MN"); });
  std::erase_if(tags_, [](const Tag& tag) { return tag.kind == TagKind::modification; });
}

std::string_view ReadTags::encode(const SeqPart& part) {
  encoded_.clear();
  for (const Tag& tag : tags_) {
    if (!follows_the_strand(tag.kind)) {
      if (part.length == read_length_ || !tag.needs_whole_read()) append(tag.text);
    } else if (part.length > 0) {
      clipped_ = tag.text.substr(0, kTagPrefixBytes);
      clipped_ += part.of(tag.text.substr(kTagPrefixBytes));
      if (part.reverse) reverse_tag_value(tag.kind, std::span(clipped_).subspan(kTagPrefixBytes));
      append(clipped_);
    }
  }
  return encoded_.text();
}

void ReadTags::append(std::string_view tag) {
  TextCursor out = encoded_.open(is_bam_ ? room_for_bam_tag(tag) : 1 + tag.size());
  if (is_bam_) {
    put_bam_tag(out, tag);
  } else {
    out << '\t' << tag;
  }
  encoded_.close(out);
}

}  // namespace gpualign
