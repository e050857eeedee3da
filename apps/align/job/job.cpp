#include "align/job/job.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <memory>
#include <system_error>
#include <utility>

#include <weft/core/clock.hpp>

#include "align/api/options.hpp"
#include "align/files/printable.hpp"
#include "align/job/cram_input.hpp"
#include "align/job/job_output.hpp"
#include "align/job/merge_job.hpp"
#include "align/mapping/batching.hpp"

namespace gpualign {
namespace {

void add_to_output(BatchRecords& records, OutputBatch& batch) {
  records.write(batch.records);
  batch.tally += records.tally();
}

Database load_reference(const Job& job, DatabaseFile& contigs, const Listener& listener) {
  const bool tries_index = job.index_beside && !job.options.exhaustive;
  Database database = tries_index ? contigs.load_with_seeds_of(*job.index_beside, listener.warn)
                                  : contigs.load(job.options.exhaustive, listener.warn);
  if (tries_index && database.file)
    listener.note("using the index " + printable_path(*job.index_beside));
  if (job.options.describes_contigs && database.reference.descriptions().letters.empty())
    listener.warn("-V: no contig has a comment; an index of version 1 does not hold them");
  return database;
}

void add_shares(const std::vector<weft::DeviceShare>& more,
                std::vector<weft::DeviceShare>& shares) {
  for (const weft::DeviceShare& share : more) {
    const auto known = std::ranges::find(shares, share.name, &weft::DeviceShare::name);
    known == shares.end() ? shares.push_back(share) : void(known->items += share.items);
  }
}

/// Maps the lanes of a job, one after another.
struct LaneMapper {
  const Job& job;
  const Listener& listener;
  const std::shared_ptr<const Database> database;
  const DesignSpace design_space;
  JobOutput& output;
  const GiveReference cram_reference = cram_reference_of(job, &database->reference);

  /// The outcome sums the counts and times of all lanes. The rest of it is that of the last.
  void map(const Lane& lane, ReadSource& source, Outcome& outcome) const {
    const auto has_gpu = [&] {
      return job.devices.device != weft::Device::cpu && job.gpus.count() > 0;
    };
    std::optional<DesignChoice> choice;
    const auto make_setup = [&](const DesignSpace& designs, const Feed& feed) {
      choice.emplace(job.tuning, designs, features_of(feed.prefix()), has_gpu, listener.warn);
      weft::RunnerSetup setup = device_setup(job, listener);
      setup.design = choice->first();
      setup.rivals = choice->rivals();
      setup.progress = [&feed] { return feed.done(); };
      return setup;
    };
    source.set_cram_reference(cram_reference);
    const Want want = source.keeps_comments() ? Want::alignments : Want::output;
    StreamAligner aligner(
        database, design_space,
        {options_for_records(job), job.library, lane.read_group.id, job.batch_size, want},
        make_setup);
    const auto [used, library, seconds] =
        aligner.map(source, job.shard, output.handlers<BatchRecords>(add_to_output));
    output.end_lane(source.warnings());

    const weft::Runner<Mapper>& runner = used->runner;
    std::vector<std::string> files{lane.reads, job.reference};
    if (lane.mates) files.insert(files.begin() + 1, *lane.mates);
    choice->learn(runner.selector(), files, runner.report());
    outcome.options = used->data->options;
    outcome.library = library;
    outcome.design = runner.design();
    outcome.history = choice->history(runner.selector());
    outcome.report += runner.report();
    add_shares(runner.shares(), outcome.devices);
    outcome.reads_per_item = source.paired() ? 2U : 1U;
    outcome.stream_seconds += seconds;
  }
};

Outcome map_reads(const Job& job, OutputFile& file, const Listener& listener) {
  const double start = weft::now();
  DesignSpace design_space =
      load_design_space(job.design_file, job.settings, job.options.exhaustive);
  job.gpus.add_forms(design_space.kernels);
  if (job.devices.device == weft::Device::gpu) job.gpus.expect_a_gpu();
  DatabaseFile contigs(job.reference, job.ignores_alts);

  // The reads are opened before the index is built, so that a mistyped name is reported at once.
  // A later lane may be a pipe that has no writer yet, so it is only looked for.
  std::optional<ReadSource> source;
  const auto open = [&](const Lane& lane) -> ReadSource& {
    return source.emplace(lane.reads, lane.mates, kInputBufferBytes, job.read_options,
                          max_read_length(job.options));
  };
  const std::vector<Lane> lanes = job.lanes();
  open(lanes.front());
  for (const Lane& lane : job.more_lanes) {
    for (const std::string& path : {lane.reads, lane.mates.value_or(lane.reads)}) {
      if (path != "-" && ::access(path.c_str(), R_OK) != 0)
        throw weft::Error("{}: {}", printable_path(path), std::generic_category().message(errno));
    }
  }
  const auto database = std::make_shared<const Database>(load_reference(job, contigs, listener));

  const double indexed = weft::now();
  JobOutput output(job, &database->reference, source->read_groups(), file, listener);
  const LaneMapper mapper{job, listener, database, std::move(design_space), output};
  Outcome outcome{.reference_seconds = indexed - start};
  mapper.map(lanes.front(), *source, outcome);
  for (const Lane& lane : job.more_lanes) mapper.map(lane, open(lane), outcome);
  output.finish(outcome);
  outcome.mapping_seconds = weft::now() - indexed;
  return outcome;
}

}  // namespace

weft::RunnerSetup device_setup(const Job& job, const Listener& listener) {
  return {.devices = job.devices,
          .gpus = static_cast<const weft::GpuBackEnd&>(job.gpus),
          .warn = listener.warn};
}

Outcome run(const Job& job, OutputFile& output, const Listener& listener) {
  if (job.reference == "-" && (job.reads == "-" || job.mates == "-")) {
    throw weft::Error("standard input: cannot supply both the reference and the reads");
  }
  if (!job.merged.empty()) return merge(job, output, listener);
  return job.search ? search::run(job, output, listener) : map_reads(job, output, listener);
}

}  // namespace gpualign
