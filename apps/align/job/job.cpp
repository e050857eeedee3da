#include "align/job/job.hpp"

#include <algorithm>
#include <utility>

#include <weft/core/clock.hpp>

#include "align/job/search_job.hpp"
#include "align/mapping/batching.hpp"
#include "align/mapping/mapping_runner.hpp"
#include "align/mapping/read_kind.hpp"
#include "align/output/record_file.hpp"

namespace gpualign {
namespace {

/// Adds its own lifetime to a sum.
class ScopedTimer {
 public:
  explicit ScopedTimer(double& seconds) : seconds_(seconds) {}
  ScopedTimer(const ScopedTimer&) = delete;
  ~ScopedTimer() { seconds_ += weft::now() - start_; }

 private:
  double& seconds_;
  const double start_ = weft::now();
};

struct MappedBatch {
  Portion portion;
  Library library;  ///< of its last pair
  TextBuffer records;
  RecordFile::Encoded encoded;
  Tally tally;
  double working_seconds = 0;
};

/// Maps all the reads of the feed, and writes their records.
void map_to_file(MappingRunner& runner, Feed& feed, const Job& job, const Database& database,
                 RecordFile& file, const Listener& listener, Outcome& outcome) {
  const Library given = job.library.value_or(Library());
  const auto read = [&](MappedBatch& batch, std::size_t max_fragments) {
    const ScopedTimer timer(outcome.reading_seconds);
    return feed.next(batch.portion, max_fragments);
  };
  const auto work = [&](MappedBatch& batch, weft::Worker<Mapper>& worker) {
    const ScopedTimer timer(batch.working_seconds);
    batch.records.clear();
    batch.library = map_portion(batch.portion, given, worker, [&](BatchRecords& records) {
      records.write(batch.records);
      batch.tally += records.tally();
    });
    file.encode(batch.records.text(), batch.encoded);
  };
  const auto write = [&](MappedBatch& batch) {
    const ScopedTimer timer(outcome.writing_seconds);
    database.expect_unchanged();
    file.write(batch.records.text(), batch.encoded);
    outcome.library = batch.library;
    outcome.working_seconds += std::exchange(batch.working_seconds, 0);
    outcome.tally += std::exchange(batch.tally, {});
    listener.advance(outcome.tally, batch.portion.done());
  };
  runner.run<MappedBatch>(read, work, write);
  file.finish();
}

Outcome map_reads(const Job& job, const DesignSpace& design_space, const Database& database,
                  ReadSource& source, OutputFile& output, const Listener& listener) {
  RecordFile file(output, job.options.format, header_of(job, database, source));
  std::optional<LibraryLearner> learner;
  if (source.paired() && !job.library) learner.emplace(job.options.exhaustive);
  Feed feed(source, job.shard, std::move(learner));
  const Options options = with_kind_of_reads(job.options, database, feed.prefix());
  const Mapping mapping{database, options, design_space.kernels, job.read_group.id};

  const auto has_gpu = [&] {
    return job.devices.device != weft::Device::cpu && job.gpus.count() > 0;
  };
  DesignChoice choice(job.tuning, design_space, features_of(feed.prefix()), has_gpu, listener.warn);
  MappingRunner runner({.design = choice.first(),
                        .rivals = choice.rivals(),
                        .progress = [&] { return feed.done(); },
                        .devices = job.devices,
                        .gpus = static_cast<const weft::GpuBackEnd&>(job.gpus),
                        .warn = listener.warn},
                       mapping, design_space, feed.prefix(), job.batch_size);

  Outcome outcome{.options = options, .design = runner.design()};
  map_to_file(runner, feed, job, database, file, listener, outcome);
  outcome.history = choice.history(runner.selector());
  outcome.report = runner.report();
  outcome.devices = runner.shares();
  outcome.reads_per_item = source.paired() ? 2 : 1;
  std::vector<std::string> files{job.reads, job.reference};
  if (job.mates) files.insert(files.begin() + 1, *job.mates);
  choice.learn(runner.selector(), files, outcome.report);
  return outcome;
}

}  // namespace

std::string header_of(const Job& job, const Database& database, const ReadSource& source) {
  const std::string groups = job.read_group.id.empty() ? source.read_groups() : "";
  return sam_header(database.reference, job.read_group, groups + job.header_lines,
                    job.command_line);
}

Outcome run(const Job& job, OutputFile& output, const Listener& listener) {
  if (job.reference == "-" && (job.reads == "-" || job.mates == "-")) {
    throw weft::Error("standard input: cannot supply both the reference and the reads");
  }
  if (job.search) return search::search(job, output, listener);
  const double start = weft::now();
  DesignSpace design_space =
      load_design_space(job.design_file, job.settings, job.options.exhaustive);
  job.gpus.add_forms(design_space.kernels);
  if (job.devices.device == weft::Device::gpu) job.gpus.expect_a_gpu();
  DatabaseFile contigs(job.reference, job.ignores_alts);
  // The reads are opened before the index is built, so that a mistyped name is reported at once.
  const bool is_assembly = job.options.kind == ReadKind::assembly && !job.options.exhaustive;
  ReadSource source(job.reads, job.mates, kInputBufferBytes, job.read_options,
                    is_assembly ? kMaxContigLength : kMaxReadLength);
  const Database database = contigs.load(job.options.exhaustive, listener.warn);

  const double indexed = weft::now();
  Outcome outcome;
  try {
    outcome = map_reads(job, design_space, database, source, output, listener);
  } catch (const std::exception&) {
    database.expect_unchanged();  // If the index was overwritten, that is the cause.
    throw;
  }
  std::ranges::for_each(source.warnings(), listener.warn);
  if (outcome.tally.reads == 0) listener.warn("the input holds no reads");
  outcome.reference_seconds = indexed - start;
  outcome.mapping_seconds = weft::now() - indexed;
  return outcome;
}

}  // namespace gpualign
