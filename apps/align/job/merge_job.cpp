#include "align/job/merge_job.hpp"

#include <unistd.h>

#include <algorithm>
#include <list>
#include <memory>
#include <set>

#include <weft/core/clock.hpp>
#include <weft/core/error.hpp>
#include <weft/core/text.hpp>
#include <weft/pipeline/stream.hpp>

#include "align/files/paths.hpp"
#include "align/files/printable.hpp"
#include "align/job/job_output.hpp"
#include "align/output/sorting/unsorted_bam.hpp"

namespace gpualign {
namespace {

/// A file that was given twice would make every one of its reads a duplicate.
void refuse_repeated_files(const std::vector<std::string>& paths) {
  std::vector<FileIdentity> seen;
  for (const std::string& path : paths) {
    const std::optional<FileIdentity> file = FileIdentity::of(path, STDIN_FILENO);
    if (!file) continue;
    if (std::ranges::count(seen, *file) > 0)
      throw weft::Error("{}: the file is given twice", printable_path(path));
    seen.push_back(*file);
  }
}

/// The first file's header, with the others' further read groups, programs and comments. Shards'
/// @PG lines differ in `--shard`, so only the first with each ID is kept.
std::string merged_header(const std::list<UnsortedBam>& files) {
  std::string lines;
  std::set<std::string> seen;
  for (const UnsortedBam& file : files) {
    for (const std::string_view line : weft::parts_of(file.header(), '\n')) {
      if (&file != &files.front() && (line.starts_with("@HD") || line.starts_with("@SQ"))) continue;
      const std::string_view key = line.starts_with("@PG") ? header_value("ID", line) : line;
      if (seen.emplace(key).second) (lines += line) += '\n';
    }
  }
  return lines;
}

}  // namespace

Outcome merge(const Job& job, OutputFile& file, const Listener& listener) {
  constexpr std::size_t kBytesAtOnce = std::size_t{1} << 20;
  struct Batch : OutputBatch {
    std::optional<double> done;
  };
  const double start = weft::now();
  refuse_repeated_files(job.merged);
  const Reference reference = DatabaseFile(job.reference).load_reference();
  const double loaded = weft::now();
  std::list<UnsortedBam> inputs;  // in the order of their turns
  for (const std::string& path : job.merged) inputs.emplace_back(path, reference.contigs());
  JobOutput output(job, &reference, merged_header(inputs), file, listener);

  const auto fill = [&](Batch& batch) {
    while (!inputs.empty() && batch.records.text().size() < kBytesAtOnce) {
      batch.done = inputs.front().progress();
      inputs.front().append_fragment(batch.records, batch.tally)
          ? inputs.splice(inputs.end(), inputs, inputs.begin())
          : inputs.pop_front();
    }
    return !batch.records.text().empty();
  };
  const auto prepare = [&](Batch& batch) { output.prepare(batch); };
  weft::stream<Batch>(
      fill, [&] { return std::make_unique<decltype(prepare)>(prepare); },
      [&](Batch& batch) { output.write(batch, batch.done); });
  output.end_lane({});

  Outcome outcome{.reference_seconds = loaded - start};
  output.finish(outcome);
  outcome.mapping_seconds = weft::now() - loaded;
  return outcome;
}

}  // namespace gpualign
