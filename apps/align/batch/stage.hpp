// What the aligner's stages that are written once for the CPU and the GPU have in common.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <weft/pipeline/stage_shapes.hpp>

#include "align/batch/context.hpp"

namespace gpualign {

/// The base of a stage that has no settings in a design. It runs on a GPU if the kernels that it is
/// linked with do.
template <class Shape>
struct PlainStep : Shape {
  using Context = gpualign::Context;

  static std::vector<weft::Variant> variants() { return {}; }
};

/// The reads of a batch, in the memory of the device that runs a stage.
struct PackedReads {
  std::span<const std::uint8_t> bases;  ///< the bytes of a PackedBases that holds both strands
  ReadLayout layout;
};

/// gpu_module.hpp has the overload for a GPU's memory.
inline PackedReads reads_in(const Context& context, weft::HostMemory& /*memory*/) {
  return {context.bases().bytes(), context.layout()};
}

template <class Memory>
SeedTable index_in(const Context& context, Memory& memory) {
  SeedTable table = context.index().table();
  table.starts = memory.resident(context.index().starts()).data();
  table.entries = memory.resident(context.index().entries()).data();
  return table;
}

}  // namespace gpualign
