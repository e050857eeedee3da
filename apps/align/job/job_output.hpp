#pragma once

#include <algorithm>
#include <utility>

#include "align/job/job.hpp"
#include "align/output/record_file.hpp"

namespace gpualign {

/// The output of one batch of reads.
struct OutputBatch {
  TextBuffer records;
  RecordFile::Encoded encoded;
  Tally tally;
};

/// Writes the batches of a job to its file, counts their reads, and reports the progress.
class JobOutput {
 public:
  /// `database` is null for BLAST's formats, which have no header. The source, the file and the
  /// listener must outlive this object.
  JobOutput(const Job& job, const Database* database, const ReadSource& source, OutputFile& file,
            const Listener& listener)
      : source_(source),
        listener_(listener),
        file_(file, job.options.format, database != nullptr ? header_of(job, *database) : "") {}

  /// `add` appends to a batch's records and counts.
  template <class Found>
  BatchHandlers<Found, OutputBatch> handlers(std::function<void(Found&, OutputBatch&)> add) {
    const auto encode = [this](OutputBatch& batch) {
      file_.encode(batch.records.text(), batch.encoded);
    };
    const auto write = [this](OutputBatch& batch, std::optional<double> done) {
      file_.write(batch.records, batch.encoded);
      listener_.advance(tally_ += std::exchange(batch.tally, {}), done);
    };
    return {std::move(add), encode, write};
  }

  /// Ends the file, gives the warnings about the input, and returns the counts of all batches.
  Tally finish() {
    file_.finish();
    std::ranges::for_each(source_.warnings(), listener_.warn);
    if (tally_.reads == 0) listener_.warn("the input holds no reads");
    return tally_;
  }

 private:
  /// The SAM header. If the job gives a read group, it replaces those of the input.
  std::string header_of(const Job& job, const Database& database) const {
    const std::string groups = job.read_group.id.empty() ? source_.read_groups() : "";
    return sam_header(database.reference, job.read_group, groups + job.header_lines,
                      job.command_line);
  }

  const ReadSource& source_;
  const Listener& listener_;
  RecordFile file_;
  Tally tally_;
};

}  // namespace gpualign
