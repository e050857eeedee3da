#include "align/search/hit_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <ranges>
#include <sstream>

#include <weft/core/error.hpp>

#include "align/files/printable.hpp"
#include "align/input/record_reader.hpp"
#include "align/output/other_strand.hpp"

namespace gpualign::search {
namespace {

double percent_of(std::size_t part, std::size_t whole) {
  return 100 * static_cast<double>(part) / static_cast<double>(whole);
}

/// The percentage of the query that `letters` cover. BLAST rounds it to the nearest integer, but
/// gives 100 only if the whole query is covered.
std::string coverage_of(std::size_t letters, const HitText& hit) {
  const double percent = percent_of(letters, hit.query_length);
  return std::to_string(static_cast<int>(percent < 99 ? percent + 0.5 : percent));
}

std::string target_name_of(const HitText& hit) { return std::string(first_word(hit.title)); }

std::string strand_of(const HitText& hit) {
  if (!hit.is_dna) return "N/A";
  return hit.reverse ? "minus" : "plus";
}

std::string expected_of(const HitText& hit) {
  if (hit.expected < 1e-180) return "0.0";
  return hit.expected < 1e-3 ? fmt::format("{:.2e}", hit.expected)
                             : fmt::format("{:.3g}", hit.expected);
}

std::string bits_of(const HitText& hit) {
  if (hit.bits > 99'999) return fmt::format("{:.3e}", hit.bits);
  return hit.bits > 99.9 ? fmt::format("{:.0f}", std::floor(hit.bits))
                         : fmt::format("{:.1f}", hit.bits);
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
      {"qacc", field_of<&HitText::query>},
      {"qaccver", field_of<&HitText::query>},
      {"sseqid", target_name_of},
      {"sacc", target_name_of},
      {"saccver", target_name_of},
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
      {"qframe", field_of<&HitText::frame>},
      {"qcovhsp",
       [](const HitText& hit) {
         const auto [first, last] = std::minmax(hit.query_start, hit.query_end);
         return coverage_of(last - first + 1, hit);
       }},
      {"qcovs", [](const HitText& hit) { return coverage_of(hit.covered, hit); }},
      {"sstrand", strand_of},
      {"positive", field_of<&HitText::positives>},
      {"ppos",
       [](const HitText& hit) {
         return fmt::format("{:.2f}", percent_of(hit.positives, hit.query_row.size()));
       }},
      {"stitle", title_of},
      {"nident", field_of<&HitText::identities>},
      {"gaps", field_of<&HitText::gaps>},
      {"qseq", field_of<&HitText::query_row>},
      {"sseq", field_of<&HitText::target_row>}};
  return columns;
}

/// Fills in the rows and the counts, from the aligned letters of both sequences.
void add_columns(std::span<const weft::sw::CigarRun> cigar, std::string_view query,
                 std::string_view target, const weft::sw::Scoring& scoring, HitText& text) {
  using weft::sw::Edit;
  const std::vector query_symbols = scoring.encode(query);
  const std::vector target_symbols = scoring.encode(target);
  const auto mark = [&](std::size_t row, std::size_t column) {
    if (query[row] == target[column]) return scoring.is_dna() ? '|' : query[row];
    return !scoring.is_dna() && scoring(query_symbols[row], target_symbols[column]) > 0 ? '+' : ' ';
  };
  std::size_t row = 0;
  std::size_t column = 0;
  for (const auto [edit, length] : cigar) {
    for (std::uint32_t i = 0; i < length; ++i) {
      text.marks += edit == Edit::match ? mark(row, column) : ' ';
      text.query_row += edit == Edit::deletion ? '-' : query[row++];
      text.target_row += edit == Edit::insertion ? '-' : target[column++];
    }
    text.gaps += edit == Edit::match ? 0 : length;
    text.gap_opens += edit == Edit::match ? 0 : 1;
  }
  text.positives = text.marks.size() - std::ranges::count(text.marks, ' ');
  text.identities = text.positives - std::ranges::count(text.marks, '+');
}

}  // namespace

HitText::HitText(const Hit& hit, const Read& read, std::string_view letters, const Request& request)
    : query(read.name),
      title(hit.excerpt.title),
      query_length(read.bases.size()),
      target_length(hit.excerpt.length),
      is_dna(request.scoring.is_dna()),
      reverse(hit.reverse),
      frame(request.translation ? ReadingFrame{hit.frame}.number() : 0),
      score(hit.alignment.score) {
  const Range in_query = range_in_query(hit, query_length, request);
  query_start = in_query.begin + 1;
  query_end = in_query.end;
  if (frame < 0) std::swap(query_start, query_end);
  target_start = hit.alignment.target_begin + 1;
  target_end = hit.alignment.target_end;

  std::string target = hit.excerpt.letters;
  std::vector cigar = hit.alignment.cigar;
  if (reverse) {
    std::swap(target_start, target_end);
    reverse_complement_letters(hit.excerpt.letters, target.data());
    std::ranges::reverse(cigar);
  }
  const Range rows = hit.box_on(false, letters.size()).query;
  add_columns(cigar, letters.substr(rows.begin, rows.size()), target, request.scoring, *this);
}

Range range_in_query(const Hit& hit, std::size_t query_length, const Request& request) {
  return request.translation ? ReadingFrame{hit.frame}.bases_of(hit.box().query, query_length)
                             : hit.box_on(false, query_length).query;
}

std::size_t letters_covered_by(std::span<const Hit> hits, std::size_t query_length,
                               const Request& request) {
  std::vector<Range> ranges;
  for (const Hit& hit : hits) ranges.push_back(range_in_query(hit, query_length, request));
  std::ranges::sort(ranges);
  std::size_t covered = 0;
  std::uint32_t reached = 0;
  for (const Range range : ranges) {
    covered += std::max(range.end, reached) - std::max(range.begin, reached);
    reached = std::max(reached, range.end);
  }
  return covered;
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
    } else if (name != "6") {  // BLAST's -outfmt value starts with 6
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

void write_pairwise(const HitText& hit, std::string& text) {
  constexpr std::size_t kWidth = 60;
  const std::size_t length = hit.query_row.size();
  text += fmt::format(
      "{} against {}\n  Score {}, {} bits, E {}. Identities {}/{} ({:.0f}%), gaps {}{}\n\n",
      hit.query, title_of(hit), hit.score, bits_of(hit), expected_of(hit), hit.identities, length,
      percent_of(hit.identities, length), hit.gaps,
      hit.frame != 0 ? fmt::format(", frame {:+}", hit.frame)
      : hit.reverse  ? ", minus strand"
                     : "");
  const std::size_t digits =
      std::to_string(std::max({hit.query_start, hit.query_end, hit.target_start, hit.target_end}))
          .size();
  const auto put_row = [&](const char* label, const std::string& row, std::int64_t& next,
                           int step) {
    const std::int64_t first = next;
    next += step * (std::ssize(row) - std::ranges::count(row, '-'));
    const std::int64_t last = step > 0 ? next - 1 : next + 1;
    text += fmt::format("{:<7} {:>{}} {} {}\n", label, first, digits, row, last);
  };
  auto in_query = static_cast<std::int64_t>(hit.query_start);
  auto in_target = static_cast<std::int64_t>(hit.target_start);
  const int query_step = hit.frame == 0 ? 1 : hit.frame > 0 ? 3 : -3;
  for (std::size_t at = 0; at < length; at += kWidth) {
    put_row("Query", hit.query_row.substr(at, kWidth), in_query, query_step);
    text += std::string(9 + digits, ' ') + hit.marks.substr(at, kWidth) + '\n';
    put_row("Target", hit.target_row.substr(at, kWidth), in_target, hit.reverse ? -1 : 1);
    text += '\n';
  }
}

}  // namespace gpualign::search
