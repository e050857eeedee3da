// The kernels that map long reads.
#pragma once

#include <span>

#include "align/chaining/piece_alignment.hpp"
#include "align/chaining/stitcher.hpp"

namespace gpualign {

/// Separates long reads from short ones. If either mate is long, both count as long.
struct ByLength
    : BatchStage<weft::Map<ReadIndex, Channel<ReadIndex, "short">, Channel<ReadIndex, "long">>,
                 weft::Writes<Chained>> {
  std::span<bool> chained;

  ByLength(Context& context, auto& memory)
      : BatchStage(context, memory), chained(memory.column(Chained{})) {}

  WEFT_PORTABLE void operator()(ReadIndex read, auto& short_reads, auto& long_reads) const {
    const int mate = batch.paired ? batch.length(read ^ 1) : 0;
    chained[read] = std::max(batch.length(read), mate) > batch.options.longest_short_read;
    chained[read] ? long_reads(read) : short_reads(read);
  }
};

/// Turns a long read's seed hits into the pieces of its best chains.
struct ChainAnchors
    : BatchStage<
          weft::PerParent<SeedHits, Channel<ChainPiece, "gaps">, Channel<ChainPiece, "ends">>> {
  SeedTable index;

  ChainAnchors(Context& context, auto& memory)
      : BatchStage(context, memory), index(context.index_in(memory)) {}

  WEFT_PORTABLE void operator()(FamilyOf<SeedHits> family, ScratchSpace& scratch, auto& gaps,
                                auto& ends) const {
    const auto [read, seeds] = family;
    const auto [followed, sampled, repeats] = AnchorFinder(batch, index, read, scratch).find(seeds);
    const std::span chains = Chainer(batch, followed, repeats, scratch).chain();
    PieceCutter cutter(batch, read, repeats, scratch, [&](const ChainPiece& piece) {
      piece.kind == ChainPiece::Kind::gap ? gaps(piece) : ends(piece);
    });
    for (const SelectedChain& chain :
         ChainSelector(batch, read, repeats, scratch).select(chains, sampled))
      cutter.cut(chain);
  }
};

/// Joins a read's aligned pieces into placements.
struct StitchPieces
    : BatchStage<weft::PerParent<ChainPiece, Channel<Placement>>, weft::Writes<Cigars>> {
  ReadText text;
  weft::ArenaView<CigarRun> cigars;

  StitchPieces(Context& context, auto& memory)
      : BatchStage(context, memory),
        text(context.text_in(memory)),
        cigars(memory.column(Cigars{})) {}

  WEFT_PORTABLE void operator()(FamilyOf<ChainPiece> family, ScratchSpace& scratch,
                                auto& emit) const {
    const auto [read, pieces] = family;
    const std::span<const char> qualities = text.qualities(read);
    for (const Placement& placement : Stitcher(batch, qualities, cigars, scratch).stitch(pieces))
      emit(placement);
  }
};

void list_chaining_kernels(auto add) {
  add("by_length", kStage<ByLength>);
  add("chain_anchors", kStage<ChainAnchors>);
  add("fill_gaps", kStage<FillGaps>);
  add("extend_ends", kStage<ExtendEnds>);
  add("stitch_pieces", kStage<StitchPieces>);
}

}  // namespace gpualign
