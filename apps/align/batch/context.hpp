#pragma once

#include <any>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <weft/kernels/smith_waterman/alignment.hpp>

#include "align/batch/items.hpp"
#include "align/batch/library.hpp"
#include "align/batch/options.hpp"
#include "align/index/database.hpp"
#include "align/input/read_batch.hpp"

namespace gpualign {

/// What the modules of one thread's graph share: the job, and the arrays of the current batch.
class Context {
 public:
  const Database& database;
  const Options& options;
  Libraries libraries;
  std::vector<Evidence> evidence;  ///< for each read
  std::vector<bool> chained;       ///< for each read: whether it is mapped as a long read
  std::vector<weft::sw::CigarRun> cigars;
  std::any on_gpu;  ///< the gpu::Batch, once a module on a GPU has asked for it

  Context(const Database& prepared, const Options& chosen) : database(prepared), options(chosen) {}

  /// Starts a new batch. The reads are not copied, so they must stay valid until the next call.
  void load(const Reads& batch);

  const Reference& reference() const { return database.reference; }
  const SeedIndex& index() const { return *database.seeds; }

  const Reads& batch() const { return batch_; }
  std::span<const Read> reads() const { return batch_.all; }
  ReadLayout layout() const { return {starts_.data(), bases_.size(), paired()}; }
  int length(ReadIndex read) const { return layout().length(read); }
  bool paired() const { return batch_.paired; }
  bool has_mate(ReadIndex read) const { return paired() && !reads()[read ^ 1].is_absent(); }
  std::uint32_t fragment_of(ReadIndex read) const { return layout().fragment_of(read); }

  /// Whether the read has a letter other than A, C, G and T.
  bool is_ambiguous(ReadIndex read) const { return has_ambiguous(reads()[read].bases); }

  /// The model of insert sizes that applies to the read's pair.
  const Library& library(ReadIndex read) const {
    return libraries.at(batch_.number_of(fragment_of(read)));
  }

  /// Both strands of every read.
  const PackedBases& bases() const { return bases_; }
  Interval forward_strand(ReadIndex read) const { return {starts_[read], starts_[read + 1]}; }
  Position start(ReadIndex read, bool reverse) const { return layout().start(read, reverse); }

  /// The seed whose core starts at a position of a read's forward strand, or nullopt if that core
  /// is its own reverse complement.
  std::optional<Seed> seed_at(ReadIndex read, Position at) const {
    const SeedShape& shape = index().shape();
    const SeedKey key = shape.key(bases_, at);
    if (key.palindrome) return std::nullopt;
    const Interval in_context{at - SeedShape::kContext, at + shape.length() + SeedShape::kContext};
    return Seed{read, static_cast<std::int32_t>(at - starts_[read]), key.bits, key.flipped,
                forward_strand(read).contains(in_context)};
  }

  /// Writes one strand of a read for weft::sw, from `begin` on.
  void symbols(ReadIndex read, bool reverse, std::span<weft::sw::Symbol> text, int begin = 0) const;

  /// A hash of the read's name and bases. Loci that are equally good are ordered by a hash of this
  /// and their positions, so that the copies of a repeat share its reads evenly.
  std::uint64_t tie_break(ReadIndex read) const;

  std::span<const weft::sw::CigarRun> cigar(const auto& aligned) const {
    return std::span(cigars).subspan(aligned.first_run, aligned.runs);
  }

 private:
  Reads batch_;
  PackedBases bases_;
  std::vector<Position> starts_;
};

}  // namespace gpualign
