#pragma once

#include <any>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include <weft/pipeline/graph.hpp>

#include "align/input/fragments.hpp"
#include "align/input/read_parser.hpp"
#include "align/output/batch_records.hpp"

namespace gpualign {

/// What all the mappers of a job share. It must outlive them.
struct Mapping {
  const Database& database;
  const Options& options;
  const weft::Registry& kernels;
  std::string_view read_group;  ///< an ID, or empty
};

/// What the caller will use of a batch's BatchRecords.
enum class Want : bool {
  alignments,  ///< anything
  output,      ///< only `write` and `tally`, for reads without comments, so a GPU may format them
};

/// One thread's graph, from a batch of reads to their alignment records.
class Mapper {
 public:
  /// `stream` is for the modules that the design puts on a GPU.
  Mapper(const Mapping& mapping, const weft::Design& design, std::any stream = {});

  /// They hold until the next batch, if the reads do. After a throw, the mapper is of no more use.
  BatchRecords& run(const Fragments& fragments, const Libraries& libraries,
                    Want want = Want::alignments);

  /// The same for reads that are not parsed yet. A GPU that formats their records parses them too.
  /// Throws at the first faulty record.
  BatchRecords& run(const RawReads& raw, const Libraries& libraries, Want want = Want::alignments);

  weft::Report report() const;

 private:
  bool gpu_formats(Want want) const { return want == Want::output && make_output_graph_; }
  void run_output_graph();
  std::span<const ReadIndex> all_reads();

  ReadParser parser_;
  int batches_for_host_parser_ = 0;  ///< until the GPU is given raw text again
  Context context_;
  weft::Graph<ReadIndex, AlignmentRecord> graph_;
  /// The same graph with modules that parse the reads and format the records. It is made when it is
  /// first wanted.
  std::optional<weft::Graph<ReadIndex, char>> output_graph_;
  std::function<void()> make_output_graph_;  ///< empty if the records must be formatted on the host
  BatchRecords records_;
  std::vector<ReadIndex> reads_;
};

}  // namespace gpualign
