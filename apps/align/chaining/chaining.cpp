// Three kernels: `by_length` separates long reads from short ones, `chain_anchors` turns a long
// read's seed hits into chain pieces, and `stitch_pieces` joins aligned pieces into placements.
#include <weft/pipeline/aggregate.hpp>

#include "align/chaining/modules.hpp"
#include "align/chaining/pieces.hpp"
#include "align/chaining/stitcher.hpp"

namespace gpualign {
namespace {

using weft::Channel;

class ByLength final
    : public weft::Stage<ReadIndex, Channel<ReadIndex, "short">, Channel<ReadIndex, "long">> {
 public:
  explicit ByLength(Context& context) : context_(context) {}

 private:
  void fire(std::span<ReadIndex> reads) override {
    for (const ReadIndex read : reads) {
      context_.chained[read] = is_long(read);
      context_.chained[read] ? emit<"long">(read) : emit<"short">(read);
    }
  }

  /// If either mate is long, both are treated as long.
  bool is_long(ReadIndex read) const {
    const int mate = context_.paired() ? context_.length(read ^ 1) : 0;
    return std::max(context_.length(read), mate) > context_.options.longest_short_read;
  }

  Context& context_;
};

class ChainAnchors final
    : public weft::Aggregate<SeedHits, Channel<ChainPiece, "gaps">, Channel<ChainPiece, "ends">> {
 public:
  explicit ChainAnchors(const Context& context)
      : anchors_(context), chainer_(context), selector_(context), cutter_(context) {}

 private:
  void gather(ReadIndex read, std::span<SeedHits> seeds) override {
    std::uint32_t ordinal = 0;
    const Anchors anchors = anchors_.find(read, seeds);
    for (const SelectedChain& chain :
         selector_.select(read, chainer_.chain(anchors.followed, anchors.repeats), anchors)) {
      for (ChainPiece& piece : cutter_.cut(read, chain, anchors.repeats)) {
        piece.ordinal = ordinal++;
        piece.kind == ChainPiece::Kind::gap ? emit<"gaps">(piece) : emit<"ends">(piece);
      }
    }
  }

  AnchorFinder anchors_;
  Chainer chainer_;
  ChainSelector selector_;
  PieceCutter cutter_;
};

class StitchPieces final : public weft::Aggregate<ChainPiece, Channel<Placement>> {
 public:
  explicit StitchPieces(Context& context) : stitcher_(context) {}

 private:
  void gather(ReadIndex /*read*/, std::span<ChainPiece> pieces) override {
    for (const Placement& placement : stitcher_.stitch(pieces)) emit(placement);
  }

  Stitcher stitcher_;
};

}  // namespace

void add_chaining(weft::Registry& registry) {
  registry.add("by_length", weft::entry_for<ByLength, Context>())
      .add("chain_anchors", weft::entry_for<ChainAnchors, Context>())
      .add("stitch_pieces", weft::entry_for<StitchPieces, Context>());
}

}  // namespace gpualign
