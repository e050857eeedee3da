#include "align/job.hpp"

#include <chrono>
#include <memory>
#include <ranges>
#include <utility>

#include <weft/pipeline/stream.hpp>

#include "align/blueprint.hpp"
#include "align/io/read_source.hpp"

namespace gpualign {
namespace {

/// The reads, or pairs, that stand for the whole input, whatever the size of the later batches.
constexpr std::size_t kPrefix = 2048;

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

weft::Features features_of(const ReadBatch& batch) {
  weft::Features features = weft::features_of(batch.reads() | std::views::transform(&Read::bases));
  features.count.reset();  // that of a stream is known only at its end
  return features;
}

class Run {
 public:
  Run(const Job& job, const Blueprint& blueprint, const Database& database, ReadSource& source,
      OutputFile& output, const Listener& listener)
      : job_(job),
        blueprint_(blueprint),
        database_(database),
        source_(source),
        output_(output),
        listener_(listener) {}

  Outcome to_end() {
    start();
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
    auto worker = std::make_unique<Worker>(database_, job_.options, outcome_.design,
                                           blueprint_.kernels, job_.read_group.id);
    worker->use(outcome_.inserts);
    return worker;
  }

  /// The prefix settles the design and the insert size. The latter steers mapping, which therefore
  /// starts again once it is known; in an exhaustive search it only sets a flag.
  void start() {
    Batch prefix;
    read(prefix, kPrefix);
    prefix.reads.parse();
    outcome_.design = blueprint_.space.given(features_of(prefix.reads)).design();
    std::unique_ptr<Worker> worker = make_worker();
    worker->map(prefix.reads);
    outcome_.inserts = InsertSize::estimate(worker->insert_lengths());
    worker->use(outcome_.inserts);
    if (outcome_.inserts.samples > 0 && !job_.options.exhaustive) {
      worker = make_worker();
      worker->map(prefix.reads);
    }
    prefix.take_results(*worker);
    outcome_.report = worker->report();
    output_.write(sam_header(database_.reference, job_.read_group, job_.command_line));
    write(prefix);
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
  const Blueprint& blueprint_;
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
  const Blueprint blueprint = load_blueprint(job.design_file, job.settings, job.options.exhaustive);
  ContigReader contigs(job.reference);
  ReadSource source(job.reads, job.mates);  // a mistyped name should not wait for the index
  const Database database(read_reference(contigs), job.options.exhaustive);
  for (const std::string& warning : contigs.warnings()) listener.warn(warning);

  const Clock::time_point indexed = Clock::now();
  Outcome outcome = Run(job, blueprint, database, source, output, listener).to_end();
  if (outcome.tally.reads == 0) listener.warn("the input holds no reads");
  outcome.reference_seconds = Seconds(indexed - start).count();
  outcome.mapping_seconds = Seconds(Clock::now() - indexed).count();
  return outcome;
}

}  // namespace gpualign
