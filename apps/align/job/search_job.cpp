#include <fmt/core.h>

#include <cstdint>
#include <functional>
#include <mutex>
#include <utility>

#include <weft/core/clock.hpp>
#include <weft_designs/rivals.hpp>

#include "align/api/options.hpp"
#include "align/api/stream_searcher.hpp"
#include "align/files/printable.hpp"
#include "align/job/cram_input.hpp"
#include "align/job/job_output.hpp"
#include "align/job/search_time.hpp"
#include "align/search/hit_records.hpp"

namespace gpualign::search {
namespace {

/// Counts the queries that are so short that the maximum E-value may have hidden an exact match.
class TooShortQueries {
 public:
  /// `number` is the query's place in the input. Several threads may call this at once.
  void add(std::uint64_t number, std::string_view name) {
    const std::scoped_lock lock(mutex_);
    if (count_++ > 0 && number >= first_number_) return;
    first_number_ = number;
    first_name_ = name;
  }

  void warn(const Request& request, const Listener& listener) const {
    if (count_ == 0) return;
    listener.warn(fmt::format(
        "even an exact match could not pass the E-value of {} for queries that are too short: "
        "{}, such as {}; raise --evalue, or give --top alone",
        *request.max_evalue, count_, excerpt(first_name_)));
  }

 private:
  std::mutex mutex_;
  std::size_t count_ = 0;
  std::uint64_t first_number_ = 0;
  std::string first_name_;
};

/// Turns the hits of a batch into the job's output format. All threads share it.
struct HitFormatter {
  const Job& job;
  const Blast6& table;
  const std::optional<Database>& database;  ///< unless the format is one of BLAST's
  TooShortQueries& too_short;

  void operator()(const QueryHits& found, OutputBatch& batch) const {
    std::string text;
    for (std::size_t i = 0; i < found.reads.all.size(); ++i) {
      const Read& read = found.reads.all[i];
      batch.tally.reads += read.is_absent() ? 0 : 1;
      batch.tally.mapped += found.of(i).empty() ? 0 : 1;
      if (found.search.criteria.may_hide_exact_match(found.query(i), found.of(i)))
        too_short.add(found.reads.number_of(found.reads.paired ? i / 2 : i), read.name);
      if (database) continue;
      found.describe(i, [&](const Hit&, const HitText& hit) {
        job.options.format == Format::blast6 ? table.write(hit, text) : write_pairwise(hit, text);
      });
    }
    if (database) {
      write_records(found, *job.search, *database, options_for_records(job), job.read_group.id,
                    batch.records);
    } else {
      batch.records.append(text);
    }
  }
};

/// Says once that an exact search on the CPU is long, and how to shorten it.
class LongSearchNotice {
 public:
  LongSearchNotice(const Job& job, const Listener& listener)
      : request_(*job.search),
        listener_(listener),
        is_due_(request_.sensitivity == Sensitivity::exact && job.devices.gpus.empty() &&
                job.devices.device.value_or(weft::Device::cpu) == weft::Device::cpu) {}

  void expect(const Search& search, const QueryTotals& queries) {
    if (is_due_) give_if_long("will take about", seconds_of_exact_search(search, queries.letters));
  }

  /// For queries from a pipe, whose amount is not known beforehand.
  void note_elapsed(double seconds) { give_if_long("has so far taken", seconds); }

 private:
  void give_if_long(std::string_view verb, double seconds) {
    constexpr double kLongSeconds = 600;
    if (seconds <= kLongSeconds || !std::exchange(is_due_, false)) return;
    listener_.warn(fmt::format(
        "this exact search {} {}; {}", verb, duration_text(seconds),
        request_.scoring.is_dna()
            ? "--sensitivity fast is much faster, and finds the hits that hold a seed"
            : "--sensitivity high is about three times as fast, and --sensitivity fast much faster "
              "still, but they miss some weak hits"));
  }

  const Request& request_;
  const Listener& listener_;
  bool is_due_;
};

}  // namespace

Outcome run(const Job& job, OutputFile& file, const Listener& listener) {
  const Request& request = *job.search;
  if (job.mates || !job.more_lanes.empty())
    throw weft::Error("a database search takes one file of queries");

  const double start = weft::now();
  DesignSpace designs = load_search_space(request, job.design_file, job.settings);
  job.gpus.add_forms(designs.kernels);
  if (job.devices.device == weft::Device::gpu) job.gpus.expect_a_gpu();
  weft::designs::Rivals rivals(designs.space.size() > 0 ? designs.space : designs.space_for({}));
  const Blast6 table(request.columns);
  ReadSource source(job.reads, std::nullopt, kInputBufferBytes, job.read_options);
  source.keep_to(job.shard);
  source.set_cram_reference(cram_reference_of(job, nullptr));
  const std::optional<QueryTotals> totals = count_queries(job);
  const MemoryBudget budget = budget_of(job.memory, job.temp);
  TargetStore store(job.reference, request, budget, listener.warn);
  std::optional<Database> database;
  if (!is_of_blast(job.options.format)) database.emplace(reference_of(*store.part(0)), true);
  if (database) warn_of_contig_names(database->reference, listener.warn);
  JobOutput output(job, database ? &database->reference : nullptr, source.read_groups(), file,
                   listener);

  const double loaded = weft::now();
  weft::RunnerSetup setup = device_setup(job, listener);
  setup.design = rivals.first();
  if (!job.tuning.fixed) setup.rivals = std::ref(rivals);
  StreamSearcher searcher(database ? with_a_rival(request) : request, std::move(store), budget,
                          std::move(designs), std::move(setup), job.batch_size);
  if (!database && !searcher.shared().criteria.significance())
    listener.warn("E-values and bit scores are nan: unrelated sequences align from end to end");
  LongSearchNotice notice(job, listener);
  if (totals) notice.expect(searcher.shared(), *totals);

  TooShortQueries too_short;
  auto handlers = output.handlers<const QueryHits>(HitFormatter{job, table, database, too_short});
  handlers.write = [&, write = handlers.write](OutputBatch& batch, std::optional<double> done) {
    notice.note_elapsed(weft::now() - loaded);
    write(batch, done);
  };
  if (totals) listener.advance({}, 0);
  searcher.search(source, totals ? std::optional(totals->bytes) : std::nullopt, handlers);

  output.end_lane(source.warnings());
  too_short.warn(request, listener);
  Outcome outcome{.design = searcher.runner().design(),
                  .history = history_of(searcher.runner().selector(), rivals),
                  .report = searcher.runner().report(),
                  .devices = searcher.runner().shares(),
                  .reads_per_item = source.paired() ? 2U : 1U,
                  .reference_seconds = loaded - start};
  output.finish(outcome);
  outcome.mapping_seconds = weft::now() - loaded;
  return outcome;
}

}  // namespace gpualign::search
