#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <iterator>
#include <limits>

#include <weft_designs/load.hpp>
#include <weft_designs/rivals.hpp>

#include "align/api/options.hpp"
#include "align/api/sequence_source.hpp"
#include "align/input/limits.hpp"
#include "align/mapping/presets.hpp"
#include "align/search/published.hpp"
#include "align/search/query_search.hpp"
#include "gpualign/aligner.hpp"

namespace gpualign {
namespace {

weft::sw::Scoring scoring_from(const SearcherOptions& given) {
  const std::optional<int> open = checked("gap_open", given.gap_open, 0, kMaxGapOpen);
  const std::optional<int> extend = checked("gap_extend", given.gap_extend, 1, kMaxColumnScore);
  if (given.protein) {
    if (given.match || given.mismatch)
      throw weft::Error("protein is scored by a matrix, and not by match and mismatch");
    return search::protein_scoring(given.matrix.empty() ? "BLOSUM62" : given.matrix, open, extend);
  }
  if (!given.matrix.empty()) throw weft::Error("a matrix is only for protein");
  return weft::sw::Scoring::dna(
      checked("match", given.match, 1, kMaxColumnScore).value_or(search::kBlastnMatch),
      checked("mismatch", given.mismatch, 1, kMaxColumnScore).value_or(search::kBlastnMismatch),
      {open.value_or(search::kBlastnGaps.open), extend.value_or(search::kBlastnGaps.extend)});
}

search::Request request_from(const SearcherOptions& given) {
  constexpr int kNoLimit = std::numeric_limits<int>::max();
  if (given.max_evalue && !(*given.max_evalue > 0)) throw weft::Error("max_evalue must be above 0");
  return search::request_with_defaults(
      scoring_from(given), checked("max_targets", given.max_targets, 1, kNoLimit),
      checked("max_hsps", given.max_hsps, 1, kNoLimit), given.max_evalue);
}

weft::Registry search_kernels() {
  weft::Registry kernels;
  search::add_kernels(kernels);
  return kernels;
}

void append_hits(const search::QueryHits& found, const search::Scope& scope,
                 std::vector<SearchHit>& hits) {
  for (std::size_t query = 0; query < found.queries.size(); ++query) {
    const search::Hit* hit = found.of(query).data();
    for (const search::HitText& text : found.texts_of(query, scope)) {
      const weft::sw::Alignment& alignment = (hit++)->alignment;
      hits.push_back({.query = found.reads.number_of(query),
                      .target = std::string(first_word(text.title)),
                      .start = alignment.target_begin,
                      .end = alignment.target_end,
                      .reverse = text.reverse,
                      .query_start = static_cast<std::int64_t>(text.query_start - 1),
                      .query_end = static_cast<std::int64_t>(text.query_end),
                      .cigar = weft::sw::to_string(alignment.cigar),
                      .identities = static_cast<std::int64_t>(text.identities),
                      .score = text.score,
                      .bit_score = text.bits,
                      .evalue = text.expected});
    }
  }
}

}  // namespace

struct Searcher::State {
  State(const std::string& database, const SearcherOptions& options)
      : request(request_from(options)),
        arena(thread_count(options.threads)),
        targets(search::Targets::read(database, request.scoring,
                                      [&](const std::string& text) { warnings.push_back(text); })) {
    const weft::designs::Rivals rivals(weft::designs::load(search::kBuiltInDesign, kernels));
    arena.execute([&] {
      runner.emplace(weft::RunnerSetup{.design = rivals.first(), .rivals = rivals}, scope, kernels);
    });
  }

  const search::Request request;
  tbb::task_arena arena;
  std::vector<std::string> warnings;
  const search::Targets targets;
  search::Scope scope{request, targets};
  const weft::Registry kernels = search_kernels();
  std::optional<search::SearchRunner> runner;
};

Searcher::Searcher(const std::filesystem::path& database, const SearcherOptions& options)
    : state_(std::make_shared<State>(database, options)) {}

std::vector<SearchHit> Searcher::search(std::span<const Sequence> queries) const {
  struct Batch {
    ReadBatch queries;
    std::vector<SearchHit> hits;
  };
  const Alphabet alphabet = state_->request.scoring.is_dna() ? Alphabet::dna : Alphabet::protein;
  SequenceSource source({{"queries", queries}}, {.alphabet = alphabet, .naming = Naming::whole},
                        kMaxReadLength);
  search::SearchRunner& runner = *state_->runner;
  std::vector<SearchHit> all;
  const auto read = [&](Batch& batch, std::size_t max_queries) {
    return source.next(batch.queries, max_queries, runner.batch_bytes());
  };
  const auto work = [&](Batch& batch, weft::Worker<search::QuerySearch>& worker) {
    batch.queries.parse();
    batch.hits.clear();
    worker.run(Fragments{batch.queries.view()}, [&](const search::QueryHits& found, std::size_t) {
      append_hits(found, state_->scope, batch.hits);
    });
  };
  const auto write = [&](Batch& batch) { std::ranges::move(batch.hits, std::back_inserter(all)); };
  state_->arena.execute([&] { runner.run<Batch>(read, work, write); });
  return all;
}

const std::vector<std::string>& Searcher::warnings() const { return state_->warnings; }

}  // namespace gpualign
