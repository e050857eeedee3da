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
  /// `database` is null for BLAST's formats, which have no header. `source` has the first lane's
  /// reads. The database, the file and the listener must outlive this object.
  JobOutput(const Job& job, const Database* database, const ReadSource& source, OutputFile& file,
            const Listener& listener);

  /// `add` appends to a batch's records and counts.
  template <class Found>
  BatchHandlers<Found, OutputBatch> handlers(std::function<void(Found&, OutputBatch&)> add) {
    return {std::move(add), std::bind_front(&JobOutput::prepare, this),
            std::bind_front(&JobOutput::write, this)};
  }

  /// Call it after the last batch of each lane. It gives the warnings about that input.
  void end_lane(const ReadSource& source);

  /// Ends the file, and sets the outcome's counts and index.
  void finish(Outcome& outcome);

 private:
  void prepare(OutputBatch& batch) const;
  void write(OutputBatch& batch, std::optional<double> done);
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
