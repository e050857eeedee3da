#include "align/homology/search.hpp"

#include <memory>

#include <weft/core/clock.hpp>
#include <weft/pipeline/stream.hpp>
#include <weft_designs/load.hpp>

#include "align/homology/hit_records.hpp"
#include "align/homology/hit_text.hpp"
#include "align/homology/significance.hpp"
#include "align/io/record_file.hpp"
#include "align/sam/other_strand.hpp"

namespace gpualign::homology {
namespace {

struct QueryBatch {
  ReadBatch reads;
  std::optional<double> done;
  std::string text;    ///< of BLAST's formats
  TextBuffer records;  ///< of the others
  RecordFile::Encoded encoded;
  Tally tally;
};

/// What all the threads share.
struct Plan {
  const Job& job;
  Scope scope;
  Significance significance;
  const Blast6& table;
  const RecordFile& file;
  const std::optional<Database>& database;  ///< unless the format is one of BLAST's

  double cells_of(std::size_t query_length) const {
    return (scope.scoring.is_dna() ? 2 : 1) * static_cast<double>(query_length) *
           static_cast<double>(scope.targets.total_length);
  }
};

class Searcher {
 public:
  Searcher(Plan& plan, const weft::Design& design, const weft::Registry& kernels)
      : plan_(plan), graph_(design, kernels, &plan.scope) {
    if (plan.database) records_.emplace(*plan.database, plan.job.options, plan.job.read_group.id);
  }

  void operator()(QueryBatch& batch) {
    batch.reads.parse();
    const std::span<const Read> reads = batch.reads.reads();
    std::vector<Query> queries = queries_of(reads);
    batch.text.clear();
    batch.tally = {reads.size() - std::ranges::count_if(reads, &Read::is_absent)};
    batch.records.clear();
    const std::span<const Hit> hits = graph_.run(queries);
    for (const Read* last = nullptr; const Hit& hit : hits) {
      const Read& read = reads[hit.parent];
      batch.tally.mapped += std::exchange(last, &read) == &read ? 0 : 1;
      if (!records_) write_as_blast(hit, read, batch.text);
    }
    if (records_) records_->write(batch.reads.view(), hits, batch.records);
    plan_.file.encode(records_ ? batch.records.text() : batch.text, batch.encoded);
  }

  weft::Report report() const { return graph_.report(); }

 private:
  void write_as_blast(const Hit& hit, const Read& read, std::string& out) const {
    HitText text(hit, read.name, read.bases, plan_.scope.targets);
    text.bits = plan_.significance.bits(text.score);
    text.expected = plan_.significance.expected(text.score, plan_.cells_of(read.bases.size()));
    plan_.job.options.format == Format::blast6 ? plan_.table.write(text, out)
                                               : write_pairwise(text, plan_.scope.scoring, out);
  }

  std::vector<Query> queries_of(std::span<const Read> reads) {
    const Request& request = *plan_.job.search;
    std::vector<Query> queries;
    strands_.clear();
    for (const Read& read : reads) {
      std::string other(request.scoring.is_dna() ? read.bases : "");
      reverse_complement_letters(read.bases.substr(0, other.size()), other.data());
      const int least = request.most_expected
                            ? plan_.significance.least_score(*request.most_expected,
                                                             plan_.cells_of(read.bases.size()))
                            : 1;
      queries.push_back({static_cast<std::uint32_t>(queries.size()),
                         strands_.emplace_back(encode(read.name, read.bases, request.scoring)),
                         strands_.emplace_back(encode(read.name, other, request.scoring)),
                         std::max(least, request.least_score)});
    }
    return queries;
  }

  const Plan& plan_;
  weft::Graph<Query, Hit> graph_;
  std::vector<std::vector<weft::sw::Symbol>> strands_;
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
  std::optional<Database> database;
  if (!is_of_blast(job.options.format)) database = database_of(targets);
  if (database) warn_of_contig_names(database->reference, listener.warn);
  RecordFile file(output, job.options.format, database ? header_of(job, *database, source) : "");
  Plan plan{job,
            {targets, request.scoring, request.top},
            Significance::of(request.scoring),
            table,
            file,
            database};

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
  const auto write = [&](const QueryBatch& batch) {
    file.write(database ? batch.records.text() : batch.text, batch.encoded);
    listener.advance(outcome.tally += batch.tally, batch.done);
  };
  outcome.report = make_searcher()->report();
  for (const auto& searcher : weft::stream<QueryBatch>(read, make_searcher, write))
    outcome.report += searcher->report();
  file.finish();

  std::ranges::for_each(source.warnings(), listener.warn);
  if (outcome.tally.reads == 0) listener.warn("the input holds no reads");
  outcome.devices = {{kCpuName, outcome.tally.reads}};
  outcome.reference_seconds = loaded - start;
  outcome.mapping_seconds = weft::now() - loaded;
  return outcome;
}

}  // namespace gpualign::homology
