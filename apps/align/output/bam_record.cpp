#include "align/output/bam_record.hpp"

#include <htslib/sam.h>

#include <algorithm>
#include <cstdlib>
#include <new>

namespace gpualign {

Interval BamRecord::span() const {
  Position length = 0;
  const std::string_view runs = cigar();
  for (std::size_t at = 0; at < runs.size(); at += 4) {
    const auto run = load<std::uint32_t>(&runs[at]);
    if ((bam_cigar_type(bam_cigar_op(run)) & 2) != 0) length += bam_cigar_oplen(run);
  }
  return {position(), position() + std::max<Position>(length, 1)};
}

Interval BamRecord::unclipped_span() const {
  Interval whole = span();
  const std::string_view runs = cigar();
  bool is_at_start = true;
  for (std::size_t at = 0; at < runs.size(); at += 4) {
    const auto run = load<std::uint32_t>(&runs[at]);
    if (bam_cigar_op(run) != BAM_CSOFT_CLIP && bam_cigar_op(run) != BAM_CHARD_CLIP) {
      is_at_start = false;
    } else if (is_at_start) {
      whole.begin -= bam_cigar_oplen(run);
    } else {
      whole.end += bam_cigar_oplen(run);
    }
  }
  return whole;
}

std::string_view BamRecord::text_of(const char* tag) const {
  const char* const value = find(tag);
  return value != nullptr && *value == 'Z' ? value + 1 : "";
}

/// htslib pads the name, so that the CIGAR is aligned, and has no limit on the CIGAR's length.
void BamRecord::copy_to(bam1_t& record) const {
  const std::string_view runs = cigar();
  const std::size_t padded_name = (name_bytes() + 3) / 4 * 4;
  std::string_view rest = bytes_.substr(bases_offset());
  std::string_view after_cigar;
  if (cigar_in_a_tag()) {
    constexpr std::size_t kBeforeTheRuns = std::string_view("CGBI").size() + 4;
    const std::size_t first_run = runs.data() - rest.data();
    after_cigar = rest.substr(first_run + runs.size());
    rest = rest.substr(0, first_run - kBeforeTheRuns);
  }
  const std::size_t size = padded_name + runs.size() + rest.size() + after_cigar.size();
  if (size > record.m_data) {
    void* const larger = std::realloc(record.data, size);  // NOLINT(*-no-malloc): htslib frees it
    if (larger == nullptr) throw std::bad_alloc();
    record.data = static_cast<std::uint8_t*>(larger);
    record.m_data = static_cast<std::uint32_t>(size);
  }
  std::uint8_t* next =
      std::fill_n(std::ranges::copy(name(), record.data).out, padded_name - name().size(), 0);
  for (const std::string_view part : {runs, rest, after_cigar})
    next = std::ranges::copy(part, next).out;
  record.l_data = static_cast<int>(size);
  record.core = {.pos = position(),
                 .tid = contig(),
                 .bin = field<std::uint16_t>(14),
                 .qual = field<std::uint8_t>(13),
                 .l_extranul = static_cast<std::uint8_t>(padded_name - name_bytes()),
                 .flag = flags(),
                 .l_qname = static_cast<std::uint16_t>(padded_name),
                 .n_cigar = static_cast<std::uint32_t>(runs.size() / 4),
                 .l_qseq = static_cast<std::int32_t>(length()),
                 .mtid = mate_contig(),
                 .mpos = field<std::int32_t>(28),
                 .isize = field<std::int32_t>(32)};
}

const char* BamRecord::find(const char* tag) const {
  // To htslib this is a record that has nothing but tags. It only reads them.
  bam1_t tags{};
  tags.data = reinterpret_cast<std::uint8_t*>(const_cast<char*>(bytes_.data() + tags_offset()));
  tags.l_data = static_cast<int>(bytes_.size() - tags_offset());
  return reinterpret_cast<const char*>(bam_aux_get(&tags, tag));
}

/// Such a record has a clip and a skip in the CIGAR's place.
std::optional<std::string_view> BamRecord::cigar_in_a_tag() const {
  if (field<std::uint16_t>(16) != 2 ||
      bam_cigar_op(field<std::uint32_t>(bases_offset() - 4)) != BAM_CREF_SKIP) {
    return std::nullopt;
  }
  const char* const tag = find("CG");
  if (tag == nullptr || tag[0] != 'B' || tag[1] != 'I') return std::nullopt;
  const char* const count = tag + 2;
  return std::string_view(count + 4, std::size_t{4} * load<std::uint32_t>(count));
}

std::string_view BamRecord::cigar() const {
  const std::size_t first = kFixedBytes + name_bytes();
  return cigar_in_a_tag().value_or(bytes_.substr(first, bases_offset() - first));
}

}  // namespace gpualign
