#include <oneapi/tbb/task_arena.h>

#include <utility>

#include "align/api/gpu_choice.hpp"
#include "align/api/options.hpp"
#include "align/api/sequence_source.hpp"
#include "align/api/stream_searcher.hpp"
#include "align/input/limits.hpp"
#include "gpualign/aligner.hpp"

namespace gpualign {
namespace {

void append_hits(const search::QueryHits& found, std::vector<SearchHit>& hits) {
  for (std::size_t query = 0; query < found.reads.all.size(); ++query) {
    found.describe(query, [&](const search::Hit& hit, const search::HitText& text) {
      const search::Range in_query =
          search::range_in_query(hit, text.query_length, found.search.request);
      hits.push_back({.query = found.reads.number_of(query),
                      .target = std::string(first_word(text.title)),
                      .start = hit.alignment.target_begin,
                      .end = hit.alignment.target_end,
                      .reverse = text.reverse,
                      .query_start = in_query.begin,
                      .query_end = in_query.end,
                      .cigar = weft::sw::to_string(hit.alignment.cigar),
                      .identities = static_cast<std::int64_t>(text.identities),
                      .score = text.score,
                      .bit_score = text.bits,
                      .evalue = text.expected,
                      .frame = text.frame});
    });
  }
}

}  // namespace

struct Searcher::State {
  State(const std::string& database, const SearcherOptions& options, const GpuChoice* gpu)
      : arena(threads_within(options.memory, thread_count(options.threads))) {
    if (options.max_evalue && !(*options.max_evalue > 0))
      throw weft::Error("max_evalue must be above 0");
    const search::Request request = request_from(options);
    const DesignSpace designs = with_gpu_forms(load_search_space(request), gpu);
    arena.execute([&] {
      const search::MemoryBudget budget = budget_of(options.memory, options.temp);
      search::TargetStore store(database, request, budget,
                                [&](const std::string& text) { warnings.push_back(text); });
      searcher.emplace(request, std::move(store), budget, designs,
                       with_default_design(device_setup(gpu), designs.space));
    });
  }

  tbb::task_arena arena;
  std::vector<std::string> warnings;
  std::optional<StreamSearcher> searcher;
};

Searcher::Searcher(const std::filesystem::path& database, const SearcherOptions& options,
                   const GpuChoice* gpu)
    : state_(std::make_shared<State>(database, options, gpu)) {}

std::vector<SearchHit> Searcher::search(std::span<const Sequence> queries) const {
  const Alphabet alphabet =
      state_->searcher->shared().request.has_dna_queries() ? Alphabet::dna : Alphabet::protein;
  std::size_t bytes = 0;
  for (const Sequence& query : queries) bytes += query.letters.size();
  SequenceSource source({{"queries", queries}}, {.alphabet = alphabet, .naming = Naming::whole},
                        kMaxReadLength, stop_);
  std::vector<SearchHit> all;
  state_->arena.execute([&] {
    state_->searcher->search<std::vector<SearchHit>>(source, bytes,
                                                     {.add = append_hits, .write = append_to(all)});
  });
  return all;
}

const std::vector<std::string>& Searcher::warnings() const { return state_->warnings; }

Searcher Searcher::stopped_by(std::stop_token stop) const {
  Searcher copy = *this;
  copy.stop_ = std::move(stop);
  return copy;
}

}  // namespace gpualign
