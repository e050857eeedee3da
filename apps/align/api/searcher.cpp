#include <oneapi/tbb/task_arena.h>

#include <functional>
#include <utility>

#include <weft_designs/rivals.hpp>

#include "align/api/options.hpp"
#include "align/api/sequence_source.hpp"
#include "align/api/stream_searcher.hpp"
#include "align/input/limits.hpp"
#include "gpualign/aligner.hpp"

namespace gpualign {
namespace {

void append_hits(const search::Scope& scope, const search::QueryHits& found,
                 std::vector<SearchHit>& hits) {
  for (std::size_t query = 0; query < found.queries.size(); ++query) {
    found.describe(query, scope, [&](const search::Hit& hit, const search::HitText& text) {
      hits.push_back({.query = found.reads.number_of(query),
                      .target = std::string(first_word(text.title)),
                      .start = hit.alignment.target_begin,
                      .end = hit.alignment.target_end,
                      .reverse = text.reverse,
                      .query_start = static_cast<std::int64_t>(text.query_start - 1),
                      .query_end = static_cast<std::int64_t>(text.query_end),
                      .cigar = weft::sw::to_string(hit.alignment.cigar),
                      .identities = static_cast<std::int64_t>(text.identities),
                      .score = text.score,
                      .bit_score = text.bits,
                      .evalue = text.expected});
    });
  }
}

}  // namespace

struct Searcher::State {
  State(const std::string& database, const SearcherOptions& options)
      : arena(thread_count(options.threads)) {
    if (options.max_evalue && !(*options.max_evalue > 0))
      throw weft::Error("max_evalue must be above 0");
    const search::Request request = request_from(options);
    search::Targets targets = search::Targets::read(
        database, request.scoring, [&](const std::string& text) { warnings.push_back(text); });
    const DesignSpace designs = load_search_space();
    const weft::designs::Rivals rivals(designs.space);
    arena.execute([&] {
      searcher.emplace(std::move(targets), request, designs,
                       weft::RunnerSetup{.design = rivals.first(), .rivals = rivals});
    });
  }

  tbb::task_arena arena;
  std::vector<std::string> warnings;
  std::optional<StreamSearcher> searcher;
};

Searcher::Searcher(const std::filesystem::path& database, const SearcherOptions& options)
    : state_(std::make_shared<State>(database, options)) {}

std::vector<SearchHit> Searcher::search(std::span<const Sequence> queries) const {
  const search::Scope& scope = state_->searcher->scope();
  const Alphabet alphabet = scope.request.scoring.is_dna() ? Alphabet::dna : Alphabet::protein;
  SequenceSource source({{"queries", queries}}, {.alphabet = alphabet, .naming = Naming::whole},
                        kMaxReadLength);
  std::vector<SearchHit> all;
  state_->arena.execute([&] {
    state_->searcher->search<std::vector<SearchHit>>(
        source, {.add = std::bind_front(append_hits, std::cref(scope)), .write = append_to(all)});
  });
  return all;
}

const std::vector<std::string>& Searcher::warnings() const { return state_->warnings; }

}  // namespace gpualign
