#include "align/input/record_reader.hpp"

#include <fmt/core.h>

#include <array>
#include <optional>
#include <tuple>
#include <utility>
#include <weft/core/error.hpp>

#include "align/files/printable.hpp"
#include "align/input/limits.hpp"

namespace gpualign {
namespace {

using namespace std::string_view_literals;

struct Signature {
  std::string_view prefix;
  std::string_view description;
};

constexpr std::string_view kUtf16 = "UTF-16 text; save it as ASCII or UTF-8";

constexpr std::string_view kHintAtAssemblies = "; to map an assembly, add -x asm5, asm10 or asm20";

/// Files that users give by mistake for FASTA or FASTQ, with their first bytes after gzip is
/// removed.
constexpr std::array kMistakenFiles = {
    Signature{"\xFF\xFE", kUtf16},
    Signature{"\xFE\xFF", kUtf16},
    Signature{"@\0"sv, kUtf16},
    Signature{">\0"sv, kUtf16},
    Signature{"\0@"sv, kUtf16},
    Signature{"\0>"sv, kUtf16},
    Signature{kIndexSignature, "an index, which only --db takes, and only as a plain file"},
    Signature{kProteinFileSignature,
              "a protein database, which only --db takes, with --protein and as a plain file"},
    Signature{"BZh", "bzip2 data; decompress it first"},
    Signature{"\xFD\x37zXZ", "xz data; decompress it first"},
    Signature{"\x28\xB5\x2F\xFD", "zstd data; decompress it first"},
    Signature{"PK\3\4", "a zip archive; unpack it first"},
    Signature{"\x1F\x8B", "gzip data that is compressed twice"},
};

std::optional<std::string_view> mistaken_file(std::string_view start) {
  for (const Signature& signature : kMistakenFiles) {
    if (start.starts_with(signature.prefix)) return signature.description;
  }
  // If the file starts like FASTA or FASTQ, only its first line is tested. Later damage is better
  // reported with the number of its record.
  if (start.starts_with('@') || start.starts_with('>')) start = start.substr(0, start.find('\n'));
  if (start.find('\0') != std::string_view::npos) return "binary data";
  return std::nullopt;
}

std::string excerpt_of_line(LineReader& lines) {
  std::string line;
  std::ignore = lines.append_line(line, kMaxTitleLength);  // Its start is enough.
  return excerpt(line);
}

}  // namespace

RecordReader::RecordReader(InputFile file, std::size_t max_bases, std::size_t buffer_bytes)
    : lines_(std::move(file), buffer_bytes), max_bases_(max_bases) {
  const std::string& name = lines_.file().name();
  alignments_ = AlignmentReader::open(lines_, max_bases_);
  if (alignments_) return;
  if (const auto description = mistaken_file(lines_.ahead())) {
    throw weft::Error("{}: not FASTA or FASTQ: it looks like {}", name, *description);
  }
  lines_.skip_space();
  marker_ = lines_.peek().value_or('>');
  if (marker_ != '>' && marker_ != '@') {
    throw weft::Error("{}: not FASTA or FASTQ: it starts with {}, not with '>' or '@'", name,
                      excerpt_of_line(lines_));
  }
  lines_.frame({marker_, max_bases_});
}

bool RecordReader::take_framed(RawRead& read) {
  if (alignments_) return false;
  const Frame* frame = lines_.take_frame();
  if (frame == nullptr) {
    lines_.skip_space();
    frame = lines_.take_frame();
    if (frame == nullptr) return false;
  }
  const char* const text = chunk()->text().data();
  read = {{text + frame->begin + 1, frame->title_size},
          {text + frame->bases, frame->length},
          {text + frame->qualities, is_fastq() ? frame->length : 0},
          ++records_,
          chunk().get()};
  return true;
}

bool RecordReader::next(RecordText& text) {
  if (alignments_) return alignments_->next(lines_, text, records_);
  if (RawRead read; take_framed(read)) {
    text.titles += read.title;
    text.bases += read.bases;
    text.qualities += read.qualities;
    return true;
  }
  lines_.skip_space();
  if (!lines_.peek()) return false;
  ++records_;
  const std::string_view title = read_title(text.titles);
  const std::size_t length = read_bases(text.bases, title);
  if (is_fastq()) {
    read_separator(title);
    read_qualities(text.qualities, length, title);
  }
  // If BGZF's end block is missing, only a final newline shows that the last FASTA record is whole.
  if (!is_fastq() && !lines_.peek() && file().lacks_end_block() &&
      (length == 0 || !lines_.ended_with_newline())) {
    refuse(title, "the compressed data is cut short");
  }
  return true;
}

std::string_view RecordReader::read_title(std::string& titles) {
  if (lines_.peek() != marker_) {
    refuse({}, fmt::format("it starts with {}, not with '{}'", excerpt_of_line(lines_), marker_));
  }
  lines_.skip();
  const std::size_t start = titles.size();
  const bool fits = lines_.append_line(titles, kMaxTitleLength);
  const std::string_view title = std::string_view(titles).substr(start);
  // Left alone, such a FASTA file would pass for one long title with no bases.
  if (const std::size_t end = title.find('\r'); end != std::string_view::npos) {
    refuse(title.substr(0, end), "lines end in a bare carriage return; convert them to LF or CRLF");
  }
  if (!fits) refuse(title, fmt::format("the title is over the limit of {} bytes", kMaxTitleLength));
  return title;
}

std::size_t RecordReader::read_bases(std::string& bases, std::string_view title) {
  const std::size_t start = bases.size();
  while (const std::optional<char> first = lines_.peek()) {
    if (first == marker_ || (is_fastq() && first == '+')) break;
    if (!lines_.append_line(bases, max_bases_ - (bases.size() - start))) {
      refuse(title, fmt::format("the sequence is over the limit of {} bases{}", max_bases_,
                                max_bases_ == kMaxReadLength ? kHintAtAssemblies : ""));
    }
  }
  return bases.size() - start;
}

void RecordReader::read_separator(std::string_view title) {
  if (!lines_.peek()) refuse(title, "the file ends before the '+' line");
  if (lines_.peek() != '+') refuse(title, "the '+' line is missing");
  lines_.skip();
  separator_.clear();
  const bool fits = lines_.append_line(separator_, kMaxTitleLength);
  if (!fits || (!separator_.empty() && first_word(separator_) != first_word(title))) {
    refuse(title, fmt::format("the '+' line names another record, {}", excerpt(separator_)));
  }
}

// Any quality line may open with '@' or '+', so only their count tells where qualities end.
void RecordReader::read_qualities(std::string& qualities, std::size_t length,
                                  std::string_view title) {
  const std::size_t start = qualities.size();
  for (std::size_t line = 0; qualities.size() - start < length; ++line) {
    const std::size_t count = qualities.size() - start;
    const std::optional<char> first = lines_.peek();
    if (!first) {
      refuse(title, fmt::format("the file ends after {} of {} qualities", count, length));
    }
    if (lines_.append_line(qualities, length - count)) continue;
    const bool met_next_title = line > 0 && first == '@';
    refuse(title, met_next_title ? fmt::format("{} bases but only {} qualities", length, count)
                                 : fmt::format("{} bases but more qualities", length));
  }
}

void RecordReader::refuse(std::string_view title, std::string_view cause) const {
  throw weft::Error("{}", about_record(file().name(), records_, title, cause));
}

std::string_view first_word(std::string_view title) {
  title = title.substr(0, title.find(' '));
  return title.substr(0, title.find('\t'));
}

std::string about_record(std::string_view file, std::uint64_t number, std::string_view title,
                         std::string_view cause) {
  const std::string_view name = first_word(title);
  if (name.empty()) return fmt::format("{}: record {}: {}", file, number, cause);
  return fmt::format("{}: record {} ({}): {}", file, number, excerpt(name), cause);
}

}  // namespace gpualign
