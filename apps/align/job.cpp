#include "align/job.hpp"

#include <chrono>
#include <memory>
#include <utility>

#include <weft/pipeline/stream.hpp>

#include "align/io/read_source.hpp"

namespace gpualign {
namespace {

/// The insert size is estimated from this many pairs, whatever the size of the later batches.
constexpr std::size_t kPrefixPairs = 2048;

/// A batch must hold enough of the rare gapped reads to fill some vectors, and still fit the cache.
/// An exhaustive search fills them with far fewer reads.
constexpr std::size_t kMappingBatch = 4096;
constexpr std::size_t kSearchBatch = 256;
constexpr std::size_t kBatchBytes = std::size_t{4} << 20;

struct Batch {
  ReadBatch reads;
  TextBuffer records;
  Tally tally;
  std::optional<double> done;

  void take_results(Mapper& mapper) {
    records.clear();
    mapper.write(records);
    tally = mapper.tally();
  }
};

struct Worker : Mapper {
  using Mapper::Mapper;

  void operator()(Batch& batch) {
    batch.reads.parse();
    map(batch.reads);
    batch.take_results(*this);
  }
};

class Run {
 public:
  Run(const Job& job, const Database& database, ReadSource& source, OutputFile& output,
      const Listener& listener)
      : job_(job), database_(database), source_(source), output_(output), listener_(listener) {}

  Outcome to_end() {
    const std::unique_ptr<Worker> first = make_worker();  // a faulty design fails before any output
    output_.write(sam_header(database_.reference, job_.read_group, job_.command_line));
    if (source_.paired()) map_prefix(*first);
    outcome_.report = first->report();

    const std::size_t size =
        job_.batch_size.value_or(job_.options.exhaustive ? kSearchBatch : kMappingBatch);
    const auto workers = weft::stream<Batch>([&](Batch& batch) { return read(batch, size); },
                                             [&] { return make_worker(); },
                                             [&](const Batch& batch) { write(batch); });
    for (const auto& worker : workers) outcome_.report += worker->report();
    return outcome_;
  }

 private:
  std::unique_ptr<Worker> make_worker() const {
    auto worker = std::make_unique<Worker>(database_, job_.options, job_.design, job_.kernels,
                                           job_.read_group.id);
    worker->use(outcome_.inserts);
    return worker;
  }

  /// The insert size steers mapping, which therefore starts again once it is known. In an
  /// exhaustive search it only sets a flag.
  void map_prefix(Worker& worker) {
    Batch batch;
    if (!read(batch, kPrefixPairs)) return;
    batch.reads.parse();
    const std::unique_ptr<Worker> scout = job_.options.exhaustive ? nullptr : make_worker();
    Worker& estimator = scout ? *scout : worker;
    estimator.map(batch.reads);
    outcome_.inserts = InsertSize::estimate(estimator.insert_lengths());
    worker.use(outcome_.inserts);
    if (scout) worker.map(batch.reads);
    batch.take_results(worker);
    write(batch);
  }

  bool read(Batch& batch, std::size_t fragments) {
    const bool more = source_.next(batch.reads, fragments, kBatchBytes);
    batch.done = source_.progress();
    return more;
  }

  void write(const Batch& batch) {
    output_.write(batch.records.text());
    listener_.advance(outcome_.tally += batch.tally, batch.done);
  }

  const Job& job_;
  const Database& database_;
  ReadSource& source_;
  OutputFile& output_;
  const Listener& listener_;
  Outcome outcome_;
};

}  // namespace

Outcome run(const Job& job, OutputFile& output, const Listener& listener) {
  using Clock = std::chrono::steady_clock;
  using Seconds = std::chrono::duration<double>;
  if (job.reference == "-" && (job.reads == "-" || job.mates == "-")) {
    throw weft::Error("standard input: cannot supply both the reference and the reads");
  }
  const Clock::time_point start = Clock::now();
  ContigReader contigs(job.reference);
  ReadSource source(job.reads, job.mates);  // a mistyped name should not wait for the index
  const Database database(read_reference(contigs), job.options.exhaustive);
  for (const std::string& warning : contigs.warnings()) listener.warn(warning);

  const Clock::time_point indexed = Clock::now();
  Outcome outcome = Run(job, database, source, output, listener).to_end();
  if (outcome.tally.reads == 0) listener.warn("the input holds no reads");
  outcome.reference_seconds = Seconds(indexed - start).count();
  outcome.mapping_seconds = Seconds(Clock::now() - indexed).count();
  return outcome;
}

}  // namespace gpualign
