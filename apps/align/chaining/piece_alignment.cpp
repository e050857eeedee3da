// The `fill_gaps` and `extend_ends` kernels, which align the chain pieces of many reads at a time.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <vector>

#include <weft/core/ragged.hpp>
#include <weft/kernels/smith_waterman/smith_waterman.hpp>
#include <weft/pipeline/stage.hpp>

#include "align/batch/checked.hpp"
#include "align/chaining/gap_fill.hpp"
#include "align/chaining/modules.hpp"
#include "align/chaining/path_cutter.hpp"
#include "align/chaining/pieces.hpp"

namespace gpualign {
namespace {

namespace sw = weft::sw;

/// The base of both kernels: unpacks each piece's sequences, aligns them, and stores the CIGAR. A
/// left end is aligned backwards, starting from its pin.
class PieceAligner : public weft::Stage<ChainPiece, weft::Channel<ChainPiece>> {
 public:
  PieceAligner(Context& context, Strategies schedule)
      : schedule_(std::move(schedule)), scores_(context.options.long_scores), context_(context) {}

 protected:
  /// May reorder the pieces.
  virtual void arrange(std::span<ChainPiece> /*pieces*/) {}
  virtual void align(std::span<const sw::Pair> pairs, std::span<sw::Alignment> alignments) = 0;

  const Strategies schedule_;
  const TwoPieceScores scores_;

 private:
  void fire(std::span<ChainPiece> pieces) final {
    arrange(pieces);
    symbols_.clear();
    for (const ChainPiece& piece : pieces) unpack(piece);
    pairs_.resize(pieces.size());
    for (std::size_t i = 0; i < pieces.size(); ++i)
      pairs_[i] = {symbols_[2 * i], symbols_[2 * i + 1]};
    if (alignments_.size() < pairs_.size()) alignments_.resize(pairs_.size());
    align(pairs_, std::span(alignments_).first(pairs_.size()));
    for (std::size_t i = 0; i < pieces.size(); ++i) report(pieces[i], alignments_[i]);
  }

  void unpack(const ChainPiece& piece) {
    const bool backwards = piece.kind == ChainPiece::Kind::left_end;
    const std::span query = symbols_.add(piece.end - piece.begin);
    context_.symbols(piece.parent, piece.reverse, query, piece.begin);
    if (backwards) std::ranges::reverse(query);
    const std::span target = symbols_.add(piece.span.length());
    context_.reference().symbols(piece.span.begin, target);
    if (backwards) std::ranges::reverse(target);
  }

  void report(ChainPiece piece, sw::Alignment& alignment) {
    const auto bases = static_cast<int>(alignment.query_end);
    if (piece.kind == ChainPiece::Kind::left_end) {
      piece.begin = piece.end - bases;
      piece.span.begin = piece.span.end - alignment.target_end;
      std::ranges::reverse(alignment.cigar);
    } else if (piece.kind == ChainPiece::Kind::right_end) {
      piece.end = piece.begin + bases;
      piece.span.end = piece.span.begin + alignment.target_end;
    }
    piece.first_run = static_cast<std::uint32_t>(context_.cigars.size());
    piece.runs = static_cast<std::uint32_t>(alignment.cigar.size());
    context_.cigars.insert(context_.cigars.end(), alignment.cigar.begin(), alignment.cigar.end());
    emit(piece);
  }

  Context& context_;
  weft::Ragged<sw::Symbol> symbols_;
  std::vector<sw::Pair> pairs_;
  std::vector<sw::Alignment> alignments_;  ///< never destroyed, so their CIGARs keep their memory
};

class FillGaps final : public PieceAligner {
 public:
  using PieceAligner::PieceAligner;
  static std::vector<weft::Variant> variants() { return GapFill::variants(); }

 private:
  void align(std::span<const sw::Pair> pairs, std::span<sw::Alignment> alignments) override {
    const auto plain =
        static_cast<std::size_t>(std::ranges::count_if(pairs, [](const sw::Pair& pair) {
          return !needs_a_long_gap(std::ssize(pair.query), std::ssize(pair.target));
        }));
    count(compute(GapFill{scores_, pairs.first(plain), alignments.first(plain), workspace_},
                  schedule_));
    if (plain == pairs.size()) return;
    const TwoPieceScores scores = with_costlier_long_gaps(scores_);
    count(compute(GapFill{scores, pairs.subspan(plain), alignments.subspan(plain), workspace_},
                  schedule_));
  }

  void arrange(std::span<ChainPiece> pieces) override {
    std::ranges::partition(pieces, [](const ChainPiece& piece) {
      return !needs_a_long_gap(piece.end - piece.begin, piece.span.length());
    });
  }

  static bool needs_a_long_gap(std::int64_t query, std::int64_t target) {
    constexpr int kLongGap = 50;
    return std::abs(query - target) >= kLongGap;
  }

  /// In an expanded repeat, two long gaps can skip a few more of the read's errors than one can,
  /// and so score better. A piece that needs one long gap therefore pays more to open each.
  static TwoPieceScores with_costlier_long_gaps(TwoPieceScores scores) {
    const int max_open =
        INT8_MAX -
        std::max({scores.mismatch, scores.match + scores.long_gaps.extend, scores.gaps.extend});
    scores.long_gaps.open =
        std::max(scores.long_gaps.open, std::min(4 * scores.long_gaps.open, max_open));
    return scores;
  }

  GapFill::Workspace workspace_;
};

/// Extends the two ends of chains. It uses only the costs of short gaps, since an end seldom has
/// enough matches to pay for a long gap.
class ExtendEnds final : public PieceAligner {
 public:
  using PieceAligner::PieceAligner;
  static std::vector<weft::Variant> variants() { return sw::SmithWaterman::variants(); }

 private:
  void align(std::span<const sw::Pair> pairs, std::span<sw::Alignment> alignments) override {
    count(compute(sw::SmithWaterman(options_, pairs, alignments, workspace_), schedule_));
  }

  const sw::Options options_{
      .scoring = sw::Scoring::dna(scores_.match, scores_.mismatch, scores_.gaps),
      .mode = sw::Mode::extension,
      .output = sw::Output::cigar,
      .band = kEndBand,
      .drop_off = kDropOffMatches / 2 * scores_.match};
  sw::Workspace workspace_;
};

}  // namespace

void add_piece_alignment(weft::Registry& registry) {
  registry.add("fill_gaps", checked_entry<FillGaps, ChainPiece>())
      .add("extend_ends", checked_entry<ExtendEnds, ChainPiece>());
}

}  // namespace gpualign
