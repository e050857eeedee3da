#pragma once

#include <span>
#include <string>
#include <vector>

#include "align/batch/batch_view.hpp"
#include "align/batch/read_text.hpp"
#include "align/index/database.hpp"
#include "align/input/reads.hpp"

namespace gpualign {

/// The job and the current batch, in the host's memory. It is the context of one thread's graph,
/// whose stages only read it.
class Context : public BatchView {
 public:
  const Database& database;
  const std::string_view read_group;  ///< the ID that the records get, or empty

  /// The database and the ID must outlive this object.
  Context(const Database& prepared, const Options& chosen, std::string_view group = {});
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  /// Starts a new batch. The reads are not copied, so they must stay valid until the next call.
  void load(const Reads& batch, const Libraries& of_batch = {});

  /// Points `chained` and `cigars` at what the batch's graph left in them, for writing records.
  void attach(weft::ColumnStore& columns);

  const Reads& batch() const { return batch_; }
  std::span<const Read> reads() const { return batch_.all; }
  const Contig& contig(ContigIndex index) const { return database.reference.contigs()[index]; }

  /// Returns the reads' base qualities, each at the same index as its base. Few batches need them,
  /// so the first call gathers them.
  std::span<const char> qualities() const;

  // These return views in the memory of a stage's device: see weft::HostMemory.

  template <class Memory>
  ReferenceView reference_in(Memory& memory) const {
    return {{{memory.resident(database.reference.bases().bytes()).data()},
             memory.resident(reference.ambiguous)},
            memory.resident(reference.contigs),
            memory.resident(reference.alts)};
  }

  template <class Memory>
  SeedTable index_in(Memory& memory) const {
    SeedTable table = database.seeds->table();
    table.starts = memory.resident(database.seeds->starts()).data();
    table.entries = memory.resident(database.seeds->entries()).data();
    return table;
  }

  template <class Memory>
  BatchView view_in(Memory& memory) const {
    BatchView view = *static_cast<const BatchView*>(this);
    view.reference = reference_in(memory);
    view.bases = {{memory.per_batch(packed_.bytes()).data()}, memory.per_batch(bases.ambiguous)};
    view.starts = memory.per_batch(starts);
    view.facts = memory.per_batch(facts);
    view.libraries = memory.per_batch(libraries);
    if constexpr (requires { memory.column(EvidenceColumn{}); })
      view.evidence = memory.column(EvidenceColumn{});
    if constexpr (requires { memory.column(Chained{}); }) view.chained = memory.column(Chained{});
    if constexpr (requires { memory.column(Cigars{}); })
      view.cigars = {memory.column(Cigars{}).pool};
    return view;
  }

  template <class Memory>
  ReadText text_in(Memory& memory) const {
    gather_text();
    return {memory.per_batch(std::span<const char>(text_)).data(),
            memory.per_batch(std::span<const ReadText::Fields>(fields_))};
  }

 private:
  /// Fills `text_` and `fields_` at its first call for a batch.
  void gather_text() const;

  Reads batch_;
  PackedBases packed_;
  std::vector<AmbiguousRun> ambiguous_;
  std::vector<Position> starts_;
  std::vector<ReadFacts> facts_;
  mutable std::string qualities_;
  mutable std::string text_;
  mutable std::vector<ReadText::Fields> fields_;
  Libraries libraries_;
};

}  // namespace gpualign
