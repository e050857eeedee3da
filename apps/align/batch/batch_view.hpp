// What a stage knows of the job and of the current batch, on the CPU and on a GPU.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <span>

#include <weft/kernels/smith_waterman/alignment.hpp>
#include <weft/pipeline/columns.hpp>
#include <weft/pipeline/scratch.hpp>

#include "align/batch/items.hpp"
#include "align/batch/library.hpp"
#include "align/batch/options.hpp"
#include "align/index/hash.hpp"

namespace gpualign {

namespace ranges = weft::ranges;
using weft::ScratchSpace;
using weft::ScratchVector;
using weft::sw::CigarRun;
using weft::sw::Edit;

/// What the seed search may have missed, for each read.
struct EvidenceColumn : weft::Column<Evidence, "evidence"> {
  static constexpr bool kIsTemporary = true;
};

/// Whether each read is mapped as a long read.
struct Chained : weft::Column<bool, "chained"> {};

/// The CIGARs of the batch's placements and chain pieces.
struct Cigars : weft::Arena<CigarRun, "cigars"> {};

/// What the stages need of a read apart from its bases.
struct ReadFacts {
  std::uint64_t name_hash;
  std::uint32_t name_size;
  bool is_ambiguous;  ///< it has a letter other than A, C, G and T
  bool is_absent;     ///< see Read::is_absent
};

/// It owns nothing, and its arrays are in the memory of the device that runs the stage.
struct BatchView {
  Options options;
  ReferenceView reference;
  SeedShape shape;

  PackedText bases;                  ///< the forward strands of all reads, and then the others
  Position packed_length = 0;        ///< of `bases`
  std::span<const Position> starts;  ///< where each forward strand starts, and the last ends
  std::span<const ReadFacts> facts;
  bool paired = false;

  std::span<const LibraryBlock> libraries;
  std::uint64_t first_fragment = 0;  ///< see Reads
  std::uint32_t stride = 1;

  // Each of these is empty unless the stage declares that it uses the column or the arena.
  std::span<const Evidence> evidence;
  std::span<const bool> chained;
  weft::ArenaView<const CigarRun> cigars;

  constexpr std::size_t read_count() const { return starts.size() - 1; }
  constexpr std::size_t fragment_count() const { return read_count() / (paired ? 2 : 1); }

  constexpr Interval forward_strand(ReadIndex read) const {
    return {starts[read], starts[read + 1]};
  }
  constexpr int length(ReadIndex read) const {
    return static_cast<int>(forward_strand(read).length());
  }
  constexpr Position start(ReadIndex read, bool reverse) const {
    return reverse ? packed_length - starts[read + 1] : starts[read];
  }

  constexpr std::uint32_t fragment_of(ReadIndex read) const { return paired ? read / 2 : read; }
  constexpr bool has_mate(ReadIndex read) const { return paired && !facts[read ^ 1].is_absent; }

  /// The model of insert sizes that applies to the read's pair.
  constexpr const Library& library(ReadIndex read) const {
    return library_at(libraries, first_fragment + std::uint64_t{fragment_of(read)} * stride);
  }

  constexpr bool is_proper(const Placement& a, const Placement& b) const {
    return options.pairs_mates && library(a.read).is_proper(a, b);
  }

  /// The seed whose core starts at a position of a read's forward strand, or nullopt if that core
  /// is its own reverse complement.
  WEFT_PORTABLE std::optional<Seed> seed_at(ReadIndex read, Position at) const {
    const SeedKey key = shape.key(bases, at);
    if (key.palindrome) return std::nullopt;
    const Interval in_context{at - SeedShape::kContext, at + shape.length() + SeedShape::kContext};
    return Seed{read, static_cast<std::int32_t>(at - starts[read]), key.bits, key.flipped,
                forward_strand(read).contains(in_context)};
  }

  /// A hash of the read's name and bases. Loci that are equally good are ordered by a hash of this
  /// and their positions, so that the copies of a repeat share its reads evenly.
  WEFT_GPU_NOINLINE WEFT_PORTABLE std::uint64_t tie_break(ReadIndex read) const {
    std::uint64_t hash = facts[read].name_hash;
    const Interval strand = forward_strand(read);
    for (Position at = strand.begin; at < strand.end; at += PackedView::kWordBases) {
      const auto count = std::min<Position>(PackedView::kWordBases, strand.end - at);
      hash = hash_with(hash, bases.word(at) & first_bases(static_cast<int>(count)));
    }
    return hash;
  }

  /// `aligned` is a Placement or a ChainPiece.
  WEFT_PORTABLE std::span<const CigarRun> cigar(const auto& aligned) const {
    return cigars.at(aligned.first_run, aligned.runs);
  }

  /// Calls `visit(run, offset, position)` for each run of the CIGAR, with where the run starts in
  /// the read and in the reference.
  template <class Visit>
  WEFT_PORTABLE void for_each_run(const Placement& placement, Visit visit) const {
    int offset = placement.begin;
    Position position = placement.span.begin;
    const CigarRun ungapped{Edit::match, static_cast<std::uint32_t>(placement.bases())};
    for (const CigarRun run : placement.runs == 0 ? std::span(&ungapped, 1) : cigar(placement)) {
      visit(run, offset, position);
      if (run.edit != Edit::deletion) offset += static_cast<int>(run.length);
      if (run.edit != Edit::insertion) position += run.length;
    }
  }
};

}  // namespace gpualign
