// The bases of the aligner's stages. Each stage is written once, for the CPU and for a GPU.
#pragma once

#include <span>
#include <type_traits>

#include <weft/pipeline/stage_shapes.hpp>

#include "align/batch/context.hpp"

namespace gpualign {

using weft::Channel;
using weft::FamilyOf;

/// Names a stage in a step's list of kernels. mapping/kernels.cpp and mapping/gpu_forms.cu each
/// pass an `add(name, kStage<S>)` to those lists, to register the stages for their device.
template <class S>
inline constexpr std::type_identity<S> kStage;

/// The base of a stage that makes its views itself. `Uses` are its columns, apart from those that
/// the context's views need.
template <class Shape, class... Uses>
struct AlignerStage : Shape {
  using Context = const gpualign::Context;
  using Columns =
      weft::Uses<weft::ReadsIfWritten<ParsedLetters>, weft::ReadsIfWritten<ParsedBases>,
                 weft::ReadsIfWritten<ParsedRuns>, weft::ReadsIfWritten<ParsedFacts>, Uses...>;

  static void preload(Context& context, auto& memory) { context.reference_in(memory); }
};

/// The base of a Map, Expand or PerParent stage.
template <class Shape, class... Uses>
struct BatchStage : AlignerStage<Shape, Uses...> {
  BatchView batch;

  BatchStage(const Context& context, auto& memory) : batch(context.view_in(memory)) {}
};

/// The base of a stage of the seed search, which keeps the evidence of each read.
template <class Shape, class... Uses>
struct SeedSearchStage : BatchStage<Shape, weft::Writes<EvidenceColumn>, Uses...> {
  std::span<Evidence> evidence;

  SeedSearchStage(const Context& context, auto& memory)
      : SeedSearchStage::BatchStage(context, memory), evidence(memory.column(EvidenceColumn{})) {}
};

/// The base of a stage that judges all the placements of one fragment.
template <class... Channels>
using FragmentStage =
    BatchStage<weft::PerParent<Placement, Channels...>, weft::Reads<EvidenceColumn>,
               weft::ReadsIfWritten<Chained>, weft::ReadsIfWritten<Cigars>>;

}  // namespace gpualign
