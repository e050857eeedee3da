#include "align/homology/hit_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <ranges>
#include <sstream>

#include <weft/core/error.hpp>

#include "align/io/printable.hpp"
#include "align/io/record_reader.hpp"
#include "align/sam/other_strand.hpp"

namespace gpualign::homology {
namespace {

double percent_of(std::size_t part, std::size_t whole) {
  return 100 * static_cast<double>(part) / static_cast<double>(whole);
}

std::string expected_of(const HitText& hit) {
  if (hit.expected < 1e-180) return "0.0";
  return hit.expected < 1e-3 ? fmt::format("{:.2e}", hit.expected)
                             : fmt::format("{:.3g}", hit.expected);
}

std::string bits_of(const HitText& hit) {
  return hit.bits < 100 ? fmt::format("{:.1f}", hit.bits)
                        : fmt::format("{:.0f}", std::floor(hit.bits));
}

std::string title_of(const HitText& hit) {
  std::string title(hit.title);
  std::ranges::replace_if(title, [](unsigned char byte) { return std::iscntrl(byte) != 0; }, ' ');
  return title;
}

template <auto kField>
std::string field_of(const HitText& hit) {
  return fmt::to_string(hit.*kField);
}

using Column = std::string (*)(const HitText&);

const std::map<std::string, Column>& known_columns() {
  static const std::map<std::string, Column> columns{
      {"qseqid", field_of<&HitText::query>},
      {"sseqid", [](const HitText& hit) { return std::string(first_word(hit.title)); }},
      {"pident",
       [](const HitText& hit) {
         return fmt::format("{:.3f}", percent_of(hit.identities, hit.query_row.size()));
       }},
      {"length", [](const HitText& hit) { return std::to_string(hit.query_row.size()); }},
      {"mismatch",
       [](const HitText& hit) {
         return std::to_string(hit.query_row.size() - hit.identities - hit.gaps);
       }},
      {"gapopen", field_of<&HitText::gap_opens>},
      {"qstart", field_of<&HitText::query_start>},
      {"qend", field_of<&HitText::query_end>},
      {"sstart", field_of<&HitText::target_start>},
      {"send", field_of<&HitText::target_end>},
      {"evalue", expected_of},
      {"bitscore", bits_of},
      {"score", field_of<&HitText::score>},
      {"qlen", field_of<&HitText::query_length>},
      {"slen", field_of<&HitText::target_length>},
      {"qcovhsp",
       [](const HitText& hit) {
         return std::to_string(
             std::lround(percent_of(hit.query_end - hit.query_start + 1, hit.query_length)));
       }},
      {"stitle", title_of},
      {"nident", field_of<&HitText::identities>},
      {"gaps", field_of<&HitText::gaps>},
      {"qseq", field_of<&HitText::query_row>},
      {"sseq", field_of<&HitText::target_row>}};
  return columns;
}

char mark_between(char query, char target, const weft::sw::Scoring& scoring) {
  if (query == target) return scoring.is_dna() ? '|' : query;
  if (query == '-' || target == '-') return ' ';
  const std::vector<weft::sw::Symbol> pair = scoring.encode(std::string{query, target});
  return scoring(pair[0], pair[1]) > 0 ? '+' : ' ';
}

}  // namespace

HitText::HitText(const Hit& hit, std::string_view name, std::string_view letters,
                 const Targets& targets)
    : query(name),
      title(targets.titles[hit.target]),
      query_length(letters.size()),
      target_length(targets.letters[hit.target].size()),
      reverse(hit.reverse),
      score(hit.alignment.score) {
  using weft::sw::Edit;
  weft::sw::Alignment alignment = hit.alignment;
  std::string target = targets.letters[hit.target].substr(
      alignment.target_begin, alignment.target_end - alignment.target_begin);
  query_start = reverse ? query_length - alignment.query_end + 1 : alignment.query_begin + 1;
  query_end = reverse ? query_length - alignment.query_begin : alignment.query_end;
  target_start = reverse ? alignment.target_end : alignment.target_begin + 1;
  target_end = reverse ? alignment.target_begin + 1 : alignment.target_end;
  if (reverse) {
    reverse_complement_letters(std::string(target), target.data());
    std::ranges::reverse(alignment.cigar);
  }

  const auto extend = [](std::string& row, std::string_view& rest, bool gap, std::size_t length) {
    row += gap ? std::string(length, '-') : rest.substr(0, length);
    rest.remove_prefix(gap ? 0 : length);
  };
  std::string_view of_query = letters.substr(query_start - 1);
  std::string_view of_target = target;
  for (const auto [edit, length] : alignment.cigar) {
    extend(query_row, of_query, edit == Edit::deletion, length);
    extend(target_row, of_target, edit == Edit::insertion, length);
    gaps += edit == Edit::match ? 0 : length;
    gap_opens += edit == Edit::match ? 0 : 1;
  }
  for (std::size_t i = 0; i < query_row.size(); ++i)
    identities += query_row[i] == target_row[i] ? 1 : 0;
}

Blast6::Blast6(const std::string& columns) {
  std::string list = columns;
  std::ranges::replace(list, ',', ' ');
  std::istringstream names(list);
  for (std::string name; names >> name;) {
    if (name == "std") {
      const Blast6 usual(
          "qseqid sseqid pident length mismatch gapopen qstart qend sstart send evalue bitscore");
      columns_.insert(columns_.end(), usual.columns_.begin(), usual.columns_.end());
    } else if (known_columns().contains(name)) {
      columns_.push_back(known_columns().at(name));
    } else if (name != "6") {  // as -outfmt starts
      throw weft::Error("--columns: there is no {}; there are std, {}", excerpt(name),
                        fmt::join(std::views::keys(known_columns()), ", "));
    }
  }
  if (columns_.empty()) throw weft::Error("--columns names none");
}

void Blast6::write(const HitText& hit, std::string& text) const {
  for (const Column column : columns_) text += column(hit) + '\t';
  text.back() = '\n';
}

void write_pairwise(const HitText& hit, const weft::sw::Scoring& scoring, std::string& text) {
  constexpr std::size_t kWidth = 60;
  const std::size_t length = hit.query_row.size();
  text += fmt::format(
      "{} against {}\n  Score {}, {} bits, E {}. Identities {}/{} ({:.0f}%), gaps {}{}\n\n",
      hit.query, title_of(hit), hit.score, bits_of(hit), expected_of(hit), hit.identities, length,
      percent_of(hit.identities, length), hit.gaps, hit.reverse ? ", minus strand" : "");
  const std::size_t digits =
      std::to_string(std::max({hit.query_end, hit.target_start, hit.target_end})).size();
  const auto put_row = [&](const char* label, const std::string& row, std::int64_t& next,
                           int step) {
    const std::int64_t first = next;
    next += step * (std::ssize(row) - std::ranges::count(row, '-'));
    text += fmt::format("{:<7} {:>{}} {} {}\n", label, first, digits, row, next - step);
  };
  auto in_query = static_cast<std::int64_t>(hit.query_start);
  auto in_target = static_cast<std::int64_t>(hit.target_start);
  for (std::size_t at = 0; at < length; at += kWidth) {
    const std::string upper = hit.query_row.substr(at, kWidth);
    const std::string lower = hit.target_row.substr(at, kWidth);
    put_row("Query", upper, in_query, 1);
    text.append(9 + digits, ' ');
    for (std::size_t i = 0; i < upper.size(); ++i)
      text += mark_between(upper[i], lower[i], scoring);
    text += '\n';
    put_row("Target", lower, in_target, hit.reverse ? -1 : 1);
    text += '\n';
  }
}

}  // namespace gpualign::homology
