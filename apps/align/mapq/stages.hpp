// The `choose_placement` kernel. From the placements of a fragment, it emits each mapped read's
// primary alignment record, and then those of its other parts and alternative placements.
#pragma once

#include <span>

#include "align/batch/stage.hpp"
#include "align/mapq/split_parts.hpp"
#include "align/mapq/tandem_copies.hpp"

namespace gpualign {

struct ChoosePlacement : FragmentStage<Channel<AlignmentRecord>> {
  using BatchStage::BatchStage;

  WEFT_PORTABLE void operator()(FamilyOf<Placement> family, ScratchSpace& scratch,
                                auto& emit) const {
    const Fragment found(batch, family.elements, scratch);
    ScratchVector<Placement> with_copies(scratch);
    for (const std::size_t which : {0, 1}) {
      const Fragment::Mate& mate = found.mate(which);
      if (may_have_missed_copy(mate)) add_tandem_copies(batch, mate.placement(), with_copies);
    }
    if (with_copies.empty()) return report(found, scratch, emit);
    for (const std::size_t which : {0, 1}) with_copies.append(found.mate(which).all);
    report(Fragment(batch, with_copies, scratch), scratch, emit);
  }

  WEFT_GPU_NOINLINE WEFT_PORTABLE void report(const Fragment& fragment, ScratchSpace& scratch,
                                              auto& emit) const {
    for (const std::size_t which : {0, 1}) {
      const Fragment::Mate& mate = fragment.mate(which);
      if (!mate.chosen) continue;
      AlignmentRecord record = fragment.record(which);
      ScratchVector<AlignmentRecord> parts(scratch);
      ScratchVector<Placement> others(scratch);
      if (mate.all.size() > 1) {
        add_parts(batch, mate, parts, scratch);
        if (batch.options.first_part_is_primary) put_first_part_first(batch, record, parts);
        add_alt_parts(batch, mate, parts);
        list_others(mate, record, fragment.is_proper(), parts, others);
      }
      record.parts = static_cast<std::uint32_t>(parts.size());
      record.others = static_cast<std::uint32_t>(others.size());
      emit(record);
      for (const AlignmentRecord& part : parts) emit(part);
      for (const Placement& other : others) emit(AlignmentRecord{other});
    }
  }

  /// Whether the search may have missed a nearby locus that is as good as the chosen one.
  WEFT_PORTABLE bool may_have_missed_copy(const Fragment::Mate& mate) const {
    constexpr Phred kMinUnseenWeight = -40 * kPhred;
    if (!mate.chosen || batch.chained[mate.placement().read]) return false;
    const Placement& chosen = mate.placement();
    const int loss = error_free_adjusted_score(batch, chosen) - chosen.adjusted_score;
    return is_in_a_tandem_repeat(batch, chosen, mate.all) ||
           mate.unseen_weight > mate.choices[*mate.chosen].weight + kMinUnseenWeight ||
           depth_within(batch, chosen) * batch.options.substitution() <= loss;
  }

  /// Collects the alternatives to the primary record that are reported.
  WEFT_PORTABLE void list_others(const Fragment::Mate& mate, const AlignmentRecord& primary,
                                 bool is_proper, std::span<const AlignmentRecord> parts,
                                 ScratchVector<Placement>& others) const {
    const Options& options = batch.options;
    const bool all = options.secondary_output == SecondaryOutput::all;
    if (all && is_proper) return;
    const Placement& chosen = primary.placement;
    for (const Placement& other : mate.all) {
      const auto is_this = [&](const AlignmentRecord& part) {
        return part.placement.span == other.span && part.placement.reverse == other.reverse;
      };
      const bool is_chosen =
          is_this(primary) && other.begin == chosen.begin && other.end == chosen.end;
      if (!is_chosen &&
          (all || std::int64_t{100} * other.score >=
                      std::int64_t{options.min_percent_of_others} * chosen.score) &&
          compete(other, chosen, batch.length(chosen.read)) &&
          reaches(batch, other, options.min_score) && ranges::none_of(parts, is_this)) {
        others.push_back(other);
      }
    }
    if (all || std::ssize(others) <= options.max_others) return;
    if (options.secondary_output == SecondaryOutput::secondary)
      return others.truncate(options.max_others);
    if (std::ssize(others) > options.max_others_with_alts ||
        !is_on_alt_contig(batch, others.back()))
      others.clear();
  }
};

void list_mapq_kernels(auto add) { add("choose_placement", kStage<ChoosePlacement>); }

}  // namespace gpualign
