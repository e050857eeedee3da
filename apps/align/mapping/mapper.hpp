#pragma once

#include <any>
#include <string_view>
#include <vector>

#include <weft/pipeline/graph.hpp>

#include "align/input/fragments.hpp"
#include "align/output/batch_records.hpp"

namespace gpualign {

/// What all the mappers of a job share. It must outlive them.
struct Mapping {
  const Database& database;
  const Options& options;
  const weft::Registry& kernels;
  std::string_view read_group;  ///< an ID, or empty
};

/// One thread's graph, from a batch of reads to their alignment records.
class Mapper {
 public:
  /// `stream` is for the modules that the design puts on a GPU.
  Mapper(const Mapping& mapping, const weft::Design& design, std::any stream = {});

  /// They hold until the next batch, if the reads do. After a throw, the mapper is of no more use.
  BatchRecords& run(const Fragments& fragments, const Libraries& libraries);

  weft::Report report() const { return graph_.report(); }

 private:
  Context context_;
  weft::Graph<ReadIndex, AlignmentRecord> graph_;
  BatchRecords records_;
  std::vector<ReadIndex> reads_;
};

}  // namespace gpualign
