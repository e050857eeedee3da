#include "align/input/sam_decoder.hpp"

#include <htslib/sam.h>

#include <algorithm>
#include <array>
#include <new>

#include <weft/core/error.hpp>
#include <weft/core/text.hpp>

#include "align/input/record_reader.hpp"

namespace gpualign {
namespace {

constexpr std::size_t kMandatoryColumns = 11;

/// Replaces RNEXT and RNAME with '*', since htslib refuses a contig that the header does not list.
/// The line must have all the mandatory columns.
void erase_contig_names(std::string& line) {
  std::array<std::size_t, 8> starts{};
  for (std::size_t column = 1; column < starts.size(); ++column)
    starts[column] = line.find('\t', starts[column - 1]) + 1;
  for (const std::size_t column : {6, 2})
    line.replace(starts[column], starts[column + 1] - starts[column] - 1, "*");
}

/// Otherwise a file with such line ends would be read as one line, and its reads would be lost.
void refuse_carriage_returns(std::string_view text, const LineReader& file) {
  if (text.find('\r') == std::string_view::npos) return;
  throw weft::Error("{}: lines end in a bare carriage return; convert them to LF or CRLF",
                    file.file().name());
}

}  // namespace

bool SamDecoder::recognises(std::string_view start) {
  for (const std::string_view kind : {"@HD\t", "@SQ\t", "@RG\t", "@PG\t"}) {
    if (start.starts_with(kind)) return start.substr(0, 7).ends_with(':');
  }
  if (start.starts_with('@') || start.starts_with('>')) return start.starts_with("@CO\t");
  // The first line may be longer than `start`, so only the columns before the CIGAR are tested.
  const auto columns = weft::parts_of(start.substr(0, start.find('\n')), '\t');
  return columns.size() > 5 && std::ranges::all_of(std::array{1, 3, 4}, [&](int column) {
           return columns[column].find_first_not_of("0123456789") == std::string_view::npos;
         });
}

SamDecoder::SamDecoder(LineReader& file, std::size_t max_bases)
    : max_line_bytes_(kMaxRecordBytesPerBase * max_bases),
      no_contigs_(sam_hdr_init(), sam_hdr_destroy),
      record_(bam_init1(), bam_destroy1) {
  if (!no_contigs_ || !record_) throw std::bad_alloc();
  hts_set_log_level(HTS_LOG_OFF);
  for (; file.peek() == '@'; file.skip_space()) {
    if (!file.append_line(header_, kMaxHeaderBytes) || header_.size() > kMaxHeaderBytes) {
      throw weft::Error("{}: the header is over the limit of {} bytes", file.file().name(),
                        kMaxHeaderBytes);
    }
    header_ += '\n';
  }
  refuse_carriage_returns(header_, file);
}

std::optional<ReadFields> SamDecoder::next(LineReader& file) {
  file.skip_space();
  if (!file.peek()) return std::nullopt;
  ++records_;
  line_.clear();
  const auto refusal = [&](std::string_view cause) {
    const std::string name = line_.substr(0, line_.find_first_of(std::string_view("\t\0", 2)));
    return weft::Error("{}", about_record(file.file().name(), records_, name, cause));
  };
  if (!file.append_line(line_, max_line_bytes_))
    throw refusal(fmt::format("the line is over the limit of {} bytes", max_line_bytes_));
  refuse_carriage_returns(line_, file);
  if (const std::size_t columns = std::ranges::count(line_, '\t') + 1; columns < kMandatoryColumns)
    throw refusal(fmt::format("SAM needs {} columns, but it has {}", kMandatoryColumns, columns));

  erase_contig_names(line_);
  kstring_t text{line_.size(), line_.size() + 1, line_.data()};
  if (sam_parse1(&text, no_contigs_.get(), record_.get()) < 0)
    throw refusal("it is not valid SAM: check its tags, and that SEQ, QUAL and the CIGAR agree");
  return ReadFields::of(*record_);
}

}  // namespace gpualign
