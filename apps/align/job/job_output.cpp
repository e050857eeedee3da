#include "align/job/job_output.hpp"

#include <algorithm>

#include "process/memory.hpp"

namespace gpualign {
namespace {

/// The SAM header. If the job gives read groups, they replace those of the input.
std::string header_of(const Job& job, const Reference& reference, std::string_view input_lines) {
  std::string lines;
  for (const Lane& lane : job.lanes()) lines += lane.read_group.line + '\n';
  if (job.read_group.id.empty()) lines += input_lines;
  return sam_header(reference, lines + job.header_lines, job.command_line, job.output.sorts);
}

std::size_t memory_for_sorting(const Job& job) {
  constexpr std::size_t kUsualMemory = std::size_t{4} << 30;
  return job.memory ? *job.memory : std::min(weft::process::available_memory() / 4, kUsualMemory);
}

}  // namespace

Options options_for_records(const Job& job) {
  Options options = job.options;
  options.format = format_of_records(job.options.format, job.output);
  // CRAM stores = and X as M, so with them the tag MC would not be the mate's CIGAR.
  options.eqx_cigar &= job.options.format != Format::cram;
  return options;
}

JobOutput::JobOutput(const Job& job, const Reference* reference, std::string_view input_lines,
                     OutputFile& file, const Listener& listener)
    : listener_(listener),
      header_(reference != nullptr ? header_of(job, *reference, input_lines) : ""),
      file_(file, job.options.format, job.output, reference, header_, job.temp),
      steps_(job.lanes().size() + (job.output.sorts ? 1 : 0)) {
  if (reference != nullptr && job.output.sorts)
    sorter_.emplace(*reference, header_, job.output, memory_for_sorting(job), job.temp);
}

void JobOutput::end_lane(const std::vector<std::string>& warnings) {
  std::ranges::for_each(warnings, listener_.warn);
  ++steps_done_;
}

void JobOutput::finish(Outcome& outcome) {
  if (sorter_) {
    sorter_->write_to(file_, [&](double done) { report(done); });
    outcome.duplicates = sorter_->duplicate_counts();
  }
  outcome.index = file_.finish();
  outcome.tally = tally_;
  if (tally_.reads == 0) listener_.warn("the input holds no reads");
}

void JobOutput::prepare(OutputBatch& batch) const {
  sorter_ ? sorter_->prepare(batch.records.text(), batch.signatures)
          : file_.encode(batch.records.text(), batch.encoded);
}

void JobOutput::write(OutputBatch& batch, std::optional<double> done) {
  if (sorter_) {
    sorter_->add(batch.records.text(), batch.signatures);
    batch.records.clear();
  } else {
    file_.write(batch.records, batch.encoded);
  }
  tally_ += std::exchange(batch.tally, {});
  report(done);
}

void JobOutput::report(std::optional<double> done_of_step) const {
  std::optional<double> done;
  if (done_of_step)
    done = (static_cast<double>(steps_done_) + *done_of_step) / static_cast<double>(steps_);
  listener_.advance(tally_, done);
}

}  // namespace gpualign
