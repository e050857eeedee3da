#include "align/input/alignment_decoder.hpp"

#include <htslib/sam.h>

namespace gpualign {

ReadFields ReadFields::of(const bam1_t& record) {
  const auto bytes = [](const void* begin, const void* end) {
    return std::string_view(static_cast<const char*>(begin), static_cast<const char*>(end));
  };
  return {.name = bam_get_qname(&record),
          .flags = record.core.flag,
          .cigar = bytes(record.data + record.core.l_qname, bam_get_seq(&record)),
          .bases = bytes(bam_get_seq(&record), bam_get_qual(&record)),
          .qualities = bytes(bam_get_qual(&record), bam_get_aux(&record)),
          .tags = bytes(bam_get_aux(&record), record.data + record.l_data)};
}

}  // namespace gpualign
