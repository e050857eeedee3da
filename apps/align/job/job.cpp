#include "align/job/job.hpp"

#include <memory>
#include <utility>

#include <weft/core/clock.hpp>

#include "align/api/options.hpp"
#include "align/job/job_output.hpp"
#include "align/mapping/batching.hpp"

namespace gpualign {
namespace {

void add_to_output(BatchRecords& records, OutputBatch& batch) {
  records.write(batch.records);
  batch.tally += records.tally();
}

Outcome map_reads(const Job& job, OutputFile& file, const Listener& listener) {
  const double start = weft::now();
  DesignSpace design_space =
      load_design_space(job.design_file, job.settings, job.options.exhaustive);
  job.gpus.add_forms(design_space.kernels);
  if (job.devices.device == weft::Device::gpu) job.gpus.expect_a_gpu();
  DatabaseFile contigs(job.reference, job.ignores_alts);
  // The reads are opened before the index is built, so that a mistyped name is reported at once.
  ReadSource source(job.reads, job.mates, kInputBufferBytes, job.read_options,
                    max_read_length(job.options));
  const auto database =
      std::make_shared<const Database>(contigs.load(job.options.exhaustive, listener.warn));

  const double indexed = weft::now();
  JobOutput output(job, database.get(), source, file, listener);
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
  const Want want = source.keeps_comments() ? Want::alignments : Want::output;
  StreamAligner aligner(database, std::move(design_space),
                        {job.options, job.library, job.read_group.id, job.batch_size, want},
                        make_setup);
  const auto [used, library, seconds] =
      aligner.map(source, job.shard, output.handlers<BatchRecords>(add_to_output));

  const weft::Runner<Mapper>& runner = used->runner;
  std::vector<std::string> files{job.reads, job.reference};
  if (job.mates) files.insert(files.begin() + 1, *job.mates);
  choice->learn(runner.selector(), files, runner.report());
  return {.tally = output.finish(),
          .options = used->data->options,
          .library = library,
          .design = runner.design(),
          .history = choice->history(runner.selector()),
          .report = runner.report(),
          .devices = runner.shares(),
          .reads_per_item = source.paired() ? 2U : 1U,
          .reference_seconds = indexed - start,
          .mapping_seconds = weft::now() - indexed,
          .stream_seconds = seconds};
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
  return job.search ? search::run(job, output, listener) : map_reads(job, output, listener);
}

}  // namespace gpualign
