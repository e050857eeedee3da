// Finds the parts of a split read, besides its primary alignment. Each gets its MAPQ without regard
// to the mate.
#pragma once

#include <algorithm>
#include <span>

#include "align/mapq/competitors.hpp"
#include "align/mapq/fragment.hpp"

namespace gpualign {

/// The record of one part. `among` has all the placements that compete with it, and may have
/// others.
WEFT_GPU_NOINLINE WEFT_PORTABLE inline AlignmentRecord record_of_part(
    const BatchView& batch, const Placement& part, std::span<const Placement> among) {
  const WeightScale scale(batch, part);
  AlignmentRecord record{part};
  Phred rest = kImpossible;
  for (const Placement& other : among) {
    if (&other == &part || !compete(part, other, batch.length(part.read))) continue;
    rest = phred_sum(rest, scale(other.adjusted_score));
    if (reaches(batch, other, batch.options.min_score))
      record.rival_score = std::max(record.rival_score, other.score);
  }
  record.quality =
      mapping_quality(part, -phred_sum(rest, unseen_weight(batch, scale, part, among)));
  return record;
}

/// Appends the other parts of a mapped read, best first.
WEFT_PORTABLE inline void add_parts(const BatchView& batch, const Fragment::Mate& mate,
                                    ScratchVector<AlignmentRecord>& parts, ScratchSpace& scratch) {
  const int length = batch.length(mate.placement().read);
  const auto may_be_a_part = [&](std::size_t i) {
    return i != mate.chosen && mate.choices[i].reportable_unpaired &&
           !compete(mate.placements[i], mate.placement(), length);
  };
  std::size_t i = 0;
  while (i < mate.placements.size() && !may_be_a_part(i)) ++i;
  if (i == mate.placements.size()) return;

  Competitors competitors(mate.placements, length, scratch);
  const std::span is_a_part = scratch.filled(mate.placements.size(), false);
  for (ScratchVector<Placement> rivals(scratch); i < mate.placements.size(); ++i) {
    if (!may_be_a_part(i)) continue;
    const std::span numbers = competitors.of(i);
    if (ranges::any_of(numbers, [&](std::size_t rival) { return is_a_part[rival]; })) continue;
    is_a_part[i] = true;
    rivals.clear();
    for (const std::size_t rival : numbers) rivals.push_back(mate.placements[rival]);
    parts.push_back(record_of_part(batch, mate.placements[i], rivals));
  }
}

/// Makes the part that starts nearest to the read's 5' end its primary record.
WEFT_PORTABLE inline void put_first_part_first(const BatchView& batch, AlignmentRecord& primary,
                                               std::span<AlignmentRecord> parts) {
  const auto start_of = [&](const AlignmentRecord& part) {
    return sequenced_bases(part.placement, batch.length(part.placement.read)).begin;
  };
  AlignmentRecord* first = &primary;
  for (AlignmentRecord& part : parts) {
    if (start_of(part) < start_of(*first)) first = &part;
  }
  std::swap(primary, *first);
}

/// For a read that is mapped to the primary assembly, appends placements on ALT contigs: the best
/// one, if it beats those on the primary assembly, and any for bases that no other part covers.
WEFT_PORTABLE inline void add_alt_parts(const BatchView& batch, const Fragment::Mate& mate,
                                        ScratchVector<AlignmentRecord>& parts) {
  if (is_on_alt_contig(batch, mate.placement())) return;
  const int length = batch.length(mate.placement().read);
  const std::span alts = mate.all.subspan(mate.placements.size());
  for (const Placement& alt : alts) {
    const auto has_its_bases = [&](const AlignmentRecord& part) {
      return compete(alt, part.placement, length);
    };
    const bool is_best =
        &alt == alts.data() && alt.adjusted_score > mate.placements.front().adjusted_score;
    if ((is_best ||
         (!compete(alt, mate.placement(), length) && ranges::none_of(parts, has_its_bases))) &&
        reaches(batch, alt, batch.options.min_score)) {
      parts.push_back(record_of_part(batch, alt, mate.all));
    }
  }
}

}  // namespace gpualign
