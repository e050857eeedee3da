#include "align/job/job.hpp"

#include <oneapi/tbb/task_arena.h>

#include <memory>
#include <utility>

#include <weft/core/clock.hpp>
#include <weft/pipeline/stream.hpp>

#include "align/devices/worker.hpp"
#include "align/job/feed.hpp"
#include "align/job/search_job.hpp"
#include "align/mapping/batching.hpp"
#include "align/mapping/design_space.hpp"
#include "align/mapping/read_kind.hpp"
#include "align/output/record_file.hpp"

namespace gpualign {
namespace {

/// Adds the time of its life to a sum.
class Stopwatch {
 public:
  explicit Stopwatch(double& seconds) : seconds_(seconds) {}
  Stopwatch(const Stopwatch&) = delete;
  ~Stopwatch() { seconds_ += weft::now() - start_; }

 private:
  double& seconds_;
  const double start_ = weft::now();
};

struct Batch {
  Devices::Piece piece;
  Portion portion;
  Library library;  ///< of its last pair

  TextBuffer records;
  RecordFile::Encoded encoded;
  Tally tally;
};

/// One thread's workers, in the form that weft::stream takes.
struct Station {
  Worker worker;
  Worker sampler;  ///< for the samples that libraries are learned from
  Devices& devices;
  const Libraries& given;  ///< if they are not learned
  const RecordFile& file;
  double seconds = 0;

  void operator()(Batch& batch) {
    const Stopwatch stopwatch(seconds);
    const Reads reads = batch.portion.reads();
    const Libraries libraries =
        batch.portion
            .libraries([&](const Reads& sample, std::vector<InsertSample>& inserts) {
              sampler.map(sample, {}, batch.piece.side,
                          [&](BatchRecords& records) { records.add_insert_samples(inserts); });
            })
            .value_or(given);
    batch.library = libraries.at(reads.number_of(reads.fragments() - 1));

    const double start = weft::now();
    batch.records.clear();
    batch.tally = {};
    worker.map(reads, libraries, batch.piece.side, [&](BatchRecords& records) {
      records.write(batch.records);
      batch.tally += records.tally();
    });
    file.encode(batch.records.text(), batch.encoded);
    batch.piece.items = reads.fragments();
    devices.record(batch.piece, weft::now() - start);
  }
};

std::optional<LibraryLearner> learner_for(const Job& job, const ReadSource& source) {
  if (!source.paired() || job.library) return std::nullopt;
  return LibraryLearner(job.options.exhaustive);
}

Devices::Input describe(const Job& job, const Database& database, const Reads& prefix) {
  constexpr double kMostCellsASecond = 3e10;  // of a core
  const double cells =
      2.0 * static_cast<double>(prefix.bases.size()) * static_cast<double>(database.symbols.size());
  return {.features = features_of(prefix),
          .least_seconds = cells / kMostCellsASecond / tbb::this_task_arena::max_concurrency(),
          .cpu_batch = job.batch_size.value_or(usual_batch(job.options.exhaustive)),
          .most_batch = job.batch_size};
}

bool may_use_a_gpu(const DeviceRequest& request) {
  return request.device != weft::Device::cpu && request.back_end.count() > 0;
}

class Run {
 public:
  Run(const Job& job, const DesignSpace& design_space, const Database& database, ReadSource& source,
      OutputFile& output, const Listener& listener)
      : job_(job),
        output_(output, job.options.format, header_of(job, database, source)),
        listener_(listener),
        feed_(source, job.shard, learner_for(job, source)),
        options_(with_kind_of_reads(job.options, database, feed_.prefix())),
        mapping_{database, options_, design_space.kernels, job.read_group.id},
        selector_(
            job.tuning, design_space, features_of(feed_.prefix()),
            [&] { return may_use_a_gpu(job.devices); }, listener.warn),
        devices_(job.devices, mapping_, design_space, selector_,
                 describe(job, database, feed_.prefix())) {}

  Outcome to_end() {
    outcome_.options = options_;
    outcome_.design = devices_.design();
    outcome_.report = devices_.blank_report();
    const Libraries given(job_.library.value_or(Library()));
    const auto make_station = [&] {
      return std::make_unique<Station>(Station{Worker(devices_, selector_, Worker::Role::mapping),
                                               Worker(devices_, selector_, Worker::Role::sampling),
                                               devices_, given, output_});
    };
    for (const auto& station :
         weft::stream<Batch>([&](Batch& batch) { return read(batch); }, make_station,
                             [&](const Batch& batch) { write(batch); })) {
      outcome_.report += station->worker.report();
      outcome_.working_seconds += station->seconds;
    }
    output_.finish();
    pass_on_warnings();
    outcome_.devices = devices_.shares();
    outcome_.history = selector_.history();
    std::vector<std::string> files{job_.reads, job_.reference};
    if (job_.mates) files.insert(files.begin() + 1, *job_.mates);
    selector_.learn(files, outcome_.report);
    return outcome_;
  }

 private:
  bool read(Batch& batch) {
    const Stopwatch stopwatch(outcome_.reading_seconds);
    batch.piece = devices_.next(feed_.done());
    return feed_.next(batch.portion, batch.piece.items);
  }

  void write(const Batch& batch) {
    const Stopwatch stopwatch(outcome_.writing_seconds);
    mapping_.database.expect_unchanged();
    output_.write(batch.records.text(), batch.encoded);
    pass_on_warnings();
    outcome_.library = batch.library;
    listener_.advance(outcome_.tally += batch.tally, batch.portion.done());
  }

  void pass_on_warnings() {
    for (const std::string& warning : devices_.take_warnings()) listener_.warn(warning);
  }

  const Job& job_;
  RecordFile output_;
  const Listener& listener_;
  Feed feed_;
  const Options options_;
  const Mapping mapping_;
  DesignSelector selector_;
  Devices devices_;
  Outcome outcome_;
};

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
  job.devices.back_end.add_forms(design_space.kernels);
  if (job.devices.device == weft::Device::gpu) expect_a_gpu(job.devices.back_end);
  DatabaseFile contigs(job.reference, job.ignores_alts);
  // A mistyped name should not wait for the index.
  const bool is_assembly = job.options.kind == ReadKind::assembly && !job.options.exhaustive;
  ReadSource source(job.reads, job.mates, kInputBufferBytes, job.manner,
                    is_assembly ? kMaxContigLength : kMaxReadLength);
  const Database database = contigs.load(job.options.exhaustive, listener.warn);

  const double indexed = weft::now();
  Outcome outcome;
  try {
    outcome = Run(job, design_space, database, source, output, listener).to_end();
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
