#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>

#include "align/job/job.hpp"
#include "align/output/sorting/record_sorter.hpp"

namespace gpualign {

/// The output of one batch of reads.
struct OutputBatch {
  TextBuffer records;
  std::string encoded;
  DuplicateFinder::Signatures signatures;
  Tally tally;
};

/// The job's options, with the format in which its records are made.
Options options_for_records(const Job& job);

/// Writes the batches of a job to its file, counts their reads, and reports the progress.
class JobOutput {
 public:
  /// `reference` is null for BLAST's formats, which have no header. `input_lines` are the header
  /// lines that the input brings. The reference, the file and the listener must outlive this
  /// object.
  JobOutput(const Job& job, const Reference* reference, std::string_view input_lines,
            OutputFile& file, const Listener& listener);

  /// `add` appends to a batch's records and counts.
  template <class Found>
  BatchHandlers<Found, OutputBatch> handlers(std::function<void(Found&, OutputBatch&)> add) {
    return {std::move(add), std::bind_front(&JobOutput::prepare, this),
            std::bind_front(&JobOutput::write, this)};
  }

  /// Any number of threads may call it at once.
  void prepare(OutputBatch& batch) const;

  /// Call it for each prepared batch, in order. `done` is the fraction of the lane that is done.
  void write(OutputBatch& batch, std::optional<double> done);

  /// Call it after the last batch of each lane. It passes on the warnings about that input.
  void end_lane(const std::vector<std::string>& warnings);

  /// Ends the file, and sets the outcome's counts and index.
  void finish(Outcome& outcome);

 private:
  void report(std::optional<double> done_of_step) const;

  const Listener& listener_;
  const std::string header_;
  RecordFile file_;
  std::optional<RecordSorter> sorter_;
  Tally tally_;

  // For the progress, each lane is one step, and so is the writing of sorted records.
  const std::size_t steps_;
  std::size_t steps_done_ = 0;
};

}  // namespace gpualign
