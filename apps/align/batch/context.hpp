#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "align/batch/batch_text.hpp"
#include "align/batch/batch_view.hpp"
#include "align/batch/parsed_columns.hpp"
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

  /// The same for a graph that starts with the stages of parsing/. The host then has no `batch()`,
  /// `reads()`, `bases` or `facts`: only the stages' views have the last two.
  void load_raw(const RawReads& batch, const Libraries& of_batch);
  bool is_raw() const { return !batch_; }

  /// Points `chained` and `cigars` at what the batch's graph left in them, for writing records.
  void attach(weft::ColumnStore& columns);

  const Reads& batch() const { return batch_.value(); }
  std::span<const Read> reads() const { return batch().all; }
  const Contig& contig(ContigIndex index) const { return database.reference.contigs()[index]; }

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
    view.starts = memory.per_batch(starts);
    if (is_raw()) {
      view.bases = {{reinterpret_cast<const std::uint8_t*>(memory.column(ParsedBases{}).data())},
                    memory.column(ParsedRuns{})};
      view.facts = memory.column(ParsedFacts{});
    } else {
      view.bases = {{memory.per_batch(packed_.bytes()).data()}, memory.per_batch(bases.ambiguous)};
      view.facts = memory.per_batch(facts);
    }
    view.libraries = memory.per_batch(libraries);
    if constexpr (requires { memory.column(EvidenceColumn{}); })
      view.evidence = memory.column(EvidenceColumn{});
    if constexpr (requires { memory.column(Chained{}); }) view.chained = memory.column(Chained{});
    if constexpr (requires { memory.column(Cigars{}); })
      view.cigars = {memory.column(Cigars{}).pool};
    return view;
  }

  template <class Memory>
  RawText raw_text_in(Memory& memory) const {
    return text_.view_in(memory, starts);
  }

  template <class Memory>
  ReadText text_in(Memory& memory) const {
    if (is_raw()) {
      return {raw_text_in(memory), memory.column(ParsedLetters{}).data(),
              memory.column(ParsedFacts{})};
    }
    if (text_.empty()) text_.assign(reads());
    return {raw_text_in(memory), memory.per_batch(std::span(batch().bases)).data(),
            memory.per_batch(facts)};
  }

 private:
  void start_batch(const auto& batch, const Libraries& of_batch);

  std::optional<Reads> batch_ = Reads();
  PackedBases packed_;
  std::vector<AmbiguousRun> ambiguous_;
  std::vector<Position> starts_;
  std::vector<ReadFacts> facts_;
  mutable BatchText text_;  ///< few parsed batches need it, so `text_in` fills it for those
  Libraries libraries_;
};

}  // namespace gpualign
