#pragma once

#include <cstdint>
#include <vector>

#include <weft/pipeline/graph.hpp>

#include "align/sam/records.hpp"
#include "align/stages/context.hpp"

namespace gpualign {

/// Counts of reads.
struct Tally {
  std::uint64_t reads = 0;
  std::uint64_t mapped = 0;
  std::uint64_t proper = 0;

  Tally& operator+=(const Tally& other) {
    reads += other.reads;
    mapped += other.mapped;
    proper += other.proper;
    return *this;
  }
};

/// One thread's graph, from a batch of reads to their records.
class Mapper {
 public:
  /// The database, the options and the read group's ID must outlive it.
  Mapper(const Database& database, const Options& options, const weft::Design& design,
         const weft::Registry& kernels, std::string_view read_group);

  void use(const InsertSize& inserts) { context_.inserts = inserts; }

  /// The batch must be parsed, and stay while the three below are asked about it.
  void map(const ReadBatch& batch);

  /// Of the pairs whose mates were both placed with confidence.
  std::vector<Position> insert_lengths() const;
  Tally tally() const;
  void write(TextBuffer& text) { writer_.write(verdicts_, text); }

  weft::Report report() const { return graph_.report(); }

 private:
  template <class Visit>
  void for_each_mapped_pair(Visit visit) const;

  Context context_;
  weft::Graph<ReadIndex, Verdict> graph_;
  RecordWriter writer_;
  std::vector<ReadIndex> reads_;
  std::vector<const Verdict*> verdicts_;
};

}  // namespace gpualign
