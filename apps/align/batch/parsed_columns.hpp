// What the stages of parsing/ make of a batch's raw text. They are empty if the host has parsed it.
#pragma once

#include <weft/pipeline/columns.hpp>

#include "align/batch/batch_view.hpp"

namespace gpualign {

/// A buffer that stays on its device.
template <class T, weft::Name kName>
struct DeviceBuffer : weft::Buffer<T, kName> {
  static constexpr bool kIsTemporary = true;
};

/// The normalised bases of all reads, end to end.
struct ParsedLetters : DeviceBuffer<char, "letters"> {};

/// Both strands, with the layout of PackedBases::bytes.
struct ParsedBases : DeviceBuffer<Word, "bases"> {};

/// The ambiguous runs of the forward strands are at its front, and the others at its back. The host
/// does not know how many there are, so empty runs fill the space between them.
struct ParsedRuns : DeviceBuffer<AmbiguousRun, "ambiguous"> {};

struct ParsedFacts : DeviceBuffer<ReadFacts, "facts"> {};

}  // namespace gpualign
