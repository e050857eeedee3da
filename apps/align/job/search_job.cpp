#include "align/job/search_job.hpp"

#include <fmt/core.h>

#include <memory>

#include <weft/core/clock.hpp>
#include <weft/pipeline/stream.hpp>
#include <weft_designs/load.hpp>

#include "align/files/printable.hpp"
#include "align/output/record_file.hpp"
#include "align/search/hit_records.hpp"
#include "align/search/hit_text.hpp"
#include "align/search/stages.hpp"

namespace gpualign::search {
namespace {

/// The queries for which the greatest E-value may have hidden an exact match.
struct HopelessQueries {
  std::size_t count = 0;
  std::string first;

  void add(std::size_t more, std::string_view name) {
    if (count == 0) first = name;
    count += more;
  }

  std::string warning(double most_expected) const {
    return fmt::format(
        "even an exact match could not pass the E-value of {} for queries that are too short: "
        "{}, such as {}; raise --evalue, or give --top alone",
        most_expected, count, excerpt(first));
  }
};

struct QueryBatch {
  ReadBatch reads;
  std::optional<double> done;
  std::string text;    ///< of BLAST's formats
  TextBuffer records;  ///< of the others
  RecordFile::Encoded encoded;
  Tally tally;
  HopelessQueries hopeless;
};

/// What all the threads share.
struct Plan {
  const Job& job;
  Scope& scope;
  const Blast6& table;
  const RecordFile& file;
  const std::optional<Database>& database;  ///< unless the format is one of BLAST's
};

class Searcher {
 public:
  Searcher(const Plan& plan, const weft::Design& design, const weft::Registry& kernels)
      : plan_(plan), graph_(design, kernels, &plan.scope) {
    const Job& job = plan.job;
    if (plan.database)
      records_.emplace(*plan.database, job.options, *job.search, job.read_group.id);
  }

  void operator()(QueryBatch& batch) {
    batch.reads.parse();
    const std::span<const Read> reads = batch.reads.reads();
    const Criteria& criteria = plan_.scope.criteria;
    std::vector<Query> queries;
    std::vector<NumberedQuery> numbered;
    queries.reserve(reads.size());
    numbered.reserve(reads.size());
    for (const Read& read : reads) queries.push_back(criteria.query_of(read.name, read.bases));
    for (std::uint32_t i = 0; i < queries.size(); ++i) numbered.push_back({i, &queries[i]});
    const std::span<const Hit> hits = graph_.run(numbered);

    batch.text.clear();
    batch.records.clear();
    batch.hopeless = {};
    batch.tally = {reads.size() - std::ranges::count_if(reads, &Read::is_absent)};
    for (std::uint32_t i = 0; i < queries.size(); ++i) {
      const std::span<const Hit> own = std::ranges::equal_range(hits, i, {}, &Hit::parent);
      batch.tally.mapped += own.empty() ? 0 : 1;
      if (criteria.may_hide_exact_match(queries[i], own)) batch.hopeless.add(1, reads[i].name);
      if (!records_) write_as_blast(reads[i], queries[i], own, batch.text);
    }
    if (records_) records_->write(batch.reads.view(), queries, hits, batch.records);
    plan_.file.encode(records_ ? batch.records.text() : batch.text, batch.encoded);
  }

  weft::Report report() const { return graph_.report(); }

 private:
  void write_as_blast(const Read& read, const Query& query, std::span<const Hit> hits,
                      std::string& out) const {
    const Scope& scope = plan_.scope;
    while (!hits.empty()) {
      const std::span<const Hit> on_target = take_run(hits, &Hit::target);
      const std::size_t covered = letters_covered_by(on_target, query.size());
      for (const Hit& hit : on_target) {
        HitText text(hit, read.name, read.bases, scope.targets, scope.request.scoring);
        text.covered = covered;
        text.bits = scope.criteria.bits(hit);
        text.expected = scope.criteria.expected(query, hit);
        plan_.job.options.format == Format::blast6 ? plan_.table.write(text, out)
                                                   : write_pairwise(text, out);
      }
    }
  }

  const Plan& plan_;
  weft::Graph<NumberedQuery, Hit> graph_;
  std::optional<HitRecords> records_;
};

}  // namespace

Outcome search(const Job& job, OutputFile& output, const Listener& listener) {
  constexpr std::size_t kCellsOfABatch = 2'000'000'000;
  const Request& request = *job.search;
  if (job.mates) throw weft::Error("a database search takes one file of queries");
  if (job.devices.device == weft::Device::gpu)
    throw weft::Error("a database search runs only on the CPU");

  const double start = weft::now();
  weft::Registry kernels;
  add_kernels(kernels);
  Outcome outcome;
  outcome.design =
      weft::designs::load(job.design_file.value_or("built-in:top_hits.design"), kernels)
          .design(job.settings);
  const Blast6 table(request.columns);
  ReadSource source(job.reads, std::nullopt, kInputBufferBytes, job.manner);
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
  const Plan plan{job, scope, table, file, database};

  const double loaded = weft::now();
  const auto read = [&](QueryBatch& batch) {
    const std::size_t bytes = std::min<std::size_t>(kCellsOfABatch / targets.total_length, 1 << 22);
    const bool more = source.next(batch.reads, job.batch_size.value_or(1024), bytes);
    batch.done = source.progress();
    return more;
  };
  const auto make_searcher = [&] {
    return std::make_unique<Searcher>(plan, outcome.design, kernels);
  };
  HopelessQueries hopeless;
  const auto write = [&](const QueryBatch& batch) {
    hopeless.add(batch.hopeless.count, batch.hopeless.first);
    file.write(database ? batch.records.text() : batch.text, batch.encoded);
    listener.advance(outcome.tally += batch.tally, batch.done);
  };
  outcome.report = make_searcher()->report();
  for (const auto& searcher : weft::stream<QueryBatch>(read, make_searcher, write))
    outcome.report += searcher->report();
  file.finish();

  std::ranges::for_each(source.warnings(), listener.warn);
  if (hopeless.count > 0) listener.warn(hopeless.warning(*request.most_expected));
  if (outcome.tally.reads == 0) listener.warn("the input holds no reads");
  outcome.devices = {{kCpuName, outcome.tally.reads}};
  outcome.reference_seconds = loaded - start;
  outcome.mapping_seconds = weft::now() - loaded;
  return outcome;
}

}  // namespace gpualign::search
