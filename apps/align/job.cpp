#include "align/job.hpp"

#include <oneapi/tbb/task_arena.h>

#include <memory>
#include <utility>

#include <weft/core/clock.hpp>
#include <weft/pipeline/stream.hpp>

#include "align/batching.hpp"
#include "align/blueprint.hpp"
#include "align/devices/worker.hpp"
#include "align/homology/search.hpp"
#include "align/io/record_file.hpp"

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

/// Verdicts whose records must wait for the insert size.
struct Held {
  Reads reads;
  std::vector<Verdict> verdicts;
  std::vector<weft::sw::CigarRun> cigars;
};

struct Batch {
  Devices::Piece piece;
  std::optional<Reads> of_prefix;
  ReadBatch of_source;
  std::optional<double> done;

  TextBuffer records;
  RecordFile::Encoded encoded;
  Tally tally;
  std::vector<Position> insert_lengths;
  std::vector<Held> held;

  void clear_results() {
    records.clear();
    tally = {};
    insert_lengths.clear();
    held.clear();
  }

  void take_records(Verdicts& verdicts) {
    verdicts.write(records);
    tally += verdicts.tally();
  }

  void take_survey(Verdicts& verdicts) {
    std::ranges::copy(verdicts.insert_lengths(), std::back_inserter(insert_lengths));
    const Context& context = verdicts.context();
    held.push_back(
        {context.batch(), {verdicts.all().begin(), verdicts.all().end()}, context.cigars});
  }
};

/// A worker, in the form that weft::stream takes.
struct Station {
  Worker worker;
  Devices& devices;
  const InsertSize& inserts;
  const RecordFile& file;
  void (Batch::*take)(Verdicts&);
  double seconds = 0;

  void operator()(Batch& batch) {
    const Stopwatch stopwatch(seconds);
    const double start = weft::now();
    if (!batch.of_prefix) batch.of_source.parse();
    const Reads reads = batch.of_prefix.value_or(batch.of_source.view());
    batch.clear_results();
    worker.map(reads, inserts, batch.piece.side,
               [&](Verdicts& verdicts) { (batch.*take)(verdicts); });
    file.encode(batch.records.text(), batch.encoded);
    batch.piece.items = reads.fragments();
    devices.record(batch.piece, weft::now() - start);
  }
};

