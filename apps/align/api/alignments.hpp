// Converts the mapper's records to the public Alignment, which owns its data.
#pragma once

#include <vector>

#include "align/output/batch_records.hpp"
#include "align/output/comparison.hpp"
#include "gpualign/aligner.hpp"

namespace gpualign {

inline Alignment alignment_of(const AlignmentRecord& record, Alignment::Kind kind, bool proper_pair,
                              const Context& context) {
  const Placement& placement = record.placement;
  const Contig& contig = context.contig(placement.contig);
  const Interval on_read = sequenced_bases(placement, context.length(placement.read));
  std::string cigar;
  context.for_each_run(
      placement, [&](CigarRun run, int, Position) { cigar += weft::sw::to_string({&run, 1}); });
  return {.read = context.batch().number_of(context.fragment_of(placement.read)),
          .is_mate = context.paired && placement.read % 2 == 1,
          .kind = kind,
          .contig = contig.name,
          .start = placement.span.begin - contig.span.begin,
          .end = placement.span.end - contig.span.begin,
          .reverse = placement.reverse,
          .read_start = on_read.begin,
          .read_end = on_read.end,
          .cigar = std::move(cigar),
          .score = placement.score,
          .mapq = record.quality,
          .edit_distance = Comparison(context, placement).edits(),
          .proper_pair = proper_pair};
}

/// Appends the records of a batch, in the order of SAM records.
inline void append_alignments(const BatchRecords& records, std::vector<Alignment>& alignments) {
  using enum Alignment::Kind;
  const Context& context = records.context();
  for (ReadIndex read = 0; read < context.reads().size(); ++read) {
    const AlignmentRecord* const own = records.primary_of(read);
    if (own == nullptr) continue;
    const AlignmentRecord* const mate = context.paired ? records.primary_of(read ^ 1) : nullptr;
    const bool proper = mate != nullptr && context.is_proper(own->placement, mate->placement);
    for (const AlignmentRecord& part : own->all_parts()) {
      alignments.push_back(
          alignment_of(part, &part == own ? primary : supplementary, proper, context));
    }
    if (context.options.secondary_output == SecondaryOutput::in_a_tag) continue;
    for (const AlignmentRecord& other : own->all_others())
      alignments.push_back(alignment_of(other, secondary, false, context));
  }
}

}  // namespace gpualign
