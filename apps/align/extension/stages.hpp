// The kernels that extend hits to alignments, first without gaps and then with them.
#pragma once

#include "align/extension/long_gaps.hpp"
#include "align/extension/review.hpp"
#include "align/extension/triage.hpp"
#include "align/extension/ungapped_checks.hpp"
#include "align/extension/window_alignment.hpp"

namespace gpualign {

void list_extension_kernels(auto add) {
  add("ungapped_check", kStage<UngappedCheck>);
  add("short_extension", kStage<ShortExtension>);
  add("settle", kStage<Settle>);
  add("triage", kStage<Triage>);
  add("banded_alignment", kStage<AlignWindows<DnaTask::banded>>);
  add("review", kStage<Review>);
  add("seek_long_gaps", kStage<SeekLongGaps>);
  add("unbanded_alignment", kStage<AlignWindows<DnaTask::local>>);
}

}  // namespace gpualign
