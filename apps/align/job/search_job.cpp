#include "align/job/search_job.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include <weft/core/clock.hpp>
#include <weft_designs/load.hpp>
#include <weft_designs/rivals.hpp>

#include "align/files/printable.hpp"
#include "align/output/record_file.hpp"
#include "align/search/hit_records.hpp"
#include "align/search/query_search.hpp"

namespace gpualign::search {
namespace {

/// Counts the queries that are so short that the maximum E-value may have hidden an exact match.
struct TooShortQueries {
  std::size_t count = 0;
  std::string first;

  void add(std::size_t more, std::string_view name) {
    if (count == 0) first = name;
    count += more;
  }

  std::string warning(double max_evalue) const {
    return fmt::format(
        "even an exact match could not pass the E-value of {} for queries that are too short: "
        "{}, such as {}; raise --evalue, or give --top alone",
        max_evalue, count, excerpt(first));
  }
};

struct QueryBatch {
  ReadBatch reads;
  std::optional<double> done;
  std::string text;                    ///< the output in one of BLAST's formats
  TextBuffer records;                  ///< the output in another format
  std::optional<HitRecords> recorder;  ///< writes `records`
  RecordFile::Encoded encoded;
  Tally tally;
  TooShortQueries too_short;
};

/// Turns the hits of a batch into the job's output format. All threads share it.
struct HitFormatter {
  const Job& job;
  const Scope& scope;
  const Blast6& table;
  const std::optional<Database>& database;  ///< unless the format is one of BLAST's

  void add(const QueryHits& found, QueryBatch& batch) const {
    for (std::size_t i = 0; i < found.queries.size(); ++i) {
      const Read& read = found.reads.all[i];
      batch.tally.reads += read.is_absent() ? 0 : 1;
      batch.tally.mapped += found.of(i).empty() ? 0 : 1;
      if (scope.criteria.may_hide_exact_match(found.queries[i], found.of(i)))
        batch.too_short.add(1, read.name);
      if (database) continue;
      for (const HitText& hit : found.texts_of(i, scope)) {
        job.options.format == Format::blast6 ? table.write(hit, batch.text)
                                             : write_pairwise(hit, batch.text);
      }
    }
    if (!database) return;
    if (!batch.recorder)
      batch.recorder.emplace(*database, job.options, *job.search, job.read_group.id);
    batch.recorder->write(found.reads, found.queries, found.hits, batch.records);
  }

  std::string_view output_of(const QueryBatch& batch) const {
    return database ? batch.records.text() : batch.text;
  }
};

/// Searches for all the queries of the source, and writes their hits.
Tally search_to_file(SearchRunner& runner, ReadSource& source, const HitFormatter& formatter,
                     RecordFile& file, const Listener& listener) {
  Tally tally;
  TooShortQueries too_short;
  const auto read = [&](QueryBatch& batch, std::size_t max_queries) {
    const bool more = source.next(batch.reads, max_queries, runner.batch_bytes());
    batch.done = source.progress();
    return more;
  };
  const auto work = [&](QueryBatch& batch, weft::Worker<QuerySearch>& worker) {
    batch.reads.parse();
    batch.text.clear();
    batch.records.clear();
    batch.too_short = {};
    worker.run(Fragments{batch.reads.view()},
               [&](const QueryHits& found, std::size_t) { formatter.add(found, batch); });
    file.encode(formatter.output_of(batch), batch.encoded);
  };
  const auto write = [&](QueryBatch& batch) {
    too_short.add(batch.too_short.count, batch.too_short.first);
    file.write(formatter.output_of(batch), batch.encoded);
    listener.advance(tally += std::exchange(batch.tally, {}), batch.done);
  };
  runner.run<QueryBatch>(read, work, write);
  file.finish();

  std::ranges::for_each(source.warnings(), listener.warn);
  if (too_short.count > 0) listener.warn(too_short.warning(*formatter.scope.request.max_evalue));
  if (tally.reads == 0) listener.warn("the input holds no reads");
  return tally;
}

}  // namespace

Outcome search(const Job& job, OutputFile& output, const Listener& listener) {
  const Request& request = *job.search;
  if (job.mates) throw weft::Error("a database search takes one file of queries");

  const double start = weft::now();
  weft::Registry kernels;
  add_kernels(kernels);
  weft::designs::Rivals rivals(
      weft::designs::load(job.design_file.value_or(kBuiltInDesign), kernels).pinned(job.settings));
  if (job.devices.device == weft::Device::gpu)
    throw weft::Error("a database search runs only on the CPU");
  const Blast6 table(request.columns);
  ReadSource source(job.reads, std::nullopt, kInputBufferBytes, job.read_options);
  source.keep_to(job.shard);
  const Targets targets = Targets::read(job.reference, request.scoring, listener.warn);
  const Request widened = is_of_blast(job.options.format) ? request : with_a_rival(request);
  Scope scope{widened, targets};
  if (is_of_blast(job.options.format) && !scope.criteria.significance())
    listener.warn("E-values and bit scores are nan: unrelated sequences align from end to end");
  std::optional<Database> database;
  if (!is_of_blast(job.options.format)) database = database_of(targets);
  if (database) warn_of_contig_names(database->reference, listener.warn);
  RecordFile file(output, job.options.format, database ? header_of(job, *database, source) : "");

  const double loaded = weft::now();
  weft::RunnerSetup setup{.design = rivals.first()};
  if (!job.tuning.fixed) setup.rivals = std::ref(rivals);
  SearchRunner runner(std::move(setup), scope, kernels,
                      job.batch_size.value_or(SearchRunner::kUsualBatch));
  Outcome outcome{
      .tally = search_to_file(runner, source, {job, scope, table, database}, file, listener),
      .design = runner.design()};
  outcome.history = history_of(runner.selector(), rivals);
  outcome.report = runner.report();
  outcome.devices = {{weft::kCpuName, outcome.tally.reads}};
  outcome.reference_seconds = loaded - start;
  outcome.mapping_seconds = weft::now() - loaded;
  return outcome;
}

}  // namespace gpualign::search