ReadBatch prefix_of(ReadSource& source) {
  ReadBatch prefix;
  source.next(prefix, kPrefix, kBatchBytes);
  prefix.parse();
  return prefix;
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
  Run(const Job& job, const Blueprint& blueprint, const Database& database, ReadSource& source,
      OutputFile& output, const Listener& listener)
      : job_(job),
        mapping_{database, job.options, blueprint.kernels, job.read_group.id},
        source_(source),
        output_(output, job.options.format, header_of(job, database, source)),
        listener_(listener),
        prefix_(prefix_of(source)),
        unmapped_(prefix_.view()),
        helm_(
            job.tuning, blueprint, features_of(unmapped_),
            [&] { return may_use_a_gpu(job.devices); }, listener.warn),
        devices_(job.devices, mapping_, blueprint, helm_, describe(job, database, unmapped_)) {}

  Outcome to_end() {
    outcome_.design = devices_.design();
    outcome_.report = devices_.blank_report();
    outcome_.inserts = job_.inserts.value_or(InsertSize());
    const std::vector<Held> held =
        source_.paired() && !job_.inserts ? survey() : std::vector<Held>();
    for (const Held& part : held) release(part);
    if (job_.shard.count > 1) keep_to_the_shard();
    outcome_.report +=
        stream([&](Batch& batch) { return read_prefix(batch) || read_source(batch); },
               &Batch::take_records, [&](const Batch& batch) { write(batch); });
    output_.finish();
    pass_on_warnings();
    outcome_.devices = devices_.shares();
    outcome_.course = helm_.course();
    std::vector<std::string> files{job_.reads, job_.reference};
    if (job_.mates) files.insert(files.begin() + 1, *job_.mates);
    helm_.learn(files, outcome_.report);
    return outcome_;
  }

 private:
  template <class Read, class Write>
  weft::Report stream(Read read, void (Batch::*take)(Verdicts&), Write write) {
    const auto make_station = [&] {
      return std::make_unique<Station>(
          Station{Worker(devices_, helm_), devices_, outcome_.inserts, output_, take});
    };
    weft::Report report;
    for (const auto& station : weft::stream<Batch>(read, make_station, write)) {
      report += station->worker.report();
      outcome_.working_seconds += station->seconds;
    }
    return report;
  }

  /// Estimates the insert size from the prefix. It steers mapping, which must then start again; in
  /// an exhaustive search it only sets a flag, and the verdicts stand.
  std::vector<Held> survey() {
    std::vector<Position> lengths;
    std::vector<Held> held;
    const weft::Report report =
        stream([&](Batch& batch) { return read_prefix(batch); }, &Batch::take_survey,
               [&](Batch& batch) {
                 std::ranges::copy(batch.insert_lengths, std::back_inserter(lengths));
                 std::ranges::move(batch.held, std::back_inserter(held));
               });
    outcome_.inserts = InsertSize::estimate(std::move(lengths));
    if (job_.shard.count == 1 && (job_.options.exhaustive || outcome_.inserts.samples == 0)) {
      outcome_.report += report;
      return held;
    }
    devices_.forget_credits();
    unmapped_ = prefix_.view();
    return {};
  }

  /// Only now, since every shard learns from the same prefix.
  void keep_to_the_shard() {
    share_of_prefix_ = prefix_.share_of(job_.shard);
    unmapped_ = share_of_prefix_.view();
    source_.keep_to(job_.shard);
  }

  void release(const Held& held) {
    Context context(mapping_.database, job_.options);
    context.load(held.reads);
    context.cigars = held.cigars;
    context.inserts = outcome_.inserts;
    Verdicts verdicts(context, mapping_.read_group);
    verdicts.assign(held.verdicts);
    Batch batch{.done = done_by(held.reads)};
    batch.take_records(verdicts);
    output_.encode(batch.records.text(), batch.encoded);
    write(batch);
  }

  /// The share of the input that is done when this part of the prefix is.
  std::optional<double> done_by(const Reads& part) const {
    if (!prefix_share_) return std::nullopt;
    return *prefix_share_ * std::min(1.0, static_cast<double>(part.number_of(part.fragments())) /
                                              static_cast<double>(prefix_.view().fragments()));
  }

  bool read_prefix(Batch& batch) {
    if (unmapped_.all.empty()) return false;
    batch.piece = devices_.next(std::nullopt);
    batch.of_prefix = unmapped_.take(batch.piece.items);
    batch.done = done_by(*batch.of_prefix);
    return true;
  }

  bool read_source(Batch& batch) {
    const Stopwatch stopwatch(outcome_.reading_seconds);
    batch.piece = devices_.next(source_.progress());
    batch.of_prefix.reset();
    const std::size_t bytes =
        kBatchBytes * std::max<std::size_t>(batch.piece.items / kMappingBatch, 1);
    const bool more = source_.next(batch.of_source, batch.piece.items, bytes);
    batch.done = source_.progress();
    return more;
  }

  void write(const Batch& batch) {
    const Stopwatch stopwatch(outcome_.writing_seconds);
    mapping_.database.expect_unchanged();
    output_.write(batch.records.text(), batch.encoded);
    pass_on_warnings();
    listener_.advance(outcome_.tally += batch.tally, batch.done);
  }

  void pass_on_warnings() {
    for (const std::string& warning : devices_.take_warnings()) listener_.warn(warning);
  }

  const Job& job_;
  const Mapping mapping_;
  ReadSource& source_;
  RecordFile output_;
  const Listener& listener_;
  const ReadBatch prefix_;
  const std::optional<double> prefix_share_ = source_.progress();
  ReadBatch share_of_prefix_;
  Reads unmapped_;  ///< of the prefix
  Helm helm_;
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
  if (job.search) return homology::search(job, output, listener);
  const double start = weft::now();
  Blueprint blueprint = load_blueprint(job.design_file, job.settings, job.options.exhaustive);
  job.devices.back_end.add_forms(blueprint.kernels);
  if (job.devices.device == weft::Device::gpu) expect_a_gpu(job.devices.back_end);
  DatabaseFile contigs(job.reference, job.ignores_alts);
  // A mistyped name should not wait for the index.
  ReadSource source(job.reads, job.mates, kInputBufferBytes, job.manner);
  const Database database = contigs.load(job.options.exhaustive, listener.warn);

  const double indexed = weft::now();
  Outcome outcome;
  try {
    outcome = Run(job, blueprint, database, source, output, listener).to_end();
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
